"""Fetching a repository's snapshot, or single files of it."""

import http.client
import shutil
import tempfile
import time
import urllib.error
import urllib.request
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from tqdm import tqdm

from srl_plugin.errors import SrlError
from srl_plugin.storage import archives

_ATTEMPTS = 3
_PAUSE_SECONDS = 1.0
_TIMEOUT_SECONDS = 60


class NotFoundError(SrlError):
    """The server says that it has no such file."""


def fetch_snapshot(url: str, prefixes: Sequence[str], folder: Path) -> None:
    """Unpack the files of a .tar.gz that start with one of `prefixes`, below its top folder."""

    def inner(name: str) -> str:
        return name.partition("/")[2]

    def transfer() -> None:
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch, folder.name)
            _save(url, path)
            # A transfer that was cut short fails the gzip checksum.
            for name, content in archives.members(
                str(path), lambda name: inner(name).startswith(tuple(prefixes)), is_model=False
            ):
                (folder / inner(name)).parent.mkdir(parents=True, exist_ok=True)
                (folder / inner(name)).write_bytes(content)

    _with_retries(url, transfer)


def fetch_file(base_url: str, paths: Sequence[str], folder: Path) -> None:
    """Save the first of `paths` that the server has, at the same path below `folder`."""
    for path in paths:
        url = f"{base_url}/{path}"
        try:
            _with_retries(url, partial(_save, url, folder / path))
            return
        except NotFoundError:
            if path == paths[-1]:
                raise


def _with_retries(url: str, transfer: Callable[[], None]) -> None:
    for attempt in range(1, _ATTEMPTS + 1):
        try:
            transfer()
            return
        except (OSError, http.client.HTTPException, SrlError) as error:
            message = f"{url}: the download failed ({error}); try again, or give --sources"
            status = error.code if isinstance(error, urllib.error.HTTPError) else None
            if status == http.HTTPStatus.NOT_FOUND:
                raise NotFoundError(message) from None
            is_refusal = status is not None and status < 500
            if is_refusal or attempt == _ATTEMPTS:
                raise SrlError(message) from None
            time.sleep(attempt * _PAUSE_SECONDS)


def _save(url: str, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with (
        urllib.request.urlopen(url, timeout=_TIMEOUT_SECONDS) as response,
        open(path, "wb") as file,
    ):
        size = response.length
        with tqdm.wrapattr(file, "write", size, desc=path.name, disable=None) as counted:
            shutil.copyfileobj(response, counted)
        # Reading in parts ends quietly when the connection does.
        if size is not None and file.tell() < size:
            raise SrlError(f"only {file.tell():,} of {size:,} bytes came")
