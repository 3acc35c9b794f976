"""Gives the orders that are waiting their turns, together, on threads of its own."""

import asyncio
import bisect
import math
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

from srl_plugin.server.orders import TURN_SIZE, Order, take_turn
from srl_plugin.streaming.labeller import StreamingLabeller
from srl_plugin.streaming.workers import usable_cores

# An order lets a shorter one pass that comes within this long for each byte of the difference.
# It is many times what a byte takes to label, and yet no order is passed for ever.
_PATIENCE_SECONDS = 0.001
# How long an idle thread waits for its share of the orders.
_GATHERING_SECONDS = 0.01


class QueueFullError(Exception):
    """As many requests are waiting as the limit allows."""


class _Ticket(NamedTuple):
    due: float
    order: Order
    answer: "asyncio.Future[object]"


class Batcher:
    """Labels the orders in batches, an even share on each core. Shorter orders go first.

    A sentence costs twice as much alone as in a batch, and clients that have just been answered
    come back one by one. So a thread waits a moment for its share of as many as there just were.
    Its methods all run on the event loop.
    """

    def __init__(self, labeller: StreamingLabeller, max_waiting: int) -> None:
        self._labeller, self._max_waiting = labeller, max_waiting
        self._threads, self._num_idle = ThreadPoolExecutor(labeller.threads), labeller.threads
        self._num_cores = min(labeller.threads, usable_cores())
        self._waiting: list[_Ticket] = []
        self._is_gathering = False
        # The orders that are being labelled, and the most that were here at once of late.
        self._num_running = self._num_expected = 0
        self._timer: asyncio.TimerHandle | None = None

    def submit(self, order: Order) -> "asyncio.Future[object]":
        """The order's answer. Cancelling it drops whatever work is left."""
        if len(self._waiting) >= self._max_waiting:
            raise QueueFullError
        loop = asyncio.get_running_loop()
        ticket = _Ticket(loop.time() + _PATIENCE_SECONDS * order.size, order, loop.create_future())
        ticket.answer.add_done_callback(partial(self._drop, ticket))
        self._enqueue(ticket)
        self._num_expected = max(self._num_expected, len(self._waiting) + self._num_running)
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
        while self._num_idle and self._has_share():
            self._start_turn()
        if self._num_idle and self._waiting and self._timer is None:
            self._timer = asyncio.get_running_loop().call_later(_GATHERING_SECONDS, self._give_up)

    def _has_share(self) -> bool:
        share = max(self._num_expected // self._num_cores, 1)
        sizes = (ticket.order.size for ticket in self._waiting)
        return len(self._waiting) >= share or sum(sizes) >= TURN_SIZE

    def _give_up(self) -> None:
        """Expect no more orders than are here, and start on those."""
        self._timer, self._num_expected = None, len(self._waiting) + self._num_running
        while self._num_idle and self._waiting:
            self._start_turn()

    def _start_turn(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None
        batch = self._next_batch()
        self._num_idle -= 1
        self._num_running += len(batch)
        turn = asyncio.get_running_loop().run_in_executor(
            self._threads, take_turn, self._labeller, [ticket.order for ticket in batch]
        )
        turn.add_done_callback(partial(self._end_turn, batch))

    def _next_batch(self) -> list[_Ticket]:
        batch: list[_Ticket] = []
        size, share = 0, math.ceil(self._num_expected / self._num_cores)
        while self._waiting and size < TURN_SIZE and len(batch) < share:
            batch.append(self._waiting.pop(0))
            size += batch[-1].order.size
        return batch

    def _end_turn(self, batch: list[_Ticket], turn: "asyncio.Future[None]") -> None:
        self._num_idle += 1
        self._num_running -= len(batch)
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
