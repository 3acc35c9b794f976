"""The files of He et al.'s deep_srl: a line `1 Dogs bark ||| B-A0 B-V` for each predicate."""

from collections.abc import Iterator

from srl_plugin.annotation.roles import VERB
from srl_plugin.annotation.sentence import Predicate, Sentence
from srl_plugin.annotation.text import unescaped
from srl_plugin.errors import SrlError, located
from srl_plugin.formats import blind, tag_rows
from srl_plugin.formats.columns import split_on_blanks
from srl_plugin.storage.files import UTF_8, numbered_lines

_SEPARATOR = "|||"


def read(path: str, encoding: str = UTF_8) -> Iterator[Sentence]:
    return tag_rows.joined(_lines(path, encoding))


def _lines(path: str, encoding: str) -> Iterator[Sentence]:
    for number, line in numbered_lines(path, encoding):
        if line.strip():
            with located(f"{path}:{number}"):
                sentence = _sentence(line, f"{path}:{number}")
            yield sentence


def _sentence(line: str, place: str) -> Sentence:
    left, right = line.rsplit(_SEPARATOR, 1) if _SEPARATOR in line else (line, "")
    cells, tags = unescaped(split_on_blanks(left)), split_on_blanks(right)
    # The files for predicate identification have no index, and tag each predicate V.
    if tags and len(cells) == len(tags) and set(tags) <= {VERB, "O"}:
        targets = tuple(Predicate(index) for index, tag in enumerate(tags) if tag == VERB)
        return blind.marked(Sentence(cells, targets, place=place), num_role_columns=0)
    if len(cells) < 2 or not cells[0].isdecimal() or len(cells[0]) > 9:
        raise SrlError(
            "a line of deep_srl has the predicate's index, the words, ||| and the tags, "
            "as in: 1 Dogs bark ||| B-A0 B-V"
        )
    index, words = int(cells[0]), cells[1:]
    if tags and len(tags) != len(words):
        raise SrlError(f"the line has {len(tags)} tags for {len(words)} words")
    sentence = Sentence(words, (tag_rows.tagged(index, tags),), place=place)
    return blind.marked(sentence, num_role_columns=1 if tags else 0)
