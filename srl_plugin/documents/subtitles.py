"""SubRip and WebVTT -> what is said, in paragraphs that run on from cue to cue.

The text is the file with spaces in place of cues' numbers and times, so an offset holds in both.
Subtitle libraries give no offsets, and the grammar is only the two patterns below.
"""

import re
from collections.abc import Iterator, Sequence

from srl_plugin.annotation.text import HAN
from srl_plugin.documents import markup
from srl_plugin.documents.blocks import Paragraph, Parsed
from srl_plugin.documents.cleaned import Cleaned
from srl_plugin.language import learned
from srl_plugin.language.identifying import is_chinese, is_foreign

# A cue's number or name, and its times.
_CUE_HEADER = (
    r"(?:(?:[ \t]*\d+[ \t]*|(?<=\n\n).+)\n)?[ \t]*(?:\d+:)?\d+:\d+(?:[.,:]\d+)? *--?> *\d+:\d.*"
)
_WEBVTT_BLOCK = r"(?:\AWEBVTT|(?<=\n\n)(?:NOTE|STYLE|REGION))(?!\S).*(?:\n(?!.*-->).+)*"
_NOT_SPOKEN = re.compile(f"^(?:{_WEBVTT_BLOCK}|{_CUE_HEADER})", re.MULTILINE)
_LINE = re.compile(r"\S(?:.*\S)?")
# Subtitles that were converted from SubStation Alpha keep its line break.
_ALPHA_BREAK = re.compile(r"\\N")
# Where a line goes from Chinese to English, or back.
_BETWEEN_SCRIPTS = re.compile(
    rf"(?<=[{HAN}，。！？])\s+(?=[^{HAN}]{{3,300}}\Z)|(?<=[!-~])\s+(?=[{HAN}][^a-z]{{0,100}}\Z)"
)
_WORD = re.compile(r"[^\W\d_]+")
_NEW_SPEAKER = re.compile(r"\s*(?:[-–—](?![-\d])|>>)\s*")
_SOUND = re.compile(r"\s*(?:\[[^\]]*\]|\([^)]*\)|（[^）]*）|♪.*)\s*")
_HAN = re.compile(f"[{HAN}]")
_NOT_LATIN = re.compile(r"[^\W\d_\0-\u024f\u1e00-\u1eff]")
_STOP = re.compile(r"(?:[!?。！？]|(?<!\.)\.)[\"'”’」]?\s*\Z")
_ABBREVIATION = re.compile(r"(?:\b[A-Z]\w{0,4}|\.\w)\.\Z")
_LEADING_DOTS, _TRAILING_DOTS = re.compile(r"\A(?:\.\.\.|…+) ?"), re.compile(r" ?(?:\.\.\.|…+)\Z")
# Chinese subtitles often have no stops, and then only a word like these says that more is to come.
_CHINESE_END = re.compile(
    f"(?<![没沒]有|不[会會能要得再曾是])(?<![不没沒未别別把被给給和与與在从從])(?<=[{HAN}])\\Z"
)
# Automatic captions time each word, and show each line again above the next.
_TIMED_WORD = re.compile(r"<\d\d:\d\d:\d\d\.\d+><c>")
_MOST_LINES = 200
# So many words of each line of the cues tell its language.
_SAMPLE_WORDS = 40


def parse(text: str) -> Parsed:
    headers = list(_NOT_SPOKEN.finditer(text))
    spoken = _NOT_SPOKEN.sub(lambda header: re.sub(".+", _blank, header[0]), text)
    starts = [0, *(header.end() for header in headers)]
    ends = [*(header.start() for header in headers), len(text)]
    cues = [list(_lines(text, start, end)) for start, end in zip(starts, ends, strict=True)]
    if _TIMED_WORD.search(text):
        cues = list(_without_repeats(cues))
    # The sentences of each language run on past the other's lines.
    found = [paragraph for track in _by_language(cues) for paragraph in _paragraphs(track, text)]
    return Parsed(spoken, sorted(found, key=lambda paragraph: paragraph.content.starts[0]))


def _blank(line: re.Match[str]) -> str:
    return " " * len(line[0])


def _lines(text: str, start: int, end: int) -> Iterator[Cleaned]:
    for line in _LINE.finditer(text, start, end):
        cleaned = markup.without_inline_markup(Cleaned.of(line[0], line.start()))
        cleaned = cleaned.replaced(_ALPHA_BREAK, "\n")
        yield from (cleaned.part(*words.span()) for words in _LINE.finditer(cleaned.text))


def _without_repeats(cues: Sequence[list[Cleaned]]) -> Iterator[list[Cleaned]]:
    last = ""
    for cue in filter(None, cues):
        yield cue[1:] if cue[0].text == last else cue
        last = cue[-1].text


