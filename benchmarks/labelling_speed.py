"""Where the bundled model's time and memory go. Needs an idle Linux machine."""

import argparse
import json
import random
import re
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from unittest.mock import patch

import numpy as np
import onnx
import onnxruntime

from benchmarks.reporting import CORPORA, ROOT, RUNS, SRL, print_table
from srl_plugin import formats, loading, pretrained
from srl_plugin.joint.exported import GRAPH_ENDING
from srl_plugin.joint.onnx_network import Graph
from srl_plugin.storage import archives, records

_PRODUCTS = ("MatMulIntegerToFloat", "MatMul", "FusedMatMul", "Gemm", "FusedGemm", "LSTM")


def raw_sentences() -> list[str]:
    return [
        sentence.text for sentence in formats.read(CORPORA / "ewt/conllu/test.conllu", "conllu_srl")
    ]


def command_rate(texts: Sequence[str]) -> float:
    """Sentences a second from a file to JSON lines, from the first answer to the last."""
    path = RUNS / "speed-input.txt"
    path.write_text("".join(text + "\n" for text in texts), "utf-8")
    command = [*SRL, "label", str(path), "--from", "lines"]
    with subprocess.Popen(
        command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        times = [time.perf_counter() for _ in process.stdout]
    return (len(times) - 1) / (times[-1] - times[0])


def peak_operations(size: int = 768) -> float:
    """The 8-bit operations a second of one core, on a large product and nothing else."""
    helper, generator = onnx.helper, np.random.default_rng(0)
    weights = onnx.numpy_helper.from_array(generator.integers(-63, 63, (size, size), np.int8), "w")
    x = helper.make_tensor_value_info("x", onnx.TensorProto.UINT8, [size, size])
    y = helper.make_tensor_value_info("y", onnx.TensorProto.INT32, [size, size])
    graph = helper.make_graph(
        [helper.make_node("MatMulInteger", "xw", "y")], "g", [x], [y], [weights]
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    inputs, times = {"x": generator.integers(0, 255, (size, size), np.uint8)}, []
    for _ in range(50):
        start = time.perf_counter()
        session.run(None, inputs)
        times.append(time.perf_counter() - start)
    return 2 * size**3 / min(times)


def profile() -> None:
    """On one thread: where the time goes, and how near the products run to the peak."""
    labeller, lines = (
        loading.load("en", threads=1),
        [{"sentence": text} for text in raw_sentences()],
    )

    def seconds() -> float:
        start = time.perf_counter()
        for first in range(0, len(lines), 500):
            queries = list(map(labeller.read, lines[first : first + 500]))
            for result in labeller.label(queries):
                records.dump(result.to_json())
        return time.perf_counter() - start

    # The profiler slows the small steps, so the network as a whole is timed without it.
    seconds()
    run, in_network = Graph.__call__, []

    def timed(graph: Graph, **inputs: object) -> object:
        start = time.perf_counter()
        outputs = run(graph, **inputs)
        in_network.append(time.perf_counter() - start)
        return outputs

    with patch.object(Graph, "__call__", timed):
        total = seconds()
    model, contents = labeller.backend.opened, dict(archives.members(pretrained.resolve("en")))
    graphs = model._graphs
    by_kind, operations = Counter(), 0
    with tempfile.TemporaryDirectory() as folder:
        for name, graph in graphs.items():
            options = graph._session.get_session_options()
            options.enable_profiling, options.profile_file_prefix = True, f"{folder}/{name}"
            graph._session = onnxruntime.InferenceSession(contents[name + GRAPH_ENDING], options)
        seconds()
        for graph in graphs.values():
            events = json.loads(Path(graph._session.end_profiling()).read_text())
            for event in (event for event in events if event.get("cat") == "Node"):
                kind = event["args"]["op_name"]
                by_kind[kind if kind in _PRODUCTS else "other"] += event["dur"] / 1e6
                if kind == _PRODUCTS[0]:
                    [inputs], [outputs] = (
                        event["args"][f"{side}_type_shape"][0].values()
                        for side in ("input", "output")
                    )
                    operations += 2 * inputs[-1] * int(np.prod(outputs))
    integer, lstm, _ = (by_kind.pop(key) for key in (_PRODUCTS[0], "LSTM", "other"))
    shares = {"8-bit matrix multiplication": integer, "LSTMs": lstm}
    shares["other matrix multiplication"] = by_kind.total()
    shares["the rest of the network"] = sum(in_network) - sum(shares.values())
    shares["Python: words, decoding, JSON"] = total - sum(shares.values())
    print_table(("part", "share"), ((name, f"{t / total:.0%}") for name, t in shares.items()))
    peak = peak_operations()
    print(f"One thread labels {len(lines) / total:.0f} sentences a second.")
    print(f"The peak is {peak / 1e9:.0f} billion 8-bit operations a second on one core.")
    print(f"8-bit matrix multiplication runs at {operations / integer / peak:.0%} of that.")
    print(f"Over the whole time, it comes to {operations / total / peak:.0%} of it.")


def endless_text(count: int, longest: int) -> Iterator[str]:
    """EWT's sentences, 99 in 100 under `longest` words, each with a new word; and one of 1,000."""
    texts = [text.split() for text in raw_sentences()]
    short, generator = [words for words in texts if len(words) < longest], random.Random(0)
    for number in range(count):
        if number == 1000:
            yield " ".join(["they said that she sold the bike and left so"] * 100) + "\n\n"
        yield " ".join([*generator.choice(short if number % 100 else texts), str(number)]) + "\n\n"


def memory(count: int, longest: int, model: str) -> None:
    path, marks = RUNS / "memory-input.txt", {}
    with open(path, "w", encoding="utf-8") as stream:
        stream.writelines(endless_text(count, longest))
    start = time.perf_counter()
    command = [*SRL, "label", str(path), "--model", model]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        for number, _ in enumerate(process.stdout, 1):
            # A little early, so that the process is still there to be measured.
            if (number + 200) % (count // 10) == 0:
                status = Path(f"/proc/{process.pid}/status").read_text()
                sizes = (re.search(rf"{key}:\s*(\d+)", status) for key in ("VmRSS", "VmHWM"))
                marks[number + 200] = [int(size[1]) // 1024 for size in sizes]
                print(
                    number + 200,
                    marks[number + 200],
                    f"{time.perf_counter() - start:.0f} s",
                    flush=True,
                )
    print_table(("sentences", "resident MB", "peak MB"), ([n, *mb] for n, mb in marks.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=("profile", "memory"))
    parser.add_argument("--sentences", type=int, default=1_000_000)
    parser.add_argument("--longest", type=int, default=1000, help="in words, to finish sooner")
    parser.add_argument("--model", default=pretrained.resolve("en"), help="for memory")
    options = parser.parse_args()
    if options.part == "profile":
        profile()
    else:
        memory(options.sentences, options.longest, options.model)


if __name__ == "__main__":
    main()
