"""Who speaks in one sentence, by the sources and the roles that a model gave it."""

from collections import Counter
from collections.abc import Iterator, Sequence

from srl_plugin.annotation.roles import base_role, is_core
from srl_plugin.annotation.sentence import Argument, Predicate, Span
from srl_plugin.events import english
from srl_plugin.events.wording import Wording

# What follows these in a speaker's phrase only describes the speaker.
_ASIDES = (",", "(", "，", "（", "who", "which")


def is_within(wording: Wording, index: int, extent: Span) -> bool:
    """Whether a word lies in an extent of the clean text."""
    return extent[0] <= wording.position_of(index) < extent[1]


def source_of(wording: Wording, predicate: Predicate) -> str | None:
    """The source that the model found. A quotation mark names nobody."""
    if predicate.source_words is None:
        return None
    text = wording.of_words(*predicate.source_words)
    return text if any(map(str.isalnum, text)) else None


def speaker_of(wording: Wording, quoted: Span, others: Sequence[Span]) -> str | None:
    """Whom the model takes to say the quoted words.

    others: the extents of the quotations beside this one, where its speaker cannot be.
    """
    excluded = [quoted, *others]
    votes = Counter(
        source_of(wording, predicate)
        for predicate in wording.sentence.predicates
        if predicate.source_words
        and is_within(wording, predicate.index, quoted)
        and _is_outside(wording, predicate.source_words[0], excluded)
    )
    del votes[None]
    if votes:
        return votes.most_common(1)[0][0]
    for verb, agent in _nearest_first(wording, quoted, excluded):
        middles = ((span.start + span.end) // 2 for span in verb.arguments if _can_be_speech(span))
        if any(is_within(wording, middle, quoted) for middle in middles):
            return _name(wording, agent)
    return None


def nearest_agent(wording: Wording, quoted: Span, others: Sequence[Span] = ()) -> str | None:
    """The agent of the nearest verb outside the quotations, as in: "Go," Ana laughed."""
    verbs = _nearest_first(wording, quoted, [quoted, *others])
    return next((_name(wording, agent) for _, agent in verbs), None)


def tag_speaker(wording: Wording, end: int) -> str | None:
    """The speaker of a clause such as "Ana said", which leaves what was said to another sentence.

    end: where the clause ends in the clean text.
    """
    for verb, agent in _nearest_first(wording, (0, 0), [(end, len(wording.cleaned.text))]):
        objects = (span for span in verb.arguments if base_role(span.role) == "ARG1")
        has_object = any(is_within(wording, span.start, (0, end)) for span in objects)
        return None if has_object else _name(wording, agent)
    return None


def reported_speaker(wording: Wording) -> str | None:
    """The Ana of "Ana said that she left": the first source that is also a verb's agent."""
    predicates = wording.sentence.predicates
    agents = [agent for verb in predicates if not verb.source and (agent := _agent(verb))]
    for predicate in predicates:
        words = predicate.source_words
        if words and any(agent.start <= words[0] < agent.end for agent in agents):
            return source_of(wording, predicate)
    return None


def _is_outside(wording: Wording, index: int, extents: Sequence[Span]) -> bool:
    return not any(is_within(wording, index, extent) for extent in extents)


def _nearest_first(
    wording: Wording, quoted: Span, excluded: Sequence[Span]
) -> Iterator[tuple[Predicate, Argument]]:
    """The verbs that are outside the extents with their agents, by distance from the quotation."""

    def distance(verb: Predicate) -> int:
        position = wording.position_of(verb.index)
        return max(quoted[0] - position, position - quoted[1])

    for verb in sorted(wording.sentence.predicates, key=distance):
        agent = _agent(verb) if verb.pos in ("verb", None) else None
        if agent and all(_is_outside(wording, at, excluded) for at in (verb.index, agent.end - 1)):
            yield verb, agent


def _agent(verb: Predicate) -> Argument | None:
    return next((span for span in verb.arguments if span.role in ("ARG0", "A0")), None)


def _can_be_speech(span: Argument) -> bool:
    role = base_role(span.role)
    return role == "ARGM-DSP" or (is_core(role) and role != "ARG0")


def _name(wording: Wording, agent: Argument) -> str | None:
    words = wording.sentence.words
    start = agent.start
    if words[start].lower() in english.AGENT_MARKERS and start + 1 < agent.end:
        start += 1
    asides = (index for index in range(start + 1, agent.end) if words[index] in _ASIDES)
    return wording.of_words(start, next(asides, agent.end)) or None
