import json
import os
import runpy
import sys

import pytest

from tests.support import ROOT


@pytest.fixture
def local_ray(monkeypatch):
    """A Ray that talks to no other machine."""
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    # Otherwise it finds its own address by opening a socket to a public DNS server.
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    import ray

    # Even with no dashboard and no statistics, this server queries clouds' metadata addresses.
    monkeypatch.setattr("ray._private.node.Node.start_api_server", lambda *_, **__: None)
    ray.init("local", num_cpus=3, include_dashboard=False, object_store_memory=100 << 20)
    yield
    ray.shutdown()


def test_the_example_adds_labels_changes_nothing_and_never_appends(
    local_ray, write, tmp_path, monkeypatch
):
    rows = [
        {"id": 2**64 + n, "day": "2020-01-02", "note": "a\u2028b", "text": f"Ana sold {n} bikes."}
        for n in range(2, 12)
    ]
    source = write("corpus.jsonl", "\n".join(json.dumps(row, ensure_ascii=False) for row in rows))
    monkeypatch.setattr(sys, "argv", ["ray_data.py", source, os.fspath(tmp_path / "out")])
    runpy.run_path(ROOT / "examples/ray_data.py", run_name="__main__")
    with pytest.raises(SystemExit, match="not empty"):
        runpy.run_path(ROOT / "examples/ray_data.py", run_name="__main__")

    written = [json.loads(line) for path in (tmp_path / "out").iterdir() for line in path.open()]
    written.sort(key=lambda row: row["id"])
    verbs = [json.loads(row.pop("srl"))["sentences"][0]["verbs"][0] for row in written]
    assert written == rows
    assert [verb["arguments"][1]["text"] for verb in verbs] == [f"{n} bikes" for n in range(2, 12)]
