import gzip
import io
import tarfile
import tracemalloc
import warnings
from contextlib import contextmanager

import pytest

import srl_plugin
from srl_plugin import SrlError, errors, formats
from srl_plugin.storage import files, records

MIB = 1 << 20


@contextmanager
def memory_below(limit):
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < limit
    finally:
        tracemalloc.stop()


def gzipped_run(byte, mebibytes):
    """A gzip file may be several, one after the other."""
    return gzip.compress(byte * MIB) * mebibytes


@pytest.mark.parametrize("name", formats.READABLE)
def test_an_endless_line_is_refused_before_it_fills_the_memory(write, monkeypatch, name):
    monkeypatch.setattr(records, "MAX_LINE", 2 * MIB)
    monkeypatch.setattr(files, "MAX_WHOLE_FILE", 2 * MIB)
    path = write("line.gz", gzipped_run(b"a", 200))
    with memory_below(20 * MIB), pytest.raises(SrlError, match="over the limit of"):
        list(formats.read(path, name))


def test_the_lines_after_one_that_is_too_long_keep_their_numbers(write):
    lines = list(files.lines_or_errors(write("a", "12345\n" + "x" * 30 + "\nlast"), longest=5))
    assert [(number, str(line)) for number, line in lines] == [
        (1, "12345"),
        (2, "the line is over the limit of 5 characters"),
        (3, "last"),
    ]


@pytest.mark.parametrize("kind", [tarfile.REGTYPE, tarfile.GNUTYPE_LONGNAME, tarfile.XHDTYPE])
def test_a_model_that_unpacks_to_too_much_is_refused_unread(write, kind):
    header = tarfile.TarInfo("config.json")
    header.size, header.type = 500 * MIB, kind
    path = write("model.tar.gz", gzip.compress(header.tobuf()) + gzipped_run(b"\0", 501))
    load = srl_plugin.load
    with memory_below(20 * MIB), pytest.raises(SrlError, match="over the limit for a model"):
        load(path)


def test_distinct_warnings_are_not_kept_for_ever():
    with warnings.catch_warnings():
        warnings.simplefilter("default")
        shown = io.StringIO()
        warnings.showwarning = lambda *_: shown.write(".")
        with memory_below(MIB):
            for number in range(10_000):
                errors.warn(f"{number // 2:1000}")
    assert 5000 <= len(shown.getvalue()) < 5100
