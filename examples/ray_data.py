"""Label a corpus on a Ray cluster: python examples/ray_data.py IN OUT

IN is a file or folder of JSON lines that each have a "text", and OUT is a folder.
"""

import json
import sys

import ray

import srl_plugin


class Label:
    def __init__(self, labeller: "srl_plugin.loading.Labeller") -> None:
        self._labeller = labeller

    def __call__(self, batch: dict) -> dict:
        results = self._labeller.pipe(batch["text"])
        return {**batch, "srl": [json.dumps(result.to_json()) for result in results]}


if __name__ == "__main__":
    source, output = sys.argv[1:]
    ray.data.read_json(source).map_batches(
        Label,
        # Ray pickles the labeller for each worker, and gives each one core.
        fn_constructor_args=(srl_plugin.load(threads=1),),
        compute=ray.data.ActorPoolStrategy(min_size=1),
        num_cpus=1,
        batch_size=512,
    ).write_json(output)
