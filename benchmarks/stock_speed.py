"""Our speed beside that of AllenNLP's `srl_bert`, in one run. Needs an idle machine."""

import argparse
import json
import time
from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import Any

from allennlp.commands import predict
from allennlp.predictors import Predictor

from benchmarks import harness, joint, labelling_speed, stock
from benchmarks.reporting import RUNS, print_table, print_target

MINILM, BERT = "sentence-transformers/all-MiniLM-L6-v2", "google-bert/bert-base-uncased"


def stock_loop(encoder: str, split: str) -> Any:
    import_module("allennlp_models.structured_prediction")
    params = harness.config("stock_bert", stock.corpus(split), None, ENCODER=encoder)
    return harness.training_loop(params, RUNS / "speed")


def stock_predictor(loop: Any) -> Predictor:
    """Its speed does not depend on what its weights have learned."""
    reader = loop.trainer.data_loader.reader
    return Predictor.by_name("semantic_role_labeling")(loop.model.eval(), reader)


def epoch_minutes(loop: Any, steps: int) -> float:
    """From the steps of random batches, after two to warm up."""
    trainer, times = loop.trainer, []
    for batch in islice(trainer.data_loader, steps + 3):
        times.append(time.perf_counter())
        trainer.optimizer.zero_grad()
        trainer.batch_outputs(batch, for_training=True)["loss"].backward()
        trainer.rescale_gradients()
        trainer.optimizer.step()
    return (times[-1] - times[2]) / steps * len(trainer.data_loader) / 60


def predict_rate(predictor: Predictor, texts: Sequence[str], batch_size: int) -> float:
    """Sentences a second through the loop of `allennlp predict`, from file to file."""
    source, output = RUNS / "speed-input.jsonl", RUNS / "speed-output.jsonl"
    source.write_text("".join(json.dumps({"sentence": text}) + "\n" for text in texts))
    predictor.predict_json({"sentence": "This warms it up."})
    start = time.perf_counter()
    predict._PredictManager(predictor, str(source), str(output), batch_size, False, False).run()
    return len(texts) / (time.perf_counter() - start)


def best(rate: Callable[[int], float], batch_sizes: Iterable[int]) -> tuple[float, int]:
    rates = {size: rate(size) for size in batch_sizes}
    print({size: round(each, 1) for size, each in rates.items()})
    return max((each, size) for size, each in rates.items())


def sample(texts: Sequence[str], step: int) -> Sequence[str]:
    """Every `step`th sentence, from the start that best matches the mean length of all."""
    mean = sum(map(len, texts)) / len(texts)
    samples = (texts[start::step] for start in range(step))
    return min(samples, key=lambda each: abs(sum(map(len, each)) / len(each) - mean))


def on_minilm(archive: Path) -> None:
    texts = labelling_speed.raw_sentences()
    loop = stock_loop(MINILM, "train")
    theirs = epoch_minutes(loop, 30)
    params = harness.config("joint_small", joint.TRAIN, None)
    ours = epoch_minutes(harness.training_loop(params, RUNS / "speed"), 30)
    predictors = stock_predictor(loop), harness.predictor_of(archive)
    slow = best(lambda size: predict_rate(predictors[0], sample(texts, 8), size), (1, 4, 16, 64))
    fast = best(lambda size: predict_rate(predictors[1], texts, size), (256, 1024))
    print_table(
        ("system", "minutes an epoch", "sentences a second", "at batch size"),
        [
            ("stock", f"{theirs:.1f}", f"{slow[0]:.0f}", slow[1]),
            ("ours", f"{ours:.1f}", f"{fast[0]:.0f}", fast[1]),
        ],
    )
    print_target("the ratio in training", theirs / ours, 4)
    print_target("the ratio in prediction", fast[0] / slow[0], 4)


def bundled() -> None:
    texts, predictor = labelling_speed.raw_sentences(), stock_predictor(stock_loop(BERT, "dev"))
    slow = best(lambda size: predict_rate(predictor, sample(texts, 12), size), (1, 4, 16))
    fast = labelling_speed.command_rate()
    print_table(
        ("stock with BERT-base", "at batch size", "srl label"),
        [(f"{slow[0]:.1f}", slow[1], f"{fast:.0f}")],
    )
    print_target("the ratio", fast / slow[0], 50)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=("minilm", "bundled"))
    on_minilm(joint.on_ewt("joint_small")) if parser.parse_args().part == "minilm" else bundled()
