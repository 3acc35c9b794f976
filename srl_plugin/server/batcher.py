"""Labels the requests that are waiting together, on threads of its own."""

import asyncio
import queue
import threading
from collections.abc import Callable, Sequence
from itertools import islice
from typing import NamedTuple

from srl_plugin.results import Result
from srl_plugin.streaming.labeller import StreamingLabeller

# A batch takes no further request once its bodies are this long, so that none waits for much.
_BATCH_BYTES = 16_000


class QueueFullError(Exception):
    """As many requests are waiting as the limit allows."""


class _Order(NamedTuple):
    inputs: Sequence[object]
    size: int
    # Makes the response's body, which would hold up every connection on the event loop.
    render: Callable[[list[Result]], object]
    answer: "asyncio.Future[object]"


class Batcher:
    """Labels, as one batch, whatever came while the threads were busy. None waits for others."""

    def __init__(self, labeller: StreamingLabeller, max_waiting: int) -> None:
        self._labeller, self._max_waiting = labeller, max_waiting
        self._waiting: queue.SimpleQueue[_Order | None] = queue.SimpleQueue()
        # Daemons, so that a second Ctrl-C need not wait for a long text.
        self._threads = [
            threading.Thread(target=self._work, daemon=True) for _ in range(labeller.threads)
        ]

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        """Each thread ends after the requests that are waiting."""
        self._waiting.put(None)

    @property
    def is_full(self) -> bool:
        return self._waiting.qsize() >= self._max_waiting

    async def answer(
        self, inputs: Sequence[object], size: int, render: Callable[[list[Result]], object]
    ) -> object:
        """What `render` makes of the results of `inputs`, which are records of JSON input."""
        if self.is_full:
            raise QueueFullError
        answer = asyncio.get_running_loop().create_future()
        self._waiting.put(_Order(inputs, size, render, answer))
        return await answer

    def _work(self) -> None:
        while orders := self._next_batch():
            answers = self._answers(orders)
            loop = orders[0].answer.get_loop()
            if not loop.is_closed():
                loop.call_soon_threadsafe(_deliver, orders, answers)

    def _next_batch(self) -> list[_Order]:
        """The orders that are waiting, or none once the batcher has stopped."""
        orders: list[_Order] = []
        while sum(order.size for order in orders) < _BATCH_BYTES:
            try:
                order = self._waiting.get(block=not orders)
            except queue.Empty:
                break
            if order is None:
                self._waiting.put(None)
                break
            orders.append(order)
        return orders

    def _answers(self, orders: Sequence[_Order]) -> list[object]:
        """One for each order. A fault is the answer of the one request that caused it."""
        try:
            queries = [
                self._labeller.read_json(value) for order in orders for value in order.inputs
            ]
            results = iter(self._labeller.label(queries))
            return [order.render(list(islice(results, len(order.inputs)))) for order in orders]
        except Exception as error:
            if len(orders) == 1:
                return [error]
            return [answer for order in orders for answer in self._answers([order])]


def _deliver(orders: Sequence[_Order], answers: Sequence[object]) -> None:
    for order, answer in zip(orders, answers, strict=True):
        if order.answer.cancelled():
            continue
        if isinstance(answer, Exception):
            order.answer.set_exception(answer)
        else:
            order.answer.set_result(answer)
