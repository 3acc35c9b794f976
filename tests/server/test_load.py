"""Who is labelled when. The labeller is held up, so that nothing depends on timing."""

import asyncio
import json
import threading

import pytest

import srl_plugin
from srl_plugin.server import batcher
from srl_plugin.server.app import create_app
from srl_plugin.server.limits import Limits
from tests.support import FIXTURES

SOLD = {"sentence": "Ana sold her bike."}
BOOK = {"id": "book", "text": "Ana sold her bike to a neighbour on Friday.\n" * 2000}


class HeldUp:
    """An application whose labelling waits for `may_go_on`."""

    def __init__(self, limits, unheld=(), threads=1):
        labeller = srl_plugin.load(FIXTURES / "released/export-1.tar.gz", threads=threads)
        self._label, labeller.label, self._unheld = labeller.label, self._noting, unheld
        self.is_busy, self.may_go_on = threading.Event(), threading.Event()
        # The ids in each batch.
        self.batches = []
        self._app = create_app(labeller, limits)

    def _noting(self, queries):
        ids = [query.fields.get("id") for query in queries]
        self.batches.append(ids)
        if ids[0] not in self._unheld:
            self.is_busy.set()
            assert self.may_go_on.wait(60)
        if "faulty" in ids:
            raise RuntimeError(SOLD["sentence"])
        return self._label(queries)

    async def post(self, record):
        """Send a request. Gives a task for its status, and a function that makes its client go."""
        received, sent = asyncio.Queue(), []
        received.put_nowait({"type": "http.request", "body": json.dumps(record).encode()})

        async def send(message):
            sent.append(message)

        async def status():
            scope = {"type": "http", "method": "POST", "path": "/label", "headers": []}
            await self._app(scope, received.get, send)
            return sent[0]["status"]

        task = asyncio.create_task(status())
        await asyncio.sleep(0)
        return task, lambda: received.put_nowait({"type": "http.disconnect"})

    async def make_busy(self, record):
        request = await self.post(record)
        assert await asyncio.to_thread(self.is_busy.wait, 60)
        return request


def test_waiting_requests_are_batched_and_the_queue_is_bounded(caplog):
    server = HeldUp(Limits(waiting_requests=3))

    async def statuses():
        requests = [await server.make_busy(SOLD)]
        for record in (SOLD, {**SOLD, "id": "faulty"}, SOLD, SOLD):
            requests.append(await server.post(record))
        server.may_go_on.set()
        return [await status for status, _ in requests]

    assert asyncio.run(statuses()) == [200, 200, 500, 200, 503]
    assert list(map(len, server.batches[:2])) == [1, 3]
    assert "RuntimeError" in caplog.text and "her bike" not in caplog.text


def test_clients_that_come_back_one_by_one_are_shared_evenly_and_none_waits_for_ever(monkeypatch):
    monkeypatch.setattr(batcher, "usable_cores", lambda: 2)
    server = HeldUp(Limits(), threads=3)

    async def batch_sizes(num_clients):
        server.batches.clear()
        requests = []
        for _ in range(num_clients):
            requests.append(await server.post(SOLD))
            await asyncio.sleep(0)
        assert {await status for status, _ in requests} == {200}
        return list(map(len, server.batches))

    async def rounds():
        monkeypatch.setattr(batcher, "_GATHERING_SECONDS", 600)
        server.may_go_on.set()
        burst = await asyncio.gather(*(server.post(SOLD) for _ in range(8)))
        await asyncio.gather(*(status for status, _ in burst))
        assert list(map(len, server.batches)) == [4, 4]
        assert await batch_sizes(8) == [4, 4]
        monkeypatch.setattr(batcher, "_GATHERING_SECONDS", 0)
        assert await batch_sizes(1) == [1]
        # Once the others have gone, a lone client does not wait for them.
        monkeypatch.setattr(batcher, "_GATHERING_SECONDS", 600)
        assert await batch_sizes(1) == [1]

    asyncio.run(asyncio.wait_for(rounds(), 120))


def test_the_work_of_clients_that_left_is_dropped_even_midway_and_frees_the_queue():
    server = HeldUp(Limits(waiting_requests=7))

    async def status_after_eight_have_left():
        requests = [await server.make_busy(BOOK)]
        requests += [await server.post({**BOOK, "id": "waiting"}) for _ in range(7)]
        for status, leave in requests:
            leave()
            await status
        # It is the longest, so anything that was kept would be labelled before it.
        status, _ = await server.post({**BOOK, "id": "the one that stays"})
        server.may_go_on.set()
        return await status

    assert asyncio.run(status_after_eight_have_left()) == 200
    ids = [name for batch in server.batches for name in batch]
    assert 0 < ids.count("book") < 400 and "waiting" not in ids


def test_a_short_request_is_answered_while_long_ones_fill_their_threads_and_queue():
    server = HeldUp(Limits(waiting_requests=1), unheld=["short"])

    async def statuses():
        await server.make_busy(BOOK)
        await server.post(BOOK)
        requests = [await server.post(record) for record in (BOOK, {**SOLD, "id": "short"})]
        return [await status for status, _ in requests]

    try:
        assert asyncio.run(statuses()) == [503, 200]
    finally:
        server.may_go_on.set()


@pytest.mark.parametrize(("patience", "passes"), [(batcher._PATIENCE_SECONDS, True), (0, False)])
def test_a_shorter_text_passes_a_longer_one_unless_that_has_waited_long(
    monkeypatch, patience, passes
):
    monkeypatch.setattr(batcher, "_PATIENCE_SECONDS", patience)
    server = HeldUp(Limits())

    async def statuses():
        requests = [await server.make_busy(BOOK)]
        requests.append(await server.post({"id": "page", "text": BOOK["text"][:3000]}))
        server.may_go_on.set()
        return [await status for status, _ in requests]

    assert asyncio.run(statuses()) == [200, 200]
    assert len(server.batches) > 4 and "page" in server.batches[1 if passes else -1]
