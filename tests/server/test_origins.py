import asyncio

import pytest
from starlette.responses import Response

from srl_plugin.server.origins import OriginGuard


def status_of(address, **headers):
    sent = []

    async def send(message):
        sent.append(message)

    pairs = [(name.encode(), value.encode()) for name, value in headers.items()]
    scope = {"type": "http", "server": (address, 8000), "headers": pairs}
    guard = OriginGuard(Response("ok"), ["https://Labels.example/"])
    asyncio.run(guard(scope, None, send))
    return sent[0]["status"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"host": "localhost"}, 200),
        ({"host": "[::1]:8000", "origin": "http://[::1]:8000"}, 200),
        ({"host": "127.0.0.1:9000", "origin": "http://127.0.0.1:9000"}, 200),
        ({"host": "127.0.0.1:8000", "origin": "https://labels.example"}, 200),
        ({"host": "labels.example", "origin": "https://labels.example"}, 200),
        ({"host": "other.example:8000"}, 403),
        ({"host": "other.example:8000", "origin": "http://other.example:8000"}, 403),
        ({"host": "localhost.other.example"}, 403),
        ({"host": "127.0.0.1:8000", "origin": "http://127.0.0.1:8001"}, 403),
        ({"host": "127.0.0.1:8000", "origin": "null"}, 403),
    ],
)
def test_only_this_machines_names_and_the_allowed_origins_pass_on_loopback(headers, status):
    assert status_of("127.0.0.1", **headers) == status


def test_a_server_on_a_public_address_has_any_name():
    assert status_of("192.0.2.1", host="other.example") == 200
