"""`srl serve` beside `srl label`, and under abandoned requests and stalled uploads.

The rates and the waits need an idle machine. The CPU times and the memory hardly do.
"""

import argparse
import asyncio
import json
import re
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.labelling_speed import command_rate, raw_sentences
from benchmarks.reporting import ROOT, RUNS, SRL, print_table
from srl_plugin.server.limits import Limits

_REQUEST = b"POST /label HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%b"
_PATIENCE_SECONDS = 0.1


class Server(NamedTuple):
    port: int
    process: psutil.Process

    def cpu_seconds(self) -> float:
        times = self.process.cpu_times()
        return times.user + times.system

    def sent(self, request: bytes) -> socket.socket:
        connection = socket.create_connection(("127.0.0.1", self.port))
        connection.sendall(request)
        return connection

    def ask(self, request: bytes) -> None:
        with self.sent(request) as connection:
            _check(connection.recv(100))


@contextmanager
def server(checkout: Path = ROOT) -> Iterator[Server]:
    command = [*SRL, "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=checkout, stderr=subprocess.PIPE) as process:
        try:
            port = int(re.search(rb":(\d+)/", process.stderr.readline())[1])
            yield Server(port, psutil.Process(process.pid))
        finally:
            process.terminate()


def _request(**record: str) -> bytes:
    body = json.dumps(record).encode()
    return _REQUEST % (len(body), body)


def _check(head: bytes) -> None:
    if not head.startswith(b"HTTP/1.1 200"):
        sys.exit(head.decode())


async def _client(port: int, texts: Iterator[str], latencies: list[float]) -> None:
    """It speaks bare HTTP, since a client library would take much of the cores under test."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    for text in texts:
        start = time.perf_counter()
        writer.write(_request(sentence=text))
        head = await reader.readuntil(b"\r\n\r\n")
        await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
        _check(head)
        latencies.append(time.perf_counter() - start)
    writer.close()


def latencies_of(port: int, texts: Sequence[str], num_clients: int) -> list[float]:
    """Each client sends one sentence at a time, until all are sent."""
    remaining, latencies = iter(texts), []

    async def all_clients() -> None:
        await asyncio.gather(*(_client(port, remaining, latencies) for _ in range(num_clients)))

    asyncio.run(all_clients())
    return latencies


def _command(texts: Sequence[str]) -> tuple[float, float]:
    """`srl label`'s sentences a second, and its CPU seconds for each, both without its start."""

    def run(lines: Sequence[str]) -> tuple[float, float]:
        before = psutil.Process().cpu_times()
        rate, after = command_rate(lines), psutil.Process().cpu_times()
        seconds = after.children_user - before.children_user
        return rate, seconds + after.children_system - before.children_system

    (_, to_start), (rate, in_all) = run(texts[:2]), run(texts)
    return rate, (in_all - to_start) / (len(texts) - 2)


def rates(serving: Server, texts: Sequence[str]) -> None:
    baseline, baseline_cpu = _command(texts * 2)
    rows = [["srl label", f"{baseline:.0f}", "", f"{1000 * baseline_cpu:.2f}", "", ""]]
    for name, num_clients, sent in (("32 clients", 32, texts * 2), ("1 client", 1, texts[::4])):
        start, cpu_start = time.perf_counter(), serving.cpu_seconds()
        latencies = latencies_of(serving.port, sent, num_clients)
        rate = len(sent) / (time.perf_counter() - start)
        cpu = (serving.cpu_seconds() - cpu_start) / len(sent)
        centiles = statistics.quantiles(latencies, n=100)
        waits = (f"{1000 * centiles[number]:.1f}" for number in (49, 98))
        rows.append([name, f"{rate:.0f}", f"{rate / baseline:.2f}", f"{1000 * cpu:.2f}", *waits])
    headers = ("", "sentences a second", "of srl label", "CPU ms a sentence")
    print_table((*headers, "median ms", "99th percentile ms"), rows)


def abandoned(serving: Server, texts: Sequence[str]) -> None:
    """A long text's cost, if its client first gives up on it eight times."""
    request, seconds = _request(text="\n\n".join(texts)), []
    for num_abandoned in (0, 8):
        start = serving.cpu_seconds()
        with ExitStack() as connections:
            for _ in range(num_abandoned):
                connections.enter_context(serving.sent(request))
            time.sleep(_PATIENCE_SECONDS)
        serving.ask(request)
        # Work that was not dropped might outlast the answer.
        while serving.process.cpu_percent(interval=0.5):
            pass
        seconds.append(serving.cpu_seconds() - start)
    one, eight = seconds[0], seconds[1] - seconds[0]
    print(f"\nA text of {len(request):,} bytes takes {one:.2f} CPU seconds.")
    print(f"Eight abandoned copies take {eight:.2f}, which is {eight / one:.2f} times as much.")


def stalled(serving: Server) -> None:
    """Uploads of the largest size, which each stop one byte short."""
    size = Limits().body_bytes
    upload, rows = _REQUEST % (size, b" " * (size - 1)), []
    with ExitStack() as connections:
        for total in range(0, 401, 100):
            for _ in range(100 if total else 0):
                connections.enter_context(serving.sent(upload))
            serving.ask(_request(sentence="Dogs bark."))
            rows.append([total, f"{serving.process.memory_info().rss / 1e6:.0f}"])
    print_table(("stalled uploads", "the server's MB"), rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sentences", type=int, help="use only this many, for a quicker run")
    texts = raw_sentences()[: parser.parse_args().sentences]
    RUNS.mkdir(parents=True, exist_ok=True)
    with server() as serving:
        # First, since memory that labelling has freed would hide what the uploads take.
        stalled(serving)
        rates(serving, texts)
        abandoned(serving, texts)


if __name__ == "__main__":
    main()
