"""Fetching a repository's snapshot, or single files of it. What is there already is kept."""

import email.utils
import http.client
import shutil
import tempfile
import time
import urllib.error
import urllib.request
from collections.abc import Callable, Sequence
from functools import partial
from http import HTTPStatus
from pathlib import Path

from tqdm import tqdm

from srl_plugin import errors
from srl_plugin.errors import SrlError
from srl_plugin.storage import archives

_ATTEMPTS = 3
_PAUSE_SECONDS = 1.0
_TIMEOUT_SECONDS = 60
# The wait after a 429 that names none, and the longest that a server may ask for.
_RATE_LIMIT_SECONDS, _LONGEST_WAIT_SECONDS = 60, 600


class NotFoundError(SrlError):
    """The server says that it has no such file."""


def fetch_snapshot(url: str, prefixes: Sequence[str], folder: Path) -> None:
    """Unpack the files of a .tar.gz that start with one of `prefixes`, below its top folder."""

    def inner(name: str) -> str:
        return name.partition("/")[2]

    def transfer(unpacked: Path) -> None:
        path = unpacked.with_name(f"{unpacked.name}.tar.gz")
        _save(url, path)
        unpacked.mkdir()
        # A transfer that was cut short fails the gzip checksum.
        for name, content in archives.members(
            str(path), lambda name: inner(name).startswith(tuple(prefixes)), is_model=False
        ):
            (unpacked / inner(name)).parent.mkdir(parents=True, exist_ok=True)
            (unpacked / inner(name)).write_bytes(content)

    if not folder.exists():
        _fetch(url, transfer, folder)


def fetch_file(base_url: str, paths: Sequence[str], folder: Path) -> None:
    """Save the first of `paths` that the server has, at the same path below `folder`."""
    if any((folder / path).exists() for path in paths):
        return
    for path in paths:
        url = f"{base_url}/{path}"
        try:
            _fetch(url, partial(_save, url), folder / path)
            return
        except NotFoundError:
            if path == paths[-1]:
                raise


def _fetch(url: str, transfer: Callable[[Path], None], target: Path) -> None:
    """Repeat a transfer until it is whole. Only then does `target` appear."""
    target.parent.mkdir(parents=True, exist_ok=True)
    for attempt in range(1, _ATTEMPTS + 1):
        with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            path = Path(scratch, target.name)
            try:
                transfer(path)
            except (OSError, http.client.HTTPException, SrlError) as error:
                _wait_or_give_up(url, error, attempt)
            else:
                path.rename(target)
                return


def _wait_or_give_up(url: str, error: Exception, attempt: int) -> None:
    status, wait = None, None
    if isinstance(error, urllib.error.HTTPError):
        status, wait = error.code, _requested_wait(error)
    when = f" in {wait:,} s" if wait else ""
    message = f"{url}: the download failed ({error}); try again{when}, or give --sources"
    if status == HTTPStatus.NOT_FOUND:
        raise NotFoundError(message) from None
    is_refusal = status is not None and status < 500 and wait is None
    if is_refusal or attempt == _ATTEMPTS or (wait or 0) > _LONGEST_WAIT_SECONDS:
        raise SrlError(message) from None
    if wait:
        errors.warn(f"{url}: the server is busy; trying again{when}")
    time.sleep(wait or attempt * _PAUSE_SECONDS)


def _requested_wait(error: urllib.error.HTTPError) -> int | None:
    """In seconds. The header Retry-After holds either those or a date."""
    header = error.headers.get("Retry-After", "").strip()
    if header.isdecimal():
        return int(header)
    if date := email.utils.parsedate_tz(header):
        return max(email.utils.mktime_tz(date) - int(time.time()), 0)
    return _RATE_LIMIT_SECONDS if error.code == HTTPStatus.TOO_MANY_REQUESTS else None


def _save(url: str, path: Path) -> None:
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
