"""`srl serve` under load from many clients, beside `srl label`. Needs an idle machine."""

import asyncio
import json
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from benchmarks.labelling_speed import command_rate, raw_sentences
from benchmarks.reporting import SRL, print_table

_REQUEST = b"POST /label HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%b"


@contextmanager
def server() -> Iterator[int]:
    """Gives its port."""
    with subprocess.Popen([*SRL, "serve", "--port", "0"], stderr=subprocess.PIPE) as process:
        try:
            yield int(re.search(rb":(\d+)/", process.stderr.readline())[1])
        finally:
            process.terminate()


async def _client(port: int, texts: Iterator[str], latencies: list[float]) -> None:
    """It speaks bare HTTP, since a client library would take much of the cores under test."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    for text in texts:
        body, start = json.dumps({"sentence": text}).encode(), time.perf_counter()
        writer.write(_REQUEST % (len(body), body))
        head = await reader.readuntil(b"\r\n\r\n")
        await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
        if not head.startswith(b"HTTP/1.1 200"):
            sys.exit(head.decode())
        latencies.append(time.perf_counter() - start)
    writer.close()


def latencies_of(port: int, texts: Sequence[str], num_clients: int) -> list[float]:
    """Each client sends one sentence at a time, until all are sent."""
    remaining, latencies = iter(texts), []

    async def all_clients() -> None:
        await asyncio.gather(*(_client(port, remaining, latencies) for _ in range(num_clients)))

    asyncio.run(all_clients())
    return latencies


def main() -> None:
    texts = raw_sentences()
    baseline, rows = command_rate(texts * 2), []
    with server() as port:
        for num_clients, sent in ((32, texts * 2), (1, texts[::4])):
            start = time.perf_counter()
            latencies = latencies_of(port, sent, num_clients)
            rate = len(sent) / (time.perf_counter() - start)
            centiles = statistics.quantiles(latencies, n=100)
            waits = (f"{1000 * centiles[number]:.1f}" for number in (49, 98))
            rows.append([num_clients, f"{rate:.0f}", f"{rate / baseline:.2f}", *waits])
    print_table(
        ("clients", "sentences a second", "of srl label", "median ms", "99th percentile ms"), rows
    )
    print(f"srl label: {baseline:.0f} sentences a second")


if __name__ == "__main__":
    main()
