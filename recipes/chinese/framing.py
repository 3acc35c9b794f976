"""The Chinese model's tables of frames and elements, and the sentences that teach it to choose."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from recipes.chinese.script import folded_text, spellings
from recipes.common.frame_table import FrameTable
from srl_plugin import Sentence
from srl_plugin.formats import lexicon
from srl_plugin.joint.blueprint import RoleElement
from srl_plugin.joint.frame_links import NO_FRAME
from srl_plugin.senses.word_classes import VERB

LEXICON = Path(__file__).with_name("labels") / "frames.tsv"
# What a word's usual frame counts for, beside its labelled occurrences. Any other counts once.
_USUAL_COUNT = 4


def examples(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """Sentences whose predicates have only frames, marked so that their roles are the teacher's."""
    for sentence in sentences:
        predicates = []
        for predicate in sentence.predicates:
            lemma = folded_text("".join(sentence.words[index] for index in predicate.word_indices))
            predicates.append(predicate.changed(lemma=lemma, pos=VERB, score=0.99))
        yield sentence.with_predicates(predicates)


def tables(labelled: Iterable[Sentence], framenet: Path) -> dict[str, Any]:
    """The fields of `Labels`, with each word in both scripts. `labelled` is from `examples`."""
    table, frames_of_framenet = FrameTable(LEXICON), lexicon.read(str(framenet / "lexicon"))
    counts = Counter((verb.lemma, verb.frame) for found in labelled for verb in found.predicates)
    frame_counts = [
        (spelling, frame, counts[word, frame] + (_USUAL_COUNT if frame == frames[0] else 1))
        for word, frames in table.frames.items()
        if word and frames != [NO_FRAME]
        for spelling in spellings(word)
        for frame in frames
    ]
    links = _with_defaults(table.role_elements([], frames_of_framenet, lexicon.Lexicon()))
    role_elements = [(spelling, *link) for word, *link in links for spelling in spellings(word)]
    return {"frame_counts": frame_counts, "role_elements": role_elements}


def _with_defaults(entries: list[RoleElement]) -> Iterator[RoleElement]:
    """Each role's commonest element in a frame is for any word, and only the others name theirs."""
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for _, frame, role, element in entries:
        counts[frame, role][element] += 1
    defaults = {key: elements.most_common(1)[0][0] for key, elements in counts.items()}
    yield from (("", frame, role, element) for (frame, role), element in defaults.items())
    yield from (entry for entry in entries if entry[3] != defaults[entry[1:3]])
