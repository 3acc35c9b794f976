import json
import os
import runpy
import sys

import pytest

from tests.support import ROOT


def test_the_example_labels_a_corpus_on_a_local_ray(write, tmp_path, monkeypatch):
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    ray = pytest.importorskip("ray")
    lines = [json.dumps({"n": n, "text": f"Ana sold {n} bikes."}) for n in range(2, 12)]
    source = write("corpus.jsonl", "\n".join(lines))
    monkeypatch.setattr(sys, "argv", ["ray_data.py", source, os.fspath(tmp_path / "out")])
    ray.init("local", num_cpus=3, include_dashboard=False, _node_ip_address="127.0.0.1")
    try:
        runpy.run_path(ROOT / "examples/ray_data.py", run_name="__main__")
    finally:
        ray.shutdown()
    rows = [json.loads(line) for path in (tmp_path / "out").iterdir() for line in path.open()]
    sold = {row["n"]: json.loads(row["srl"])["sentences"][0]["verbs"][0] for row in rows}
    assert {n: verb["arguments"][1]["text"] for n, verb in sold.items()} == {
        n: f"{n} bikes" for n in range(2, 12)
    }
