import random

import pytest
import spacy

from recipes.splitter.token_rules import english_token_rules
from srl_plugin.language import learned
from srl_plugin.language.english_tokens import tokens_of

RULES = learned.table("english_token_rules")
PIECES = [
    *"""a I US km Lee don't can 's ’s 3 10 2.5 é 中 ° … -- ... e.g. http://a.org/b-c www.a-b.com
    a@b.org""".split(),
    *".,:;!?()[]<>'\"“”’-–—_/\\*+=^$%&#@|~8oODx",
    *[" "] * 12,
    *("\n", "  ", "\xa0"),
]


@pytest.fixture(scope="module")
def spacy_tokens():
    if RULES["source"].rpartition(".")[0] != f"spaCy {spacy.__version__}".rpartition(".")[0]:
        pytest.skip(f"the table has the rules of {RULES['source']}")
    tokenizer = spacy.blank("en").tokenizer
    return lambda text: [token.text for token in tokenizer(text) if not token.is_space]


def test_the_table_has_spacys_rules(spacy_tokens):
    assert english_token_rules().items() <= RULES.items()


def test_each_exception_is_split_as_spacy_does(spacy_tokens):
    for exception in RULES["exceptions"]:
        text = f'{exception} ("{exception}"), a-{exception}/b'
        assert tokens_of(text) == spacy_tokens(text)


def test_random_text_is_split_as_spacy_does(spacy_tokens):
    rng = random.Random(0)
    pieces = PIECES * 3 + list(map("".join, RULES["split exceptions"]))
    for _ in range(5000):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 8)))
        assert tokens_of(text) == spacy_tokens(text), text
