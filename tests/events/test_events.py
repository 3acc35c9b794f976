import pandas
import pytest

import srl_plugin
from srl_plugin import Argument, Predicate, Sentence
from srl_plugin.events import COLUMNS, events_of
from tests.support import predicate


def events(text, *clauses):
    """A clause is "word[/pos] ROLE=words ...", with _ between words and * before the head."""
    words = text.split()

    def argument(notation):
        role, _, spelling = notation.partition("=")
        own = spelling.replace("*", "").split("_")
        start = next(at for at in range(len(words)) if words[at : at + len(own)] == own)
        head = start + spelling[: max(spelling.find("*"), 0)].count("_")
        return Argument(role, start, start + len(own), heads=(head,))

    predicates = []
    for clause in clauses:
        name, *roles = clause.split()
        word, _, pos = name.partition("/")
        arguments = tuple(map(argument, roles))
        predicates.append(Predicate(words.index(word), arguments, pos=pos or "verb"))
    return events_of(Sentence(tuple(words), tuple(predicates)))


def column(name, *arguments):
    return [event[name] for event in events(*arguments)]


def test_an_event_has_the_documented_columns():
    [sold] = srl_plugin.load()("Hello. The old engineer won't sell it in Rome today.").events()
    assert tuple(sold) == COLUMNS and 0.5 < sold.pop("score") <= 1
    assert COLUMNS[-11:-7] == ("score", "status", "source", "frame")
    earlier = {name: sold[name] for name in COLUMNS[:-11]}
    assert {name: value for name, value in earlier.items() if value is not None} == {
        "sentence": "The old engineer won't sell it in Rome today.",
        "predicate": "sell",
        "lemma": "sell",
        "pos": "verb",
        "sense": "sell.01",
        "char_start": 30,
        "char_end": 34,
        "arg0": "The old engineer",
        "arg0_head": "engineer",
        "arg0_meaning": "seller",
        "arg1": "it",
        "arg1_head": "it",
        "arg1_meaning": "thing sold",
        "negated": True,
        "modal": "will",
        "time": "today",
        "place": "in Rome",
    }


def test_pieces_are_joined_and_a_pronoun_gives_way():
    said = "said ARG1=Prices ARG0=she C-ARG1=will_rise"
    assert column("arg1", "Prices , she said , will rise", said) == ["Prices will rise"]
    assert column("arg0", "the man who left", "left A0=the_*man R-A0=who") == ["the man"]


def test_the_by_of_a_passive_is_no_part_of_the_agent():
    [event] = events("It was sold by the bank", "sold ARG1=It ARG0=by_the_*bank")
    assert (event["arg0"], event["arg0_head"]) == ("the bank", "bank")


@pytest.mark.parametrize(
    ("text", "clause", "expected"),
    [
        ("She never paid", "paid ARG0=She ARGM-TMP=never", True),
        ("She no longer pays", "pays ARG0=She ARGM-TMP=no_longer", True),
        ("Nobody paid", "paid ARG0=Nobody", True),
        ("No tenant paid", "paid ARG0=No_tenant", True),
        ("Nothing was paid", "paid ARG1=Nothing", True),
        ("They found no asbestos", "found ARG0=They ARG1=no_asbestos", True),
        ("They held neither driver", "held ARG0=They ARG1=neither_driver", True),
        ("No one was hurt , police said", "said ARG1=No_one_was_hurt ARG0=police", False),
        ("He almost missed it", "missed ARG0=He ARGM-ADV=almost", False),
        ("员工 不得 泄露", "泄露 ARG0=员工 ARGM-MOD=不得", True),
        ("没有 乘客 受伤", "受伤 ARG0=没有_乘客", True),
        ("他 不断 来", "来 ARG0=他 ARGM-ADV=不断", False),
        ("She not only paid", "paid ARG0=She ARGM-NEG=not", False),
        ("No fewer than ten paid", "paid ARG0=No_fewer_than_ten", False),
        ("Nobody who paid", "paid ARG0=Nobody R-ARG0=who", False),
        ("No. 5 won", "won ARG0=No._5", False),
        ("Nothing but luck paid", "paid ARG0=Nothing_but_luck", False),
        ("No-one paid", "paid ARG0=No-one", True),
        ("He paid no more than twice", "paid ARGM-TMP=no_more_than_twice", False),
        ("She did not quite sauté", "sauté ARGM-NEG=not", True),
        ("无人机 撞上 大楼", "撞上 ARG0=无人机", False),
        ("Nora paid", "paid ARG0=Nora", False),
        ("他 没 来", "来 ARG0=他 ARGM-NEG=没", True),
        ("他 从未 来", "来 ARG0=他 ARGM-ADV=从未", True),
        ("他 無法 來", "來 ARG0=他 ARGM-MOD=無法", True),
        ("没有 人 来", "来 ARG0=没有_人", True),
        ("他 不得不 来", "来 ARG0=他 ARGM-MOD=不得不", False),
        ("他 来 不 来", "来 ARG0=他 ARGM-NEG=不", False),
        ("他 没有 钱", "没有 ARG0=他 ARG1=钱", True),
    ],
)
def test_negation(text, clause, expected):
    assert column("negated", text, clause) == [expected]


