"""The English words that an event's row depends on."""

import re

COPULA = "be"
# What a passive puts before its agent.
AGENT_MARKERS = ("by",)
# The senses of "have to", "going to" and "used to", which say when or whether, and not what.
SEMI_AUXILIARY_SENSES = frozenset({"have.02", "go.04", "use.03"})
# These have a preposition's tag, and can be a whole argument.
NOT_PREPOSITIONS = ("that", "so")
MODAL_LEMMAS = {
    **dict.fromkeys(("'ll", "ll", "wo"), "will"),
    **dict.fromkeys(("'d", "d"), "would"),
    **dict.fromkeys(("going", "gon", "gonna"), "go"),
    **dict.fromkeys(("has", "had", "having", "'ve"), "have"),
    **dict.fromkeys(("needs", "needed"), "need"),
    "ca": "can",
    "sha": "shall",
    "used": "use",
}
# The opening of an argument that negates its predicate. "No. 5" and "no fewer than ten" do not.
NEGATIVE = re.compile(
    r"(?:no|nobody|none|nothing|neither|nor|never)\b"
    r"(?![.-](?!one)| (?:\w+ than|but|except|doubt|matter)\b)",
    re.IGNORECASE,
)
# A negation that affirms.
AFFIRMATION = re.compile(r"not (?:only|just|merely)\b", re.IGNORECASE)
# A negation, and the words that can stand between it and what it negates: "not yet been" sold.
NEGATION_BEFORE = re.compile(
    r"(?:\b(?:not|cannot|never|no longer)|n['’]t)(?! (?:only|merely)\b)"
    r"(?: (?:be|been|being|have|yet|even|ever|\w+ly))*\Z",
    re.IGNORECASE,
)
