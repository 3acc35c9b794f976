"""Word pieces, from the tokenizer that a joint model keeps in its vocabulary."""

from typing import Any, Optional

from allennlp.data import Token, TokenIndexer, Vocabulary

from srl_plugin.joint.characters import spelling
from srl_plugin.joint.word_pieces import WordPieces
from srl_plugin.plugin.dataset_readers import vocabulary


@TokenIndexer.register("word_pieces")
class WordPieceIndexer(TokenIndexer):
    """It names no tokenizer itself, so an archive's reader needs no network."""

    def __init__(self) -> None:
        super().__init__()
        self._pieces: Optional[WordPieces] = None
        self._reads_characters = False

    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        """The encoder brings its own vocabulary."""

    def tokens_to_indices(self, tokens: list[Token], vocab: Vocabulary) -> dict[str, Any]:
        if self._pieces is None:
            blueprint = vocabulary.blueprint(vocab)
            self._pieces = blueprint.word_pieces()
            self._reads_characters = blueprint.characters
        words = [token.text for token in tokens]
        return self._pieces.split(spelling(words) if self._reads_characters else words)._asdict()

    def get_empty_token_list(self) -> dict[str, Any]:
        return {"ids": [], "sizes": []}

    def __getstate__(self) -> dict[str, Any]:
        # Loader workers send instances, and with them this indexer, between processes.
        return {**self.__dict__, "_pieces": None}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, WordPieceIndexer)
