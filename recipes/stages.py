"""The steps of a recipe. Each keeps its result among the runs, and is not done twice."""

from collections.abc import Callable, Iterable
from pathlib import Path

from allennlp.common import Params

from benchmarks import harness
from benchmarks.reporting import RUNS
from recipes import english_data
from srl_plugin import Sentence, formats


def written(name: str, sentences: Callable[[], Iterable[Sentence]]) -> Path:
    path = RUNS / f"{name}.jsonl"
    if not path.exists():
        RUNS.mkdir(parents=True, exist_ok=True)
        formats.write(sentences(), path, "srl_jsonl")
    return path


def stage(config: str, data: Path, start: Path | None = None, dev: Path | None = None) -> Path:
    """Train a config from configs/, validating on `dev` or else on EWT dev. Gives the archive."""
    variables = {
        "SRL_TRAIN_DATA_PATH": data,
        "SRL_VALIDATION_DATA_PATH": dev or written("dev", lambda: english_data.ewt("dev")),
        "SRL_LEXICON_PATH": english_data.PROPBANK,
        "SRL_ARCHIVE_PATH": start,
    }
    path = Path(__file__).with_name("configs") / f"{config}.jsonnet"
    params = Params.from_file(path, ext_vars={name: str(own) for name, own in variables.items()})
    return harness.trained(config, params) / "model.tar.gz"
