"""Label a corpus on a Ray cluster: python examples/ray_data.py IN OUT

IN is a file or folder of JSON lines that each have a "text", and OUT is a new folder.
Lines travel as text, since Ray's own JSON reader and writer alter dates and large numbers.
It joins the cluster that RAY_ADDRESS names. Without one it runs here, and sends nothing.
"""

import json
import os
import sys
from pathlib import Path
from unittest import mock

# Ray reads these as it is imported.
os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
if not os.environ.get("RAY_ADDRESS"):
    # On any system, this keeps Ray on loopback. It would open a socket to a public DNS server.
    os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"

import ray
from ray.data.datasource import BlockBasedFileDatasink

import srl_plugin


def lines_of(file: dict) -> list[dict]:
    lines = file["bytes"].decode("utf-8-sig").split("\n")
    return [{"line": line} for line in lines if line.strip()]


class Label:
    def __init__(self, labeller: "srl_plugin.loading.StreamingLabeller") -> None:
        self._labeller = labeller

    def __call__(self, batch: dict) -> dict:
        rows = [json.loads(line) for line in batch["line"]]
        results = self._labeller.pipe(row.get("text") for row in rows)
        for row, result in zip(rows, results, strict=True):
            row["srl"] = json.dumps(result.to_json())
        return {"line": [json.dumps(row) for row in rows]}


class Lines(BlockBasedFileDatasink):
    def write_block_to_file(self, block, file) -> None:
        for line in block.to_arrow()["line"].to_pylist():
            file.write(line.encode() + b"\n")


def start_ray() -> None:
    if os.environ.get("RAY_ADDRESS"):
        ray.init()
        return
    # With no dashboard and no usage reports, Ray still starts their server, which queries clouds'
    # metadata addresses. No option turns it off. Finding a TPU would query them too.
    with mock.patch("ray._private.node.Node.start_api_server"):
        ray.init("local", include_dashboard=False, resources={"TPU": 0})


def main(source: str, output: str) -> None:
    # Ray would add its files to those of an earlier run.
    if Path(output).exists() and any(Path(output).iterdir()):
        sys.exit(f"{output} is not empty; name a new folder")
    start_ray()
    ray.data.read_binary_files(source).flat_map(lines_of).map_batches(
        Label,
        # Ray pickles the labeller for each worker, and gives each one core.
        fn_constructor_args=(srl_plugin.load(threads=1),),
        compute=ray.data.ActorPoolStrategy(min_size=1),
        num_cpus=1,
        batch_size=512,
    ).write_datasink(Lines(output, file_format="json"))


if __name__ == "__main__":
    main(*sys.argv[1:])
