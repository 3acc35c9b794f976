"""Our speed beside that of AllenNLP's `srl_bert`, in one run. Needs an idle machine."""

import argparse
import json
import time
from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from allennlp.commands import predict
from allennlp.data import BatchSampler, allennlp_collate
from allennlp.data.samplers import BucketBatchSampler
from allennlp.predictors import Predictor

from benchmarks import harness, joint, labelling_speed, stock
from benchmarks.reporting import RUNS, print_table
from srl_plugin.plugin.dataset_readers.sampler import BudgetBatchSampler

MINILM, BERT = "sentence-transformers/all-MiniLM-L6-v2", "google-bert/bert-base-uncased"
_STEPS = 16


def stock_loop(encoder: str, split: str) -> Any:
    import_module("allennlp_models.structured_prediction")
    params = harness.config("stock_bert", stock.corpus(split), None, ENCODER=encoder)
    return harness.training_loop(params, RUNS / "speed")


def stock_predictor(loop: Any) -> Predictor:
    """Its speed does not depend on what its weights have learned."""
    reader = loop.trainer.data_loader.reader
    return Predictor.by_name("semantic_role_labeling")(loop.model.eval(), reader)


def epoch_rate(loop: Any, sampler: BatchSampler) -> float:
    """Epochs an hour, from the steps of batches that are spread evenly over an epoch's lengths."""
    trainer = loop.trainer
    instances = list(trainer.data_loader.iter_instances())
    batches = [[instances[n] for n in batch] for batch in sampler.get_batch_indices(instances)]
    batches.sort(key=lambda batch: max(len(instance["tokens"]) for instance in batch))
    chosen = [batches[int((n + 0.5) * len(batches) / _STEPS)] for n in range(_STEPS)]
    loop.model.train()
    starts = []
    # The first step only warms up.
    for batch in (chosen[0], *chosen):
        starts.append(time.perf_counter())
        trainer.optimizer.zero_grad()
        trainer.batch_outputs(allennlp_collate(batch), for_training=True)["loss"].backward()
        trainer.rescale_gradients()
        trainer.optimizer.step()
    return 3600 / ((time.perf_counter() - starts[1]) / _STEPS * len(batches))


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


def on_minilm(archive: Path) -> None:
    texts, theirs = labelling_speed.raw_sentences(), stock_loop(MINILM, "train")
    ours = harness.training_loop(harness.config("joint_small", joint.TRAIN, None), RUNS / "speed")
    training = (
        best(lambda n: epoch_rate(theirs, BucketBatchSampler(n, ["tokens"])), (32, 64, 128, 256)),
        best(lambda n: epoch_rate(ours, BudgetBatchSampler(max_pieces=n)), (1024, 2048, 4096)),
    )
    slow, fast = stock_predictor(theirs), harness.predictor_of(archive)
    prediction = (
        best(lambda size: predict_rate(slow, sample(texts, 4), size), (16, 32, 64, 128, 256)),
        best(lambda size: predict_rate(fast, texts, size), (256, 1024, 4096)),
    )
    print_table(
        ("system", "minutes an epoch", "at batch size", "sentences a second", "at batch size"),
        (
            (name, f"{60 / epochs[0]:.1f}", epochs[1], f"{sentences[0]:.0f}", sentences[1])
            for name, epochs, sentences in zip(("stock", "ours"), training, prediction, strict=True)
        ),
    )
    print(f"Speed ratio in training: {training[1][0] / training[0][0]:.1f}")
    print(f"Speed ratio in prediction: {prediction[1][0] / prediction[0][0]:.1f}")


def bundled() -> None:
    texts, predictor = labelling_speed.raw_sentences(), stock_predictor(stock_loop(BERT, "dev"))
    slow = best(lambda size: predict_rate(predictor, sample(texts, 12), size), (1, 4, 16))
    fast = labelling_speed.command_rate(texts * 5)
    print_table(
        ("stock with BERT-base", "at batch size", "srl label"),
        [(f"{slow[0]:.1f}", slow[1], f"{fast:.0f}")],
    )
    print(f"Speed ratio: {fast / slow[0]:.0f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=("minilm", "bundled"))
    on_minilm(joint.on_ewt("joint_small")) if parser.parse_args().part == "minilm" else bundled()
