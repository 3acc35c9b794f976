"""Gives the orders that are waiting their turns, together, on threads of its own."""

import asyncio
import bisect
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

from srl_plugin.server.orders import TURN_SIZE, Order, take_turn
from srl_plugin.streaming.labeller import StreamingLabeller

# An order lets a shorter one pass that comes within this long for each byte of the difference.
# It is many times what a byte takes to label, and yet no order is passed for ever.
_PATIENCE_SECONDS = 0.001


class QueueFullError(Exception):
    """As many requests are waiting as the limit allows."""


class _Ticket(NamedTuple):
    due: float
    order: Order
    answer: "asyncio.Future[object]"


class Batcher:
    """Labels, as one batch, whatever came while the threads were busy. Shorter orders go first.

    Its methods all run on the event loop.
    """

    def __init__(self, labeller: StreamingLabeller, max_waiting: int) -> None:
        self._labeller, self._max_waiting = labeller, max_waiting
        self._threads, self._num_idle = ThreadPoolExecutor(labeller.threads), labeller.threads
        self._waiting: list[_Ticket] = []
        self._is_gathering = False

    def submit(self, order: Order) -> "asyncio.Future[object]":
        """The order's answer. Cancelling it drops whatever work is left."""
        if len(self._waiting) >= self._max_waiting:
            raise QueueFullError
        loop = asyncio.get_running_loop()
        ticket = _Ticket(loop.time() + _PATIENCE_SECONDS * order.size, order, loop.create_future())
        ticket.answer.add_done_callback(partial(self._drop, ticket))
        self._enqueue(ticket)
        self._gather()
        return ticket.answer

    def _enqueue(self, ticket: _Ticket) -> None:
        bisect.insort(self._waiting, ticket, key=lambda waiting: waiting.due)

    def _drop(self, ticket: _Ticket, answer: "asyncio.Future[object]") -> None:
        if answer.cancelled() and ticket in self._waiting:
            self._waiting.remove(ticket)

    def _gather(self) -> None:
        if self._num_idle and not self._is_gathering:
            self._is_gathering = True
            asyncio.get_running_loop().call_soon(self._start_turns)

    def _start_turns(self) -> None:
        self._is_gathering = False
        while self._num_idle and (batch := self._next_batch()):
            self._num_idle -= 1
            turn = asyncio.get_running_loop().run_in_executor(
                self._threads, take_turn, self._labeller, [ticket.order for ticket in batch]
            )
            turn.add_done_callback(partial(self._end_turn, batch))

    def _next_batch(self) -> list[_Ticket]:
        batch, size = [], 0
        while self._waiting and size < TURN_SIZE:
            batch.append(self._waiting.pop(0))
            size += batch[-1].order.size
        return batch

    def _end_turn(self, batch: list[_Ticket], turn: "asyncio.Future[None]") -> None:
        self._num_idle += 1
        for ticket in batch:
            if ticket.answer.cancelled():
                continue
            # A panic in a compiled library is no `Exception`, and ends the whole batch.
            answer = turn.exception() or ticket.order.answer
            if answer is None:
                self._enqueue(ticket)
            else:
                ticket.answer.set_result(answer)
        self._gather()
