"""Word embeddings that keep every pretrained vector in the archive, for words never trained on."""

import json
import os
from typing import Optional

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.modules import TokenEmbedder
from torch import Tensor, nn

from srl_plugin.formats import vectors as vector_files
from srl_plugin.formats.vectors import Vectors
from srl_plugin.language.pipelines import load_pipeline
from srl_plugin.plugin.dataset_readers.vocabulary import listed

_NAMESPACE = "tokens"
# The sizes of the tables, which a loading archive needs before it sees the weights.
_SIZES = "word_vector_labels"
_UNKNOWN = 1
_SPACY = "spacy:"


@TokenEmbedder.register("word_vectors")
class WordVectors(TokenEmbedder):
    """Embeds words. Only those of training have trained rows, so a large file costs no time.

    pretrained_file: a GloVe or word2vec text file, or "spacy:" and a pipeline's name. If it is
        empty, every vector is trained from scratch.
    mode: "tuned" trains the pretrained vectors, "frozen" does not, and "joined" puts a trained
        vector beside the frozen one.
    embedding_dim: the size of a trained vector that does not start from a pretrained one.
    word_dropout: how often a word loses what was trained for it, and looks like an unseen word.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        pretrained_file: Optional[str] = None,
        mode: str = "tuned",
        embedding_dim: int = 100,
        word_dropout: float = 0.0,
    ) -> None:
        super().__init__()
        if mode not in ("tuned", "frozen", "joined"):
            raise ConfigurationError(f'mode is "tuned", "frozen" or "joined", not {mode!r}')
        vectors = _load(pretrained_file) if pretrained_file else None
        if not listed(vocab, _SIZES):
            shape = vectors.table.shape if vectors else (0, 0)
            vocab.add_token_to_namespace(
                json.dumps([vocab.get_vocab_size(_NAMESPACE), *shape]), _SIZES
            )
            vocab.add_tokens_to_namespace(list(vectors.row_of) if vectors else [], _NAMESPACE)
        num_trained, num_rows, dimension = json.loads(listed(vocab, _SIZES)[0])

        # Row 0 stays zero, for words with no pretrained vector.
        self.pretrained = nn.Parameter(torch.zeros(num_rows + 1, dimension), requires_grad=False)
        row_of = vectors.row_of if vectors else {}
        rows = torch.tensor([row_of.get(word, -1) + 1 for word in listed(vocab, _NAMESPACE)])
        self.rows: Tensor
        self.register_buffer("rows", rows)
        if vectors:
            self.pretrained[1:] = torch.from_numpy(vectors.table)

        # Tuning a vector is the same as training an offset to it that starts from zero.
        self._is_offset = mode == "tuned" and num_rows > 0
        self.trained = None
        if self._is_offset:
            self.trained = nn.Embedding(num_trained, dimension)
            nn.init.normal_(self.trained.weight, std=0.01)
            self.trained.weight.data[rows[:num_trained] > 0] = 0
        elif mode != "frozen" or num_rows == 0:
            self.trained = nn.Embedding(num_trained, embedding_dim)
            nn.init.normal_(self.trained.weight, std=0.1)
        self.word_dropout = nn.Dropout(word_dropout)

    def get_output_dim(self) -> int:
        if self.trained is None or self._is_offset:
            return self.pretrained.shape[1]
        return self.pretrained.shape[1] + self.trained.embedding_dim

    def forward(self, tokens: Tensor) -> Tensor:
        tokens = tokens.masked_fill(tokens >= len(self.rows), _UNKNOWN)
        rows = self.rows[tokens]
        pretrained = self.pretrained[rows]
        if self.trained is None:
            return pretrained
        is_dropped = self.word_dropout(pretrained.new_ones(tokens.shape)) == 0
        is_unseen = is_dropped | (tokens >= self.trained.num_embeddings)
        trained = self.trained(tokens.masked_fill(is_unseen, _UNKNOWN))
        if self._is_offset:
            return pretrained + trained.masked_fill((is_unseen & (rows > 0)).unsqueeze(-1), 0)
        return torch.cat([pretrained, trained], dim=-1)


def _load(source: str) -> Vectors:
    if source.startswith(_SPACY):
        stored = load_pipeline(source.removeprefix(_SPACY)).vocab
        if not stored.vectors.key2row:
            raise ConfigurationError(f"{source} has no word vectors; the _md and _lg pipelines do")
        rows = stored.vectors.key2row.items()
        # A vocabulary file has a word on each line, and no word is white space anyway.
        row_of = {word: row for key, row in rows if (word := stored.strings[key]).split() == [word]}
        vectors = Vectors(row_of, stored.vectors.data)
    else:
        vectors = vector_files.read(os.path.expanduser(source))
    # Indexers lower-case words, and a cased file may know "Paris" only so.
    for word, row in list(vectors.row_of.items()):
        vectors.row_of.setdefault(word.lower(), row)
    return vectors
