"""Fetching a repository's snapshot."""

import http.client
import os
import shutil
import tempfile
import time
import urllib.error
import urllib.request
from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from srl_plugin.errors import SrlError
from srl_plugin.storage import archives

_ATTEMPTS = 3
_PAUSE_SECONDS = 1.0
_TIMEOUT_SECONDS = 60


def fetch(url: str, prefixes: Sequence[str], folder: Path) -> None:
    """Unpack the files of a .tar.gz that start with one of `prefixes`, below its top folder."""

    def inner(name: str) -> str:
        return name.partition("/")[2]

    for attempt in range(1, _ATTEMPTS + 1):
        try:
            with tempfile.TemporaryDirectory() as scratch:
                path = os.path.join(scratch, folder.name)
                _save(url, path)
                # A transfer that was cut short fails the gzip checksum.
                for name, content in archives.members(
                    path, lambda name: inner(name).startswith(tuple(prefixes)), is_model=False
                ):
                    (folder / inner(name)).parent.mkdir(parents=True, exist_ok=True)
                    (folder / inner(name)).write_bytes(content)
            return
        except (OSError, http.client.HTTPException, SrlError) as error:
            is_refusal = isinstance(error, urllib.error.HTTPError) and error.code < 500
            if is_refusal or attempt == _ATTEMPTS:
                raise SrlError(
                    f"{url}: the download failed ({error}); try again, or give --sources"
                ) from None
            time.sleep(attempt * _PAUSE_SECONDS)


def _save(url: str, path: str) -> None:
    with (
        urllib.request.urlopen(url, timeout=_TIMEOUT_SECONDS) as response,
        open(path, "wb") as file,
    ):
        name = os.path.basename(path)
        with tqdm.wrapattr(file, "write", response.length, desc=name, disable=None) as counted:
            shutil.copyfileobj(response, counted)
