"""English inflection, from a written form back to every lemma that it can have."""

import re

# A verb, and then its forms that no spelling rule gives.
_IRREGULAR_VERBS = """
abide abode; arise arose arisen; awake awoke awoken; bear bore borne born; beat beaten;
be am are is was were been being 'm 're 's ai; become became; befall befell befallen;
beget begot begotten; begin began begun; behold beheld; bend bent; beseech besought;
bid bade bidden; bind bound; bite bit bitten; bleed bled; blow blew blown; break broke broken;
breed bred; bring brought; build built; burn burnt; buy bought; catch caught; choose chose chosen;
cleave cleft clove cloven; cling clung; clothe clad; come came; creep crept; deal dealt;
die dying died dies; dig dug; dive dove; do did does done doing; draw drew drawn; dream dreamt;
drink drank drunk; drive drove driven; dwell dwelt; eat ate eaten; fall fell fallen; feed fed;
feel felt; fight fought; find found; flee fled; fling flung; fly flew flown;
forbid forbade forbidden; forget forgot forgotten; forgive forgave forgiven;
forsake forsook forsaken; freeze froze frozen; get got gotten; give gave given;
go went gone goes going gon; grind ground; grow grew grown; hang hung; have had has 've 'd 's;
hear heard; heave hove; hew hewn; hide hid hidden; hold held; keep kept; kneel knelt;
know knew known; lay laid; lead led; lean leant; leap leapt; learn learnt; leave left; lend lent;
lie lay lain lying lied lies; light lit; lose lost; make made; mean meant; meet met; mow mown;
pay paid; plead pled; prove proven; rend rent; ride rode ridden; ring rang rung; rise rose risen;
run ran; saw sawn; say said; see saw seen; seek sought; sell sold; send sent; sew sewn;
shake shook shaken; shave shaven; shear shorn; shine shone; shoe shod; shoot shot; show shown;
shrink shrank shrunk; sing sang sung; sink sank sunk; sit sat; slay slew slain; sleep slept;
slide slid; sling slung; slink slunk; smell smelt; smite smote smitten; sneak snuck; sow sown;
speak spoke spoken; speed sped; spell spelt; spend spent; spill spilt; spin spun; spit spat;
spoil spoilt; spring sprang sprung; stand stood; steal stole stolen; stick stuck; sting stung;
stink stank stunk; strew strewn; stride strode stridden; strike struck stricken; string strung;
strive strove striven; swear swore sworn; sweep swept; swell swollen; swim swam swum; swing swung;
take took taken; teach taught; tear tore torn; tell told; think thought; throw threw thrown;
tie tying tied ties; tread trod trodden; vie vying vied vies; wake woke woken; want wan;
wear wore worn; weave wove woven; weep wept; win won; wind wound; wring wrung; write wrote written
"""
_PLURAL_ONLY = ("congratulations", "earnings", "means", "news", "proceeds", "regards", "thanks")
# Nouns that end like a verb's third person, and have another lemma than that verb.
NOUN_LEMMAS = {"lives": "life", "halves": "half", **{noun: noun for noun in _PLURAL_ONLY}}
_ENDINGS = (("ied", "y"), ("ies", "y"), ("ing", ""), ("ed", ""), ("es", ""), ("s", ""))
# Regular verbs that end so before -ed or -ing have a silent e: -ize, -ate, -ive, -uce, -gle.
_BEFORE_SILENT_E = ("iz", "yz", "is", "at", "ut", "v", "c", "u", "dg", "bl", "dl", "gl", "pl", "tl")
# "hop" doubles its last letter, so "hoped" can only be from "hope".
_ONE_SHORT_SYLLABLE = re.compile("[^aeiou]*[aeiou][^aeiouwxy]")


def _lemmas_by_form() -> dict[str, list[str]]:
    lemmas: dict[str, list[str]] = {}
    for entry in _IRREGULAR_VERBS.split(";"):
        lemma, *forms = entry.split()
        for form in forms:
            lemmas.setdefault(form, []).append(lemma)
    return lemmas


IRREGULAR_FORMS = _lemmas_by_form()


def stems(word: str) -> list[str]:
    """What a lower-case word may be an inflection of, likeliest first. Not all need be words."""
    if word in IRREGULAR_FORMS:
        return IRREGULAR_FORMS[word]
    if word.endswith(("ss", "us", "is")):
        return []
    for ending, restored in _ENDINGS:
        stem = word.removesuffix(ending) + restored
        if word.endswith(ending) and len(stem) >= 3:
            return [stem] if restored or ending == "s" else _spellings(stem, ending)
    return []


def _spellings(stem: str, ending: str) -> list[str]:
    """Before -es, -ed or -ing, a verb may have doubled its last letter or lost a silent e."""
    if stem[-1] == stem[-2]:
        return [stem, stem[:-1]] if stem[-1] in "flsz" else [stem[:-1], stem]
    is_plain_s = ending == "es" and not stem.endswith(("s", "x", "z", "o", "ch", "sh"))
    if is_plain_s or _ONE_SHORT_SYLLABLE.fullmatch(stem):
        return [stem + "e"]
    return [stem + "e", stem] if stem.endswith(_BEFORE_SILENT_E) else [stem, stem + "e"]
