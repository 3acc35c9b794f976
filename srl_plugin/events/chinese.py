"""The Chinese words that an event's row depends on."""

import re

COPULA = "是"
# What a passive puts before its agent.
AGENT_MARKERS = ("被", "由")
# These say "not have" in one word.
NEGATIVE_VERBS = dict.fromkeys(("没有", "沒有", "没", "沒"), "有")
# The opening of a participant, and the whole of a modal or an adverbial, that negates.
NEGATIVE = re.compile(r"[没沒]有?(?!收)|[无無]人\Z")
NEGATIVE_MODIFIER = re.compile(
    r"[从從绝絕毫并並尚永]?[来來]?(?:[不未]|[没沒]有?)[再曾能会會可必用应應得准许許敢太]?[以该該]?"
    r"|[无無][法需须須]"
)
# Two negations, "not only", and the "or not" of a question, as in 来不来.
AFFIRMATION = re.compile(r"不得不|不能不|不由得|不禁|不但|不[仅僅]|(.)[不没沒]\1|[是能可]否")