def _by_language(cues: Sequence[list[Cleaned]]) -> list[list[list[Cleaned]]]:
    """For each of two languages, the lines that each cue has in it."""
    cues = _with_shared_lines_parted([cue for cue in cues if cue])
    english_row = _english_row(cues)

    def is_main(cue: Sequence[Cleaned], row: int) -> bool:
        if english_row is None:
            return _is_latin(cue[row].text)
        if len(cue) == 2:
            return row == english_row
        words = _WORD.findall(cue[row].text)
        return 3 * sum(map(learned.is_common_word, words)) >= 2 * len(words)

    tracks: list[list[list[Cleaned]]] = [[], []]
    for cue in cues:
        are_main = [is_main(cue, row) for row in range(len(cue))]
        for track, wanted in zip(tracks, (True, False), strict=True):
            lines = [line for line, main in zip(cue, are_main, strict=True) if main == wanted]
            # A sound that is noted in one language ends no sentence of the other.
            if lines or not all(_SOUND.fullmatch(line.text) for line in cue):
                track.append(lines)
    return tracks


def _is_latin(line: str) -> bool:
    """Whether a line is in a language of the Latin script, whatever it names."""
    if _HAN.search(line) and not is_chinese(line):
        line = _HAN.sub("", line)
    return not _NOT_LATIN.search(line)


def _with_shared_lines_parted(cues: Sequence[list[Cleaned]]) -> Sequence[list[Cleaned]]:
    """If most cues are one line that says a thing in Chinese and in English, make each two."""
    parted = list(cues)
    num_clauses = 0
    for number, (line, *others) in enumerate(cues):
        if not others and _HAN.search(line.text) and (gap := _BETWEEN_SCRIPTS.search(line.text)):
            parted[number] = [line.part(0, gap.start()), line.part(gap.end())]
            words = [word for word in _WORD.findall(line.text) if word.isascii()]
            num_clauses += len(words) > 1 and any(map(learned.is_function_word, words))
    return parted if 2 * num_clauses > len(cues) else cues


def _english_row(cues: Sequence[list[Cleaned]]) -> int | None:
    """Which line of two is English, where the other is another language in Latin script."""
    pairs = [cue for cue in cues if len(cue) == 2]
    if 2 * len(pairs) <= len(cues):
        return None
    samples = [" ".join(cue[row].text for cue in pairs[:_SAMPLE_WORDS]) for row in (0, 1)]
    if any(map(_NOT_LATIN.search, samples)):
        return None
    upper, lower = (is_foreign(_WORD.findall(sample)[:_SAMPLE_WORDS]) for sample in samples)
    return None if upper == lower else int(upper)


def _paragraphs(track: Sequence[list[Cleaned]], text: str) -> Iterator[Paragraph]:
    """Those of one language."""
    held: list[Cleaned] = []
    has_chinese_stops = "。" in text
    has_stops = any(_STOP.search(line.text) for lines in track for line in lines)
    is_after_sound = False
    for lines in track:
        ends_at_cue = held and not has_chinese_stops and _CHINESE_END.search(held[-1].text[-3:])
        if held and (ends_at_cue or not lines):
            yield _joined(held)
            held = []
        for line in lines:
            # A sound may be noted in the middle of a sentence.
            if _SOUND.fullmatch(line.text):
                yield Paragraph(line)
                is_after_sound = True
                continue
            is_interrupted = is_after_sound and not (has_stops and line.text[0].islower())
            if held and (is_interrupted or _are_apart(held, line, text)):
                yield _joined(held)
                held = []
            is_after_sound = False
            dash = _NEW_SPEAKER.match(line.text)
            spoken = line.part(dash.end()) if dash else line
            if spoken.text:
                held.append(spoken)
    if held:
        yield _joined(held)


def _are_apart(held: Sequence[Cleaned], line: Cleaned, text: str) -> bool:
    last = held[-1]
    said = "".join(earlier.text for earlier in held)
    is_in_quotation = said.count('"') % 2 or said.count("“") > said.count("”")
    # "Mr." ends no sentence, so the splitter decides at a stop after a capitalised word.
    if _STOP.search(last.text) and not (is_in_quotation or _ABBREVIATION.search(last.text)):
        return True
    voice = _voice(text, line)
    return bool(
        _NEW_SPEAKER.match(line.text)
        or (voice and voice != _voice(text, held[0]))
        or _SOUND.fullmatch(last.text)
        or len(held) >= _MOST_LINES
    )


def _voice(text: str, line: Cleaned) -> str:
    """The speaker's tag at the start of a line of WebVTT."""
    tags = text[text.rfind("\n", 0, line.starts[0]) + 1 : line.starts[0]]
    return tags.partition(">")[0] if tags.startswith("<v") else ""


def _joined(lines: Sequence[Cleaned]) -> Paragraph:
    pieces = [lines[0]]
    for line in lines[1:]:
        # Dots at the edge of a cue only say that its sentence goes on.
        goes_on = _LEADING_DOTS.match(line.text) or line.text[0].islower()
        if goes_on and any(map(str.isalnum, line.text)) and any(map(str.isalnum, pieces[-1].text)):
            pieces[-1] = pieces[-1].replaced(_TRAILING_DOTS, "")
            line = line.replaced(_LEADING_DOTS, "")
        # After a line break, the splitter may take a capital for the start of a sentence.
        gap = "\n" if line.text[0].isupper() else " "
        if _HAN.match(line.text) and not _CHINESE_END.search(pieces[-1].text[-3:]):
            gap = ""
        pieces += [Cleaned.standing_for(gap, pieces[-1].ends[-1], line.starts[0]), line]
    return Paragraph(Cleaned.joined(pieces))
