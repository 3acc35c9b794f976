"""Requests that are too large, stall or are abandoned, over real sockets."""

import http.client
import json
import signal
import socket
from contextlib import ExitStack
from urllib.parse import urlsplit

import psutil
import pytest

from tests.support import FIXTURES

TINY = FIXTURES / "released/export-1.tar.gz"
POST = b"POST /label HTTP/1.1\r\nHost: localhost\r\n"
CHUNKED = POST + b"Transfer-Encoding: chunked\r\n\r\n"


def sent(url, *parts):
    connection = socket.create_connection(("127.0.0.1", urlsplit(url).port), timeout=60)
    for part in parts:
        connection.sendall(part)
    return connection


def whole(record, headers=b""):
    body = json.dumps(record).encode()
    return POST + headers + b"Content-Length: %d\r\n\r\n" % len(body) + body


def answer_on(connection):
    response = http.client.HTTPResponse(connection)
    response.begin()
    return response.status, json.load(response)


@pytest.mark.parametrize(
    ("start", "size", "end", "status"),
    [
        (POST + b"X: ", 20_000_000, b"\r\n\r\n", 431),
        (POST + b"X: ", 66_000, b"\r\n\r\n", 431),
        (b"GET /", 20_000_000, b"", 431),
        (CHUNKED + b"0\r\nX: ", 20_000_000, b"", 431),
        (POST + b"Content-Length: 20000000\r\n\r\n", 20_000_000, b"", 413),
        (POST + b"Connection: close\r\nContent-Length: 20000000\r\n\r\n", 20_000_000, b"", 413),
        (CHUNKED + b"%x\r\n" % 20_000_000, 20_000_000, b"\r\n0\r\n\r\n", 413),
        (POST + b"Expect: 100-continue\r\nContent-Length: 20000000\r\n\r\n", 0, b"", 413),
        (POST + b"Content-Length: many\r\n\r\n", 20_000_000, b"", 400),
    ],
)
def test_a_client_that_sends_everything_first_still_reads_its_refusal(
    server, start, size, end, status
):
    with sent(server, start + b"a" * size + end) as connection:
        answered, answer = answer_on(connection)
    assert answered == status and answer["error"]


def test_a_connection_goes_on_after_a_large_header_and_after_a_refused_body(server):
    large = whole({"sentence": "Go."}, b"Cookie: %b\r\n" % (b"a" * 60_000))
    with sent(server) as connection:
        for request, status in [(large, 200), (whole("a" * 900_000), 413), (large, 200)]:
            connection.sendall(request)
            assert answer_on(connection)[0] == status


def test_a_stalled_request_gets_408_and_a_silent_connection_is_closed(serving):
    starts = [b"POST /la", POST, POST + b"Content-Length: 9\r\n\r\n{", CHUNKED]
    with serving("--model", TINY, "--max-upload-time", 1) as (url, _), ExitStack() as stack:
        silent, *stalled = (stack.enter_context(sent(url, start)) for start in [b"", *starts])
        for connection in stalled:
            status, answer = answer_on(connection)
            assert status == 408 and "over 1 s" in answer["error"]
        assert silent.recv(1) == b""


def test_stalled_uploads_count_against_the_queue_and_the_stalest_gives_way(serving):
    request = whole({"sentence": "Go."})
    with serving("--model", TINY, "--max-queue", 2) as (url, _), ExitStack() as stack:
        stalled = []
        for _ in range(3):
            stalled.append(stack.enter_context(sent(url, request[:-1])))
            assert answer_on(stack.enter_context(sent(url, request)))[0] == 200
        for connection in stalled:
            connection.sendall(request[-1:])
        assert [answer_on(connection)[0] for connection in stalled] == [503, 200, 200]


def test_200_stalled_uploads_hold_little_memory_and_do_not_spoil_the_stop(serving):
    upload = POST + b"Content-Length: 1000000\r\n\r\n" + b" " * 999_999
    options = ("--model", TINY, "--max-upload-time", 600)
    with serving(*options) as (url, process), ExitStack() as stack:
        before = psutil.Process(process.pid).memory_info().rss
        stalled = [stack.enter_context(sent(url, upload)) for _ in range(200)]
        status, answer = answer_on(stack.enter_context(sent(url, whole({"text": " " * 900_000}))))
        assert (status, answer) == (200, {"sentences": []})
        assert psutil.Process(process.pid).memory_info().rss - before < 110_000_000
        process.send_signal(signal.SIGTERM)
        assert process.communicate(timeout=60) == ("", "") and process.returncode == 0
        assert {answer_on(connection)[0] for connection in stalled} == {503}


def test_a_second_ctrl_c_ends_a_long_text_with_an_error_and_no_traceback(serving):
    book = whole({"text": "Ana sold her bike.\n" * 45_000})
    with serving("--model", TINY) as (url, process), sent(url, book) as connection:
        with sent(url, whole({"sentence": "Go."})) as idle:
            assert answer_on(idle)[0] == 200
            process.send_signal(signal.SIGINT)
            assert idle.recv(1) == b""
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=60) == ("", "") and process.returncode == 0
        assert answer_on(connection) == (503, {"error": "the server is stopping"})
