"""Our speed beside that of AllenNLP's `srl_bert`, in one run. Needs an idle machine."""

import json
import time
from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from typing import Any

from allennlp.commands import predict
from allennlp.predictors import Predictor

from benchmarks import harness, labelling_speed, stock
from benchmarks.reporting import RUNS, print_table

BERT = "google-bert/bert-base-uncased"


def stock_loop(encoder: str, split: str) -> Any:
    import_module("allennlp_models.structured_prediction")
    params = harness.config("stock_bert", stock.corpus(split), None, ENCODER=encoder)
    return harness.training_loop(params, RUNS / "speed")


def stock_predictor(loop: Any) -> Predictor:
    """Its speed does not depend on what its weights have learned."""
    reader = loop.trainer.data_loader.reader
    return Predictor.by_name("semantic_role_labeling")(loop.model.eval(), reader)


def predict_file(predictor: Predictor, texts: Sequence[str], batch_size: int) -> None:
    """The loop of `allennlp predict`, from file to file."""
    source, output = RUNS / "speed-input.jsonl", RUNS / "speed-output.jsonl"
    source.write_text("".join(json.dumps({"sentence": text}) + "\n" for text in texts))
    predict._PredictManager(predictor, str(source), str(output), batch_size, False, False).run()


def predict_rate(predictor: Predictor, texts: Sequence[str], batch_size: int) -> float:
    predictor.predict_json({"sentence": "This warms it up."})
    start = time.perf_counter()
    predict_file(predictor, texts, batch_size)
    return len(texts) / (time.perf_counter() - start)


def best(rate: Callable[[int], float], batch_sizes: Iterable[int]) -> tuple[float, int]:
    rates = {size: rate(size) for size in batch_sizes}
    print({size: round(speed, 2) for size, speed in rates.items()})
    return max((speed, size) for size, speed in rates.items())


def sample(texts: Sequence[str], step: int) -> Sequence[str]:
    """Every `step`th sentence, from the start that best matches the mean length of all."""
    mean = sum(map(len, texts)) / len(texts)
    samples = (texts[start::step] for start in range(step))
    return min(samples, key=lambda chosen: abs(sum(map(len, chosen)) / len(chosen) - mean))


def main() -> None:
    texts, predictor = labelling_speed.raw_sentences(), stock_predictor(stock_loop(BERT, "dev"))
    slow = best(lambda size: predict_rate(predictor, sample(texts, 12), size), (1, 4, 16))
    fast = labelling_speed.command_rate(texts * 5)
    print_table(
        ("stock with BERT-base", "at batch size", "srl label"),
        [(f"{slow[0]:.1f}", slow[1], f"{fast:.0f}")],
    )
    print(f"Speed ratio: {fast / slow[0]:.0f}")


if __name__ == "__main__":
    main()
