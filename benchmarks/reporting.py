"""Where the benchmarks read and write, and how they report. None of this needs PyTorch.

SRL_CORPUS_DIR names the corpora. Runs are kept under SRL_RUNS_DIR (runs/ by default), and a
finished run is used again, so delete its folder to repeat it.
"""

import json
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parent.parent
# Absolute, since commands also run in other folders.
CORPORA = Path(os.environ["SRL_CORPUS_DIR"]).absolute()
RUNS = Path(os.environ.get("SRL_RUNS_DIR", ROOT / "runs")).absolute()
# The command, as in the base install.
SRL = [sys.executable, "-c"]
SRL += ["import sys, srl_plugin.cli.main as m; sys.modules.update(torch=None); sys.exit(m.main())"]


def remembered(path: Path, measure: Callable[[], Any]) -> Any:
    if not path.exists():
        result = measure()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(result))
    return json.loads(path.read_text())


def percent(fraction: float) -> str:
    return f"{100 * fraction:.1f}"


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    rows = list(rows)
    print()
    for row in (headers, ["---"] * len(headers), *rows):
        print("| " + " | ".join(map(str, row)) + " |")
