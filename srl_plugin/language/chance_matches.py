"""Whether a short Chinese name is in a text only by chance, as 海天 is in 上海天气.

Chinese has no spaces to say so. jieba's word counts score the text around the match twice, with the
name as a word and without it, and the likelier reading wins.
"""

import math
import re
from collections.abc import Sequence

from srl_plugin.annotation.text import HAN
from srl_plugin.language import private_jieba

# A longer name seldom occurs by chance.
_SHORT_NAME = re.compile(f"[{HAN}]{{1,3}}")
# In tokens, on each side.
_CONTEXT = 4
# A name counts as at least this frequent, among the 60 million words that jieba counted.
_NAME_COUNT = 1000


def is_by_chance(tokens: Sequence[str], start: int, end: int) -> bool:
    """Whether the name `tokens[start:end]` would cut words that are likelier than it is."""
    name = "".join(tokens[start:end])
    if not _SHORT_NAME.fullmatch(name):
        return False
    before = "".join(tokens[max(start - _CONTEXT, 0) : start])
    after = "".join(tokens[end : end + _CONTEXT])
    jieba = private_jieba.shared_tokenizer()
    # The dictionary has compounds such as 华为公司, which do begin with the name.
    if len(after) > 1 and jieba.FREQ.get(after[:2]) and jieba.FREQ.get(name + after[:2]):
        after = ""
    as_a_word = max(_log_probability(name), math.log(_NAME_COUNT / jieba.total))
    with_name = _log_probability(before) + as_a_word + _log_probability(after)
    without_name = _log_probability(before + name + after)
    return without_name > with_name and not math.isclose(without_name, with_name)


def _log_probability(text: str) -> float:
    """That of the text's likeliest division into words."""
    jieba = private_jieba.shared_tokenizer()
    best_from: dict[int, tuple[float, int]] = {}
    jieba.calc(text, jieba.get_DAG(text), best_from)
    return best_from[0][0]