@pytest.mark.parametrize(("typed", "lemma"), [("’ll", "will"), ("ca", "can"), ("Must", "must")])
def test_a_modal_is_a_lemma(typed, lemma):
    assert column("modal", f"we {typed} pay", f"pay ARGM-MOD={typed}") == [lemma]


def test_the_governor_is_the_predicate_whose_argument_holds_this_one():
    clauses = "said ARG1=he_*failed_to_pay", "failed ARG1=he ARG2=to_*pay", "pay ARG0=he"
    assert column("governor", "Ana said he failed to pay", *clauses) == [None, "say", "fail"]


def test_a_verb_in_a_relative_clause_has_no_governor():
    clauses = "saw ARG1=the_*man_she_met", "met ARG1=the_*man ARG0=she"
    assert column("governor", "I saw the man she met", *clauses) == [None, None]
    clauses = "喜欢 ARG1=他_说话_的_*方式", "说话 ARG0=他"
    assert column("governor", "我 喜欢 他 说话 的 方式", *clauses) == [None, None]


def test_a_shared_relative_pronoun_does_not_hide_a_governor():
    clauses = "denied R-ARG0=who ARG1=paying", "paying R-ARG0=who"
    assert column("governor", "Ana , who denied paying", *clauses) == [None, "deny"]


def test_a_light_verb_and_its_noun_are_one_event():
    failed, decision = events(
        "We failed to make a decision today",
        "failed ARG2=to_*make_a_decision_today",
        "make ARGM-PRR=decision ARGM-TMP=today",
        "decision/noun ARG0=We ARGM-LVB=make",
    )
    expected = {"lemma": "decision", "arg0": "We", "time": "today", "governor": "fail"}
    assert {name: decision[name] for name in expected} == expected


def test_an_adjective_has_its_copulas_negation():
    clauses = "be ARG1=He ARGM-MOD=wo ARGM-NEG=n't ARG2=happy", "happy/adjective ARG1=He"
    happy = events("He wo n't be happy", *clauses)[1]
    assert (happy["negated"], happy["modal"]) == (True, "will")


def test_a_reported_clause_does_not_negate_the_report():
    clauses = "said ARG0=Police ARG1=nobody_*came", "came ARG1=nobody"
    assert column("negated", "Police said nobody came", *clauses) == [False, True]


def test_a_models_negation_outweighs_the_roles():
    verb = predicate(2, ("ARGM-NEG", 1, 2), negated=False, status="question")
    [event] = events_of(Sentence(("Why", "not", "go"), (verb,)))
    assert (event["negated"], event["status"]) == (False, "question")


def test_no_argument_is_missing_from_the_row():
    [event] = events(
        "However it fell sharply by 2% from 5% to 3%",
        "fell ARGM-DIS=However ARG1=it ARGM-EXT=sharply ARG2=by_*2% ARG3=from_*5% ARG4=to_*3%",
    )
    assert (event["arg3"], event["arg4"], event["arg4_head"]) == ("from 5%", "to 3%", "3%")
    assert event["other"] == "discourse marker: However; extent: sharply"


def test_a_stranded_preposition_is_in_no_cell():
    assert column("arg1", "Keys were looked for", "looked ARG1=Keys C-ARG1=for") == ["Keys"]
    assert column("arg2", "the man who I spoke to", "spoke R-ARG2=who ARG2=to") == ["who"]
    assert column("arg2", "It is over", "is ARG1=It ARG2=over") == ["over"]


