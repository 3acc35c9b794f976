"""The field that carries a whole `Sentence` to the model."""

from dataclasses import dataclass
from typing import Any

from allennlp.data.fields import MetadataField

from srl_plugin.annotation.sentence import Sentence
from srl_plugin.formats import srl_jsonl
from srl_plugin.plugin.dataset_readers import vocabulary


@dataclass(frozen=True)
class Example:
    sentence: Sentence
    # If so, as from a reader with `held_out`, it adds nothing to the labels and their counts.
    is_held_out: bool = False

    def to_json(self) -> dict[str, Any]:
        """For `allennlp evaluate --predictions-output-file`."""
        return srl_jsonl.to_json(self.sentence)


class ExampleField(MetadataField):
    __slots__ = ()

    def __len__(self) -> int:
        """AllenNLP's `bucket` sampler asks every field for its length."""
        return len(self.metadata.sentence.words)

    def count_vocab_items(self, counter: dict[str, dict[str, int]]) -> None:
        if not self.metadata.is_held_out:
            for namespace, item in vocabulary.items_of(self.metadata.sentence):
                counter[namespace][item] += 1

    def human_readable_repr(self) -> dict[str, Any]:
        return self.metadata.to_json()
