import re
import subprocess
from contextlib import contextmanager

import pytest

from tests.support import SRL


@contextmanager
def _serving(*options):
    command = [*SRL, "serve", "--port", "0", *map(str, options)]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            [url] = re.findall(r"http://\S+", process.stderr.readline())
            yield url, process
        finally:
            process.kill()


@pytest.fixture
def serving():
    """A context that runs `srl serve` on a free port, and gives its URL and its process."""
    return _serving


@pytest.fixture(scope="session")
def server():
    with _serving("--max-body", 5000, "--allow-origin", "https://Labels.example:443/") as (url, _):
        yield url
