import asyncio
import json
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import jsonschema
import pytest

import srl_plugin
from srl_plugin.server.app import create_app
from srl_plugin.server.limits import Limits
from tests.support import FIXTURES, without_scores

TINY = FIXTURES / "released/export-1.tar.gz"
SOLD = {"sentence": "Ana sold her bike."}
RECORDS = [{**SOLD, "id": 7}, {"text": "Dogs bark. 他来了。"}, {"words": []}, {"words": 3}]


def client(url):
    return httpx.Client(base_url=url, trust_env=False, timeout=60)


def test_it_gives_the_json_of_srl_label_which_the_schema_describes(server, srl, write):
    path = write("in.jsonl", "".join(json.dumps(record) + "\n" for record in RECORDS))
    expected = without_scores(list(map(json.loads, srl("label", path)[1].splitlines())))
    with client(server) as http:
        answers = http.post("/label", json=RECORDS).json()
        assert without_scores(answers) == expected
        assert without_scores(http.post("/label", json=RECORDS[0]).json()) == expected[0]
        api = http.get("/openapi.json").json()
    schema = api["paths"]["/label"]["post"]["responses"]["200"]["content"]["application/json"]
    jsonschema.validate(answers, {**schema["schema"], "components": api["components"]})


def test_it_is_bound_to_loopback(server):
    assert server.startswith("http://127.0.0.1:")
    with client(server) as http:
        assert http.get("/health").json()["status"] == "ok"


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("/label", b"{", 400),
        ("/label", b'{"text": "\xff"}', 400),
        ("/label", b'{"txt": "Go."}', 422),
        ("/label", b" " * 5001, 413),
        ("/label", [b" " * 3000] * 2, 413),
        ("/health", b"", 405),
        ("/missing", b"", 404),
    ],
    ids=lambda value: str(value)[:20],
)
def test_errors_are_json(server, path, body, status):
    with client(server) as http:
        response = http.post(path, content=iter(body) if isinstance(body, list) else body)
    assert response.status_code == status and response.json()["error"]


def test_each_of_many_clients_gets_its_own_answer(server):
    with client(server) as http, ThreadPoolExecutor(16) as pool:
        texts = [f"Ana sold {number} bikes." for number in range(64)]
        answers = pool.map(lambda text: http.post("/label", json={"sentence": text}).json(), texts)
        assert [answer["sentence"] for answer in answers] == texts


def test_waiting_requests_are_batched_and_the_queue_is_bounded(caplog):
    labeller, sizes = srl_plugin.load(TINY, threads=1), []
    is_busy, may_go_on, label = threading.Event(), threading.Event(), labeller.label

    def held_up(queries):
        sizes.append(len(queries))
        is_busy.set()
        assert may_go_on.wait(60)
        if any(query.fields.get("id") == "faulty" for query in queries):
            raise RuntimeError(SOLD["sentence"])
        return label(queries)

    labeller.label = held_up
    app = create_app(labeller, Limits(waiting_requests=3))

    async def statuses():
        http = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://test")
        async with app.router.lifespan_context(app), http:
            first = asyncio.create_task(http.post("/label", json=SOLD))
            await asyncio.to_thread(is_busy.wait, 60)
            records = [SOLD, {**SOLD, "id": "faulty"}, SOLD, SOLD]
            later = [asyncio.create_task(http.post("/label", json=own)) for own in records]
            await asyncio.wait(later, return_when=asyncio.FIRST_COMPLETED)
            may_go_on.set()
            return [response.status_code for response in await asyncio.gather(first, *later)]

    assert asyncio.run(statuses()) == [200, 200, 500, 200, 503]
    assert sizes[:2] == [1, 3]
    assert "RuntimeError" in caplog.text and "her bike" not in caplog.text


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_it_stops_cleanly_and_has_logged_no_text(serving, stop):
    with serving("--model", TINY) as (url, process), client(url) as http:
        assert http.post("/label?text=secret", json={"text": "Это secret."}).status_code == 200
        process.send_signal(stop)
        assert process.communicate(timeout=60) == ("", "") and process.returncode == 0


def test_a_port_that_is_taken_is_reported(server, srl):
    status, _, errors = srl("serve", "--port", server.rstrip("/").rpartition(":")[2])
    assert status == 1 and "cannot listen on 127.0.0.1" in errors
