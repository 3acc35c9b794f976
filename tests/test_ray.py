import json
import os
import runpy
from functools import partial
from unittest import mock

import pytest

from tests.support import ROOT


@pytest.fixture
def example(monkeypatch):
    """The example's `main`. Whatever would make Ray reach another machine fails the test first."""
    monkeypatch.delenv("RAY_ADDRESS", raising=False)
    with mock.patch.dict(os.environ):
        names = runpy.run_path(ROOT / "examples/ray_data.py")
        ray = names["ray"]
        assert not ray._common.usage.usage_lib.usage_stats_enabled()
        assert not ray._private.ray_constants.ENABLE_RAY_CLUSTER
        for name in ("start_api_server", "node_ip_address_from_perspective"):
            tripwire = mock.Mock(side_effect=pytest.fail.Exception(f"Ray called {name}"))
            monkeypatch.setattr(ray._private.services, name, tripwire)
        monkeypatch.setattr(ray, "init", partial(ray.init, num_cpus=3, object_store_memory=10**8))
        yield names["main"]
        ray.shutdown()


def test_the_example_sends_nothing_adds_labels_and_never_appends(example, write, tmp_path):
    rows = [
        {"id": 2**64 + n, "day": "2020-01-02", "note": "a\u2028b", "text": f"Ana sold {n} bikes."}
        for n in range(2, 12)
    ]
    source = write("corpus.jsonl", "\n".join(json.dumps(row, ensure_ascii=False) for row in rows))
    example(source, str(tmp_path / "out"))
    with pytest.raises(SystemExit, match="not empty"):
        example(source, str(tmp_path / "out"))

    written = [json.loads(line) for path in (tmp_path / "out").iterdir() for line in path.open()]
    written.sort(key=lambda row: row["id"])
    verbs = [json.loads(row.pop("srl"))["sentences"][0]["verbs"][0] for row in written]
    assert written == rows
    assert [verb["arguments"][1]["text"] for verb in verbs] == [f"{n} bikes" for n in range(2, 12)]
