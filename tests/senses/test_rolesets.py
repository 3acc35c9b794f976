import numpy as np
import pytest

from srl_plugin import Predicate, Sentence
from srl_plugin.backends.jobs import Job
from srl_plugin.decoding import Constraints
from srl_plugin.formats import lexicon
from srl_plugin.joint.blueprint import Labels
from srl_plugin.joint.propbank import PropBankTask
from srl_plugin.language.table import ENGLISH
from srl_plugin.senses.rolesets import Rolesets
from tests.support import CORPORA

FORMS = [
    ["found", "find.01", 9],
    ["found", "found.01", 1],
    ["gave", "give_up.07", 2],
    ["give", "give.01", 5],
    ["decision", "decide.01", 3],
    ["built", "build.01", 3],
]
KNOWN = lexicon.read(str(CORPORA / "propbank-frames"))
SENSES = [sense for _, sense, _ in FORMS] + list(KNOWN.frames)
ROLESETS = Rolesets(SENSES, FORMS, [[*u, 0] for u in KNOWN.units], ENGLISH)


@pytest.mark.parametrize(
    "word, senses",
    [
        ("found", "find.01 found.01"),
        ("finds", "find.01"),
        ("founded", "found.01"),
        ("Gives", "give.01 give_up.07"),
        ("decisions", "decide.01"),
        ("building", "build.01"),
        ("sales", "sell.01"),
        ("made", "make.01"),
        ("cauterized", "cauterize.01"),
        ("blorfed", "blorf.01"),
        ("snurgling", "snurgle.01"),
        ("glorpped", "glorp.01"),
        ("frobifies", "frobify.01"),
        ("vrooshes", "vroosh.01"),
    ],
)
def test_a_word_can_have_only_its_own_lemmas_senses(word, senses):
    assert {each.sense for each in ROLESETS.candidates(word)} == set(senses.split())


@pytest.mark.parametrize("sense, role", [("sell.01", "ARG0"), ("give.01", "ARG2")])
def test_a_sense_in_the_lexicon_takes_only_its_own_numbered_roles(sense, role):
    task = PropBankTask(Labels(["ARG0", "ARG2"], SENSES, [], FORMS, KNOWN.elements, "en", True))
    rows = [{"B-ARG2": 0.7, "B-ARG0": 0.3}, {"B-V": 1}]
    scores = np.log([[row.get(tag, 1e-9) for tag in task.tag_set.tags] for row in rows])
    job = Job(Sentence(("a", "b")), Predicate(1, sense=sense), 0)
    [labelled] = task.decode([job], [[scores]], Constraints())
    assert [each.role for each in labelled.arguments] == [role]


@pytest.mark.parametrize(
    "word, lemmas",
    [
        ("fell", "fall fell"),
        ("lay", "lie lay"),
        ("wound", "wind wound"),
        ("ground", "grind ground"),
        ("smelt", "smell smelt"),
        ("routed", "rout route"),
        ("hoped", "hope"),
        ("hopped", "hop"),
    ],
)
def test_every_lemma_that_a_form_can_have_is_a_candidate(word, lemmas):
    names = "fall fell lie lay wind wound grind ground smell smelt rout route hop hope"
    rolesets = Rolesets([f"{name}.01" for name in names.split()], [], [], ENGLISH)
    assert {own.sense for own in rolesets.candidates(word)} == {f"{n}.01" for n in lemmas.split()}


@pytest.mark.parametrize(
    "word, sense, needed",
    [
        ("giving", "give_in.09", "in"),
        ("stopped", "stop_to.01", "to"),
        ("giving", "give.01", None),
        ("takeovers", "take_over.12", None),
        ("ongoing", "go_on.15", None),
        ("take-over", "take_over.12", None),
    ],
)
def test_a_particle_is_needed_unless_it_is_what_is_left_of_a_compound(word, sense, needed):
    assert Rolesets([sense], [], [], ENGLISH).needed_word(word, sense) == needed
