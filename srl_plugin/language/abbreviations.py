"""English abbreviations that are certain. The learned splitter judges all others."""

# These come before a name.
TITLES = frozenset(
    "adm amb assoc asst atty brig capt cdr cllr cmdr col comdr const cpl det dr drs fr ft gen gov "
    "hon insp lieut lt maj messrs mlle mme mr mrs ms msgr mt mx pfc pres prof pvt rep rev revd rt "
    "sec sen sgt spc st ste supt".split()
)
# These are also words, and are abbreviations only before a number.
BEFORE_NUMBERS = frozenset(
    "app art arts chap ex fig figs ill mar max min no op par para pat pop ref refs sat sec sect "
    "sun tab wed".split()
)
# These never end a sentence.
LINKING = frozenset("cf e.g i.e v viz vs".split())
OTHERS = frozenset(
    "al approx apr apt assn aug ave avg blvd bros ca ch cir cl co corp ct dec dept dist div doc "
    "ed eds eg eq eqn eqs esp est etc excl ext feb fl fri gal govt hr hrs ibid ie inc incl inst "
    "intl jan jr jul jun kg km lb lbs ltd mg mi mins misc ml mm mon natl nos nov oct oz pg ph.d "
    "pp pt qt rd reg resp sch sep sept sq sr stat subsec supp suppl tbsp tel thurs tsp tues univ "
    "vol vols yr yrs".split()
)
# These close a phrase, so they are often the last word of a sentence.
CLOSING = frozenset(
    "a.m p.m a.d b.c ave blvd co corp etc hrs inc kg km lb lbs ltd mg mins ml mm oz rd yrs".split()
)
# After "5 p.m.", these have a capital and still belong to the time.
OF_A_TIME = frozenset(
    "monday tuesday wednesday thursday friday saturday sunday mondays tuesdays wednesdays "
    "thursdays fridays saturdays sundays mon tue tues wed thu thur thurs fri sat sun january "
    "february march april may june july august september october november december jan feb mar apr "
    "jun jul aug sep sept oct nov dec christmas easter eastern central mountain pacific atlantic "
    "greenwich utc".split()
)
# A letter after one of these is no initial: "plan B", "World War I".
LETTERED = frozenset(
    "annex appendix block building category class exhibit figure gate grade group hepatitis model "
    "option part phase plan platform room schedule section series table team terminal type unit "
    "vitamin war ward zone".split()
)
KINDS = ("title", "linking", "numbering", "abbreviation", "letter", "letters")


def kind_of(letters: str) -> str | None:
    """The kind of abbreviation that a word before a full stop is, if it may be one."""
    lower = letters.lower()
    if lower in TITLES and letters[0].isupper():
        return "title"
    if letters in LINKING or (lower in LINKING and len(lower) > 1):
        return "linking"
    if lower in BEFORE_NUMBERS:
        return "numbering"
    if lower in OTHERS:
        return "abbreviation"
    if len(letters) == 1 and letters.isalpha():
        return "letter"
    parts = letters.split(".")
    if len(parts) > 1 and all(len(part) == 1 and part.isalpha() for part in parts):
        return "letters"
    return None