def test_a_lemma_and_a_governor_have_their_particle():
    gave = predicate(1, ("ARG1", 3, 4), pieces=((1, 3),), lemma="give")
    rows = events_of(Sentence(("He", "gave", "UP", "smoking"), (gave, predicate(3, lemma="smoke"))))
    assert [(row["lemma"], row["governor"]) for row in rows] == [
        ("give up", None),
        ("smoke", "give up"),
    ]


def test_a_bare_noun_and_have_to_are_no_events():
    words = ("She", "has", "to", "pay", "the", "price")
    pay = predicate(3, ("ARG0", 0, 1), ("ARG1", 4, 6))
    predicates = (predicate(1, sense="have.02"), pay, predicate(5, pos="noun"))
    assert [event["lemma"] for event in events_of(Sentence(words, predicates))] == ["pay"]


@pytest.mark.parametrize(
    ("of_verb", "of_noun", "expected"),
    [
        (("future", False), ("mentioned", False), ("future", False)),
        (("happened", False), ("did_not_happen", True), ("did_not_happen", True)),
    ],
)
def test_a_light_verbs_row_has_the_status_of_the_whole(of_verb, of_noun, expected):
    verb = predicate(1, ("ARGM-PRR", 3, 4), status=of_verb[0], negated=of_verb[1], source="Bo")
    noun = predicate(3, ("ARG0", 0, 1), pos="noun", status=of_noun[0], negated=of_noun[1])
    [event] = events_of(Sentence(("We", "make", "a", "choice"), (verb, noun)))
    assert (event["status"], event["negated"], event["source"]) == (*expected, "Bo")


@pytest.mark.parametrize(
    "text",
    [
        "The <b>firm</b> sued Marsh &amp; Daughters.",
        "**The firm** sued [Marsh & Daughters](https://example.org).",
        "The \ufb01rm sued Marsh & Daugh-\nters.",
        "**It is over. The firm** sued Marsh &\nDaughters.",
    ],
)
def test_every_cell_but_the_sentence_is_clean(text):
    event = srl_plugin.load()(text).events()[-1]
    assert (event["arg0"], event["arg0_head"]) == ("The firm", "firm")
    assert event["arg1"] == "Marsh & Daughters" and event["sentence"] in text


BOUGHT = ("Ana", "bought", "a", "bike", "for", "ten", "today")


def frames(*core_numbers):
    spans = [("Buyer", 0, 1), ("Goods", 2, 4), ("Money", 4, 6), ("Time", 6, 7)]
    elements = (Argument(*span, core_number=n) for span, n in zip(spans, core_numbers, strict=True))
    bought = Predicate(1, tuple(elements), sense="Commerce_buy", lexical_unit="buy.v")
    bike = predicate(3, ("Vehicle", 3, 4), sense="Vehicle", lexical_unit="bike.n")
    return Sentence(BOUGHT, (bought, bike))


def test_a_frames_core_elements_fill_the_numbered_columns():
    [event] = events_of(frames(1, 0, None, None))
    expected = {"arg0": "a bike", "arg0_meaning": "Goods", "arg1": "Ana", "arg2": None}
    expected |= {"time": "today", "other": "Money: for ten", "frame": "Commerce_buy"}
    assert {name: event[name] for name in expected} == expected


def test_among_frames_only_a_verb_governs():
    today = predicate(6, ("Event", 0, 6), sense="Calendric_unit", lexical_unit="today.n")
    sentence = frames(0, 1, None, None)
    rows = events_of(sentence.with_predicates([*sentence.predicates, today]))
    assert [(row["lemma"], row["governor"]) for row in rows] == [("buy", None), ("today", "buy")]


def test_a_corpus_of_frames_fills_them_in_sentence_order():
    [event] = events_of(frames(None, None, None, None))
    cells = [event[name] for name in ("arg0", "arg1", "arg2", "arg2_meaning", "time")]
    assert cells == ["Ana", "a bike", "for ten", "Money", "today"]


def test_auxiliaries_are_no_events():
    result = srl_plugin.load(auxiliaries=True)("She has been walking.")
    assert len(result.verbs) == 3 and [event["lemma"] for event in result.events()] == ["walk"]


def test_pipe_takes_a_pandas_column_with_empty_cells():
    table = pandas.DataFrame({"text": ["Dogs bark.", None, "Cats purr."]}, index=[7, 3, 5])
    label = srl_plugin.load()
    lemmas = [[event["lemma"] for event in own.events()] for own in label.pipe(table["text"])]
    assert lemmas == [["bark"], [], ["purr"]]
    with pytest.raises(TypeError, match="one column"):
        list(label.pipe(table))
