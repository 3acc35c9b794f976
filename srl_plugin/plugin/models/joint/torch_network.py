"""The joint model's network on PyTorch."""

from collections.abc import Iterator, Mapping, Sequence

import torch
from torch import Tensor, nn

from srl_plugin.backends.batching import batches_by_size
from srl_plugin.backends.jobs import Job, map_in_groups
from srl_plugin.decoding.viterbi import Scores
from srl_plugin.joint.network import Head, RoleScores
from srl_plugin.joint.task import Options, Task, stacked
from srl_plugin.joint.word_pieces import Indices
from srl_plugin.plugin.models.joint.role_tagger import PredicateReader
from srl_plugin.plugin.modules.precision import fast_products

# The most words in one pass of the tagger, counting a sentence once for each predicate.
_PASS_WORDS = 8192


class TorchNetwork:
    """Runs a model's heads over one encoded batch: as a `Network`, or as tensors for the loss."""

    def __init__(
        self,
        task: Task,
        words: Tensor,
        finder: nn.Module,
        heads: Mapping[Head, nn.Module],
        tagger: PredicateReader,
        in_bfloat16: bool,
    ) -> None:
        """`words` has the shape (total_words, word_dim)."""
        self._task, self.words = task, words
        self._finder, self._heads, self._tagger = finder, heads, tagger
        self._in_bfloat16 = in_bfloat16
        with fast_products(words.device, in_bfloat16):
            self._for_tagger = tagger.project(words)

    def finder_probabilities(self) -> Scores:
        return _array(self.finder_logits().softmax(dim=1))

    def option_logits(
        self, head: Head, jobs: Sequence[Job], ids: Indices, features: Scores
    ) -> Scores:
        return _array(self._option_outputs(head, jobs, ids, features))

    def role_scores(self, jobs: Sequence[Job]) -> list[RoleScores]:
        def tag(batch: list[Job]) -> Iterator[RoleScores]:
            outputs = [
                _array(logits.float().log_softmax(dim=-1)) for logits in self.role_outputs(batch)
            ]
            for row, job in enumerate(batch):
                yield self._tagger.unpadded([output[row] for output in outputs], job.length)

        return map_in_groups(tag, jobs, self.passes(jobs))

    def passes(self, jobs: Sequence[Job]) -> Iterator[list[int]]:
        """The positions of the jobs that the tagger takes together."""
        return batches_by_size([job.length for job in jobs], _PASS_WORDS, padding=0.3)

    def finder_logits(self) -> Tensor:
        return self._finder(self.words)

    def _option_outputs(
        self, head: Head, jobs: Sequence[Job], ids: Indices, features: Scores
    ) -> Tensor:
        return self._heads[head](self._vectors(jobs), self._tensor(ids), self._tensor(features))

    def padded_logits(self, head: Head, jobs: Sequence[Job], options: Sequence[Options]) -> Tensor:
        """For a loss: the places past a predicate's own options are all but impossible."""
        logits = self._option_outputs(head, jobs, *stacked(options))
        counts = logits.new_tensor([len(choice.names) for choice in options])
        is_padding = torch.arange(logits.shape[1], device=logits.device) >= counts[:, None]
        return logits.masked_fill(is_padding, -1e4)

    def role_outputs(self, jobs: Sequence[Job]) -> tuple[Tensor, ...]:
        """The tagger's logits, padded to the longest sentence."""
        rows, *inputs = map(self._tensor, self._task.tagger_inputs(jobs))
        lengths = rows.new_tensor([job.length for job in jobs])
        mask = torch.arange(rows.shape[1], device=rows.device) < lengths[:, None]
        words = nn.functional.embedding(rows, self._for_tagger)
        with fast_products(rows.device, self._in_bfloat16):
            return self._tagger(words, self._vectors(jobs), *inputs, mask)

    def _vectors(self, jobs: Sequence[Job]) -> Tensor:
        return self.words[self._tensor(self._task.edges(jobs))].mean(dim=1)

    def _tensor(self, array: Scores | Indices) -> Tensor:
        return torch.as_tensor(array, device=self.words.device)


def _array(tensor: Tensor) -> Scores:
    return tensor.detach().cpu().numpy()
