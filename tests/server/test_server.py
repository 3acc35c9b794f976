import json
import signal
from concurrent.futures import ThreadPoolExecutor

import httpx
import jsonschema
import pytest

import srl_plugin
from srl_plugin.server import orders
from srl_plugin.streaming import sections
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


def test_it_keeps_the_users_names_whole(serving, write):
    names = write("names.txt", "Dogs bark\n")
    with serving("--model", TINY, "--names", names) as (url, _), client(url) as http:
        answer = http.post("/label", json={"sentence": "Dogs bark won."}).json()
    assert answer["words"] == ["Dogs bark", "won", "."]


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


def test_a_long_text_that_is_labelled_in_turns_has_the_answer_of_a_whole_one(monkeypatch):
    monkeypatch.setattr(orders, "TURN_SIZE", 60)
    monkeypatch.setattr(sections, "_SHORTEST_SECTION", 1)
    text = (
        'Jo said: "The bank closed. We sold it.\n\n"Prices fell. Nobody came."\n\n'
        "Do not:\n- sell the bike\n- call the bank\n\n他来了。She <b>left</b>.\r\nDogs bark. "
    )
    inputs = [
        *({"id": [number], "text": text * number} for number in (3, 1)),
        *RECORDS,
        *({"text": text, **more} for more in ({"sentence": "Go."}, {"heads": [1]}, {"id": 1e999})),
        {"text": text, "words": ["Go"]},
        {"text": text + "\ud83d"},
        {"text": " " * 100},
        {"text": "Go. " + "x" * 100_001},
    ]
    labeller = srl_plugin.load()
    order, num_turns = orders.Order(labeller, inputs, 0, list), 0
    while order.answer is None:
        orders.take_turn(labeller, [order])
        num_turns += 1
    whole = labeller.label(list(map(labeller.read_json, inputs)))
    assert num_turns > 8 and {verb.source for verb in whole[0].verbs} > {None}
    for in_turns, expected in zip(order.answer, whole, strict=True):
        assert without_scores(in_turns.to_json()) == without_scores(expected.to_json())


@pytest.mark.parametrize(
    "headers", [{"Origin": "https://other.example"}, {"Host": "other.example"}], ids=str
)
def test_another_site_is_refused(server, headers):
    with client(server) as http:
        response = http.post("/label", json=SOLD, headers=headers)
    assert response.status_code == 403 and "--allow-origin" in response.json()["error"]


def test_a_page_of_an_allowed_origin_may_send_json_and_read_the_answer(server):
    origin = {"Origin": "https://labels.example"}
    asked = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "x-id"}
    with client(server) as http:
        preflight = http.options("/label", headers=origin | asked)
        answer = http.post("/label", json=SOLD, headers=origin)
    for response in (preflight, answer):
        assert response.status_code == 200
        assert response.headers["access-control-allow-origin"] == origin["Origin"]


@pytest.mark.parametrize("origin", ["*", "labels.example", "https://labels.example/page"])
def test_what_is_no_origin_is_reported(srl, capsys, origin):
    with pytest.raises(SystemExit):
        srl("serve", "--allow-origin", origin)
    assert "is no origin" in capsys.readouterr().err


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_it_stops_cleanly_and_has_logged_no_text(serving, stop):
    with serving("--model", TINY) as (url, process), client(url) as http:
        assert http.post("/label?text=secret", json={"text": "Это secret."}).status_code == 200
        process.send_signal(stop)
        assert process.communicate(timeout=60) == ("", "") and process.returncode == 0


def test_a_port_that_is_taken_is_reported(server, srl):
    status, _, errors = srl("serve", "--port", server.rstrip("/").rpartition(":")[2])
    assert status == 1 and "cannot listen on 127.0.0.1" in errors
