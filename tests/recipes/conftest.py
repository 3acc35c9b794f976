import json
import shutil

import pytest

from tests.support import CORPORA


@pytest.fixture
def run_recipe(tmp_path):
    """Run a recipe's `main` with its stages in tmp_path. Gives those that it finished."""

    def finished():
        return {path.name for path in tmp_path.glob("runs/*/") if path.is_dir() and not path.suffix}

    def run(main, *arguments, overrides):
        before = finished()
        shared = ["--runs", tmp_path / "runs", "--output", tmp_path / "model.tar.gz"]
        main([*map(str, [*arguments, *shared]), "--overrides", json.dumps(overrides)])
        return sorted(name.partition("-")[0] for name in finished() - before)

    return run


@pytest.fixture
def watch(monkeypatch):
    """Record the calls of a function. The one with the number `stop_at` is stopped as by Ctrl-C."""

    def watch_function(owner, name, stop_at=None):
        function, calls = getattr(owner, name), []

        def watched(*arguments, **options):
            calls.append(arguments)
            if len(calls) == stop_at:
                raise KeyboardInterrupt
            return function(*arguments, **options)

        monkeypatch.setattr(owner, name, watched)
        return calls

    return watch_function


@pytest.fixture
def framenet(write, tmp_path):
    """A folder like the one that `srl corpus framenet` writes."""
    *full_text, exemplar = (CORPORA / "frames.jsonl").read_text().splitlines(keepends=True)
    sold = {"index": 1, "lexical_unit": "sell.v", "sense": "Commerce_sell"}
    sold["description"] = "[Seller: Omar] [V: sold] [Goods: tea]"
    line = json.dumps({"words": ["Omar", "sold", "tea"], "verbs": [sold], "complete": False})
    write("framenet/exemplars.jsonl", exemplar + line)
    for split in ("train", "dev"):
        write(f"framenet/{split}.jsonl", "".join(full_text))
    shutil.copytree(CORPORA / "frame_lexicon", tmp_path / "framenet/lexicon")
    return tmp_path / "framenet"
