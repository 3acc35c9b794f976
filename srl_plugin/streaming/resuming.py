"""Keeps what `srl label -o OUT` has finished, so that `--resume` can go on from it.

OUT.partial has a line of JSON output for each finished input, whatever OUT's format is.
OUT.partial.job says what was being labelled, and how. OUT.partial.lock keeps a second run away.
"""

import hashlib
import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from types import TracebackType

from srl_plugin.errors import SrlError, printable
from srl_plugin.formats import srl_jsonl
from srl_plugin.labelling.queries import Query
from srl_plugin.labelling.readings import Prepared
from srl_plugin.results import Failure, LabelledSentence, Result
from srl_plugin.storage import files, outputs
from srl_plugin.storage.records import Record


def digests(paths: Iterable[str]) -> list[str] | None:
    """A hash of each file's bytes. None if one is a pipe, which can be read only once."""
    found = []
    for path in paths:
        if not files.is_on_disk(path):
            return None
        digest = hashlib.sha256()
        with open(path, "rb") as file:
            while block := file.read(1 << 20):
                digest.update(block)
        found.append(digest.hexdigest())
    return found


class PartialOutput:
    """The finished part of an output.

    As a context, it ends either with no partial file left, or with a message about it.

    job: all that decides the results, under names such as "input" and "model". Its "input" is
        None if that cannot be read again.
    """

    def __init__(self, output: str, job: Record, resume: bool) -> None:
        self._output, self._job, self._resume = output, job, resume
        self._path = Path(os.path.realpath(output) + ".partial")
        self._job_path = Path(f"{self._path}.job")
        # How many results an earlier run finished, and whether any of them is an error.
        self.num_kept, self.has_kept_errors = 0, False

    def __enter__(self) -> "PartialOutput":
        if self._resume and self._job["input"] is None:
            raise SrlError("--resume needs its input in files, to check that it has not changed")
        with ExitStack() as held:
            held.enter_context(_locked(self._path))
            is_earlier = self._path.exists()
            if not is_earlier:
                self._write_job(has_failed=False)
                outputs.create_beside(str(self._path), self._output)
            self._file = held.enter_context(self._path.open("r+b"))
            if is_earlier:
                self._take_over()
            self._held = held.pop_all()
        return self

    def _take_over(self) -> None:
        try:
            earlier = dict(json.loads(self._job_path.read_bytes()))
        except (OSError, ValueError, TypeError):
            raise SrlError(
                f"{self._path} is in the way, and no run can go on from it; move or delete it"
            ) from None
        if self._resume:
            changed = [name for name, value in self._job.items() if earlier.get(name) != value]
            if changed:
                raise SrlError(
                    f"{self._path}: cannot resume, as the {' and '.join(changed)} changed; "
                    "to start afresh, delete this file"
                )
            self._keep_whole_lines()
        # After an error, the next run is the user's correction.
        elif not earlier.get("has_failed") and self._path.stat().st_size:
            raise SrlError(
                f"{self._path} holds an interrupted run's work; give --resume, or delete the file"
            )
        self._file.truncate()
        outputs.remove_leftovers(self._output)
        self._write_job(has_failed=False)

    def _keep_whole_lines(self) -> None:
        """Move to the end of the last line that a kill did not tear."""
        end = 0
        with suppress(ValueError):
            for line in self._file:
                if not line.endswith(b"\n"):
                    break
                self.has_kept_errors |= any("error" in part for part in _parts(line))
                self.num_kept += 1
                end += len(line)
        self._file.seek(end)

    def _write_job(self, has_failed: bool) -> None:
        job = json.dumps({**self._job, "has_failed": has_failed})
        outputs.write_chunks([job], str(self._job_path))

    def kept_results(self, queries: Iterable[Query]) -> Iterator[Result]:
        """The earlier run's results. Their queries have what JSON leaves out."""
        with self._path.open("rb") as lines:
            for _, line, query in zip(range(self.num_kept), lines, queries, strict=False):
                parts = zip(_parts(line), query.parts, strict=True)
                outcomes = tuple(_outcome(part, prepared, query) for part, prepared in parts)
                yield Result(outcomes, query.place, query.fields, query.is_text)

    def keep(self, line: bytes) -> None:
        self._file.write(line)
        self._file.flush()

    def become_output(self) -> None:
        """Make the kept results the output, once all are there and if that is JSON lines."""
        if outputs.is_gzipped(self._output):
            self._file.seek(0)
            outputs.write_chunks(self._file, self._output)
        else:
            self._file.close()
            outputs.rename(str(self._path), self._output)

    def __exit__(
        self, kind: type | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        # Closing fails on a full disk, and `error` then says so already.
        with suppress(OSError):
            self._file.close()
        with self._held:
            self._remove_or_report(error)

    def _remove_or_report(self, error: BaseException | None) -> None:
        if error is None or not self._path.exists() or not self._path.stat().st_size:
            self._path.unlink(missing_ok=True)
            self._job_path.unlink(missing_ok=True)
            return
        message = f"srl: what was finished is in {self._path}, as JSON lines"
        if isinstance(error, SrlError):
            self._write_job(has_failed=True)
        elif self._job["input"] is not None:
            message += "; to go on, repeat the command with --resume"
        print(printable(message), file=sys.stderr)


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Keep other runs away from a partial output. The system frees the lock of a killed run."""
    import filelock

    lock = filelock.FileLock(f"{path}.lock")
    try:
        lock.acquire(timeout=0)
    except filelock.Timeout:
        raise SrlError(f"{path}: another run is still writing this") from None
    except (OSError, NotImplementedError):
        pass  # Some network file systems have no locks.
    try:
        yield
    finally:
        # Windows refuses, and there `release` deletes it.
        with suppress(OSError):
            os.remove(lock.lock_file)
        lock.release()


def _outcome(
    part: Record, prepared: Prepared | Failure, query: Query
) -> LabelledSentence | Failure:
    if "error" in part or isinstance(prepared, Failure):
        return Failure(part["error"])
    kept, read = srl_jsonl.from_json(part, query.place), prepared.sentence
    sentence = replace(kept, extras=read.extras, markup=read.markup)
    return LabelledSentence.of(sentence, query.fields.get("id"), query.place, warning=None)


def _parts(line: bytes) -> list[Record]:
    record = json.loads(line)
    return record.get("sentences", [record])
