"""HTML, Markdown, subtitles and e-mail. The sentences and what is expected are model-labelled."""

import csv
import html
from email.message import EmailMessage
from html.parser import HTMLParser

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import srl_plugin
from srl_plugin.documents.cleaned import Cleaned
from tests.documents.reading import queries_of, read

PAGE = """<!DOCTYPE html>
<html><head><meta charset="utf-8"><title>Harbour Times</title>
<script>if (a < b) { write("<p>Buy it.</p>"); }</script>
<body class="nav">
<nav><ul><li><a href="/">Go home</a></ul></nav>
<div id="breadcrumb">Read more</div><p hidden>Sign in.
<header><a href="/in">Log in</a> | <a href="/up">Join us</a><h1><a>Ferry returns</a></h1></header>
<p>Ana visited
   <a href="/city"
      title="See the city. Book a room.">The Hague</a>

   in May.<sup><a href="#n1">[1]</a></sup> She <x-note data-play="loop">swam</x-note>.
<video controls>Update your browser.</video>
<table><tr><td>Jo won<td>Al lost</table>
"""
WEB_PAGES = [
    (PAGE, "Ferry returns | Ana visited The Hague in May . | She swam . | Jo won | Al lost"),
    (
        "<p>Guests must not:</p>\n<ol>\n<li><p>smoke</p></li>\n<li><b>cook</b></li></ol><p>Relax.",
        "Guests must not smoke / Guests must not cook | Relax .",
    ),
    (
        "<ul><li>Do not:<ul><li>smoke;<li>drive;</ul><li>take the pills</ul>",
        "Do not smoke / Do not drive ; | take the pills",
    ),
    (
        "Staff must:<ul><li>never:<ul><li>lend keys<li>run</ul><li>lock doors</ul>",
        "Staff must never lend keys / Staff must never run / Staff must lock doors",
    ),
    (
        "<p>Do not:<ul><li>(a) keep dogs. Cats are fine.<li>(b) smoke.</ul>",
        "Do not keep dogs . Cats are fine / Do not smoke .",
    ),
    ('<div class="nav"><a>Go home</a><main>Jo left.</main></div>', "Jo left ."),
    ('<div class="page nav"><a>Go home</a><h1>News</h1><p>Jo left.</div>', "News | Jo left ."),
    (
        '<a class="skip-link">Skip it</a><div id="site-nav"><a>Sign in</a><p>Al ran.</div>'
        "<p><a>Jo left.</a>",
        "Al ran . | Jo left .",
    ),
    ("<dl><dt>Do not:<dd>smoke<dd>cook<dt>Relax</dl>", "Do not smoke / Do not cook | Relax"),
    ("<p>Jo must <b>NOT</b>:<ul><li>smoke<li>cook", "Jo must NOT smoke / Jo must NOT cook"),
    ("<p>Jo may <del>not</del> <ins>now</ins> go.", "Jo may now go ."),
    ('<p>Jo may <span style="text-decoration: line-through">not</span> go.', "Jo may go ."),
    ('<p>Jo <img alt="a dog\nran. It bit." src="a.png">left.', "Jo left ."),
    ('<p><span class="cap">T</span>he bank ap<wbr>proved it.', "The bank approved it ."),
    ("<span>Weather</span><span>Jo</span> left", "Weather Jo left"),
    ("<p>Use &lt;b&gt; &amp; *stars* at AT&T&nbsp;now", "Use < b > & * stars * at AT&T now"),
    ("<p>The plant pro-\nduces steel<br>\n<br>\nwe left", "The plant produces steel | we left"),
    ("<![if !supportLists]><![x]>Jo left.<!-- Al\n\nran. -->", "Jo left ."),
    (f'<p>Jo left. <img src="data:{"A" * 200_000}"> Al ran.', "Jo left . | Al ran ."),
]
MARKDOWN = [
    ("1. Do not:\n- smoke\n- cook\n2. take pills", "Do not smoke / Do not cook | take pills"),
    ("- Do not:\n  - smoke;\n- Take the pills", "Do not smoke ; | Take the pills"),
    ("Do not:\n\n1. smoke\n1. [x] cook\n\nRelax.", "Do not smoke / Do not cook | Relax ."),
    ("Jo shall not:\n(a) smoke;\n(b) cook.", "Jo shall not smoke / Jo shall not cook ."),
    ("Jo may ~~not~~ <del>ever</del> go.", "Jo may go ."),
    ("---\ntitle: Jo ran\n---\n# Notes #\nWe won", "Notes | We won"),
    ('Jo ![a dog ran](a.png) read [the *guide*](a.b "Go on.") .', "Jo read the guide ."),
    ("Jo read [it][1][^2] today.\n\n[1]: https://example.org/run", "Jo read it today ."),
    ("> Jo did\n> not go.\n\n>50% of them left.", "Jo did not go . | >50 % of them left ."),
    ("| a | b |\n|---|---|\n| Jo \\| Al won | `a` lost |", "a | b | Jo | Al won | a lost"),
    ("Run it.\n\n```sh\nmake install\n```\n\n    Jo left.", "Run it . | Jo left ."),
    ("Add a <script> tag.\n\nJo left.", "Add a < script > tag . | Jo left ."),
    ("<script> tags load code.\n\nJo left.", "tags load code . | Jo left ."),
    ("<script> var a = 1\n\nrun()</script>\n\nJo left.", "Jo left ."),
    ("Open <style> here and end with </style> there.", "Open < style > here and end with there ."),
    ("* Never:\n    * smoke\n    * cook\n* Rest", "Never smoke / Never cook | Rest"),
    ("Type `<b>` \\*now\\* &amp; <i>go</i>.", "Type < b > * now * & go ."),
    ("<div>\n<p>Jo left.</p><nav>Go home</nav>\n</div>", "Jo left ."),
    ("他**「买」**了书", "他「买」了书"),
]


def cues(*texts):
    return "".join(
        f"{number}\n00:00:0{number},000 --> 00:00:0{number},900\n{text}\n\n"
        for number, text in enumerate(texts, 1)
    )


SUBTITLES = [
    (
        cues("The pilot did not", "<i>warn</i> us.", "We left."),
        "The pilot did not warn us . | We left .",
    ),
    (cues("She never...", "...paid Mr.", "Lee."), "She never paid Mr. Lee ."),
    (cues("THE PILOT DID NOT", "WARN US."), "THE PILOT DID NOT WARN US ."),
    (
        cues("- who paid\n- i did", "[door slams]", "{\\an8}go"),
        "who paid | i did | [ door slams ] | go",
    ),
    (cues("Jo did not", "[thunder]", "warn us."), "Jo did not warn us . | [ thunder ]"),
    (cues("I met Lin (林) and did not", "warn him."), "I met Lin ( 林 ) and did not warn him ."),
    (cues("Jo did not", "（雷声）", "warn us."), "Jo did not warn us . | （ 雷声 ）"),
    (cues("Jo did not", "warn Nguyễn."), "Jo did not warn Nguyễn ."),
    (
        cues("The pilot did not\nEl piloto no", "warn the crew.\navisó a los marineros."),
        "The pilot did not warn the crew . | El piloto no avisó a los marineros .",
    ),
    *(
        (
            cues(f"机长没有{gap}The pilot did not", f"警告我们{gap}warn us."),
            "机长没有警告我们 | The pilot did not warn us .",
        )
        for gap in (" ", "\\N")
    ),
    (cues("我喜欢 Taylor Swift"), "我喜欢 Taylor Swift"),
    (cues("We paid", "200", "dollars."), "We paid 200 dollars ."),
    (
        cues("机长没有\nThe pilot did not", "警告我们\nwarn us.", "我们走了\nWe left."),
        "机长没有警告我们 | The pilot did not warn us . | 我们走了 | We left .",
    ),
    (
        "WEBVTT\nKind: captions\n\nNOTE Jo checked\nthis.\n\nopening scene\n"
        "00:01.000 --> 00:02.000 align:start\n<v Jo>we did not\n\n"
        "00:02.000 --> 00:03.000\n<v Jo>go\n\n00:03.000 --> 00:04.000\n<v Al>i went\n",
        "we did not go | i went",
    ),
    (
        "WEBVTT\n\n00:01.000 --> 00:02.000\n \nwe<00:00:01.500><c> did</c>\n\n"
        "00:02.000 --> 00:02.010\nwe did\n \n\n"
        "00:02.010 --> 00:03.000\nwe did\nnot<00:00:02.500><c> go</c>\n",
        "we did not go",
    ),
]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "name, text, expected",
    [
        pytest.param(name, *case, id=f"{name}-{number}")
        for name, cases in {"a.html": WEB_PAGES, "a.md": MARKDOWN, "a.srt": SUBTITLES}.items()
        for number, case in enumerate(cases)
    ],
)
def test_the_model_reads_what_a_reader_sees(write, name, text, expected, newline):
    assert read(write(name, text.replace("\n", newline))) == expected


@pytest.mark.parametrize(
    "name, text, sentences",
    [
        (
            "a.html",
            "<p><b>Go</b> on. <i>Run!</i></p><li>Sit",
            ["<b>Go</b> on.", "<i>Run!</i>", "Sit"],
        ),
        ("a.md", "> - **Go** on.\n>   *Run!*\n", ["**Go** on.", "*Run!*"]),
    ],
)
def test_a_sentence_has_the_markup_that_touches_it(write, name, text, sentences):
    path = write(name, text)
    assert [query.parts[0].sentence.text for query in queries_of(path)] == sentences
    assert srl_plugin.read_text(path) == text


def test_a_page_with_nothing_to_read_is_warned_of(write):
    with pytest.warns(UserWarning, match="a.html: found no text"):
        assert read(write("a.html", "<nav>Go home<script>show()</script>")) == ""


def test_a_page_is_read_in_the_charset_that_it_declares(write):
    page = '<meta http-equiv="Content-Type" content="text/html; charset=gb2312"><p>他買了书。'
    assert srl_plugin.read_text(write("a.html", page.encode("gbk"))) == page
    assert srl_plugin.read_text(write("b.html", page)) == page


def test_an_offset_in_subtitles_holds_in_the_file_too(write):
    text = cues("The pilot did not", "warn us.")
    [query] = queries_of(write("a.srt", text))
    sentence = query.parts[0].sentence
    found = [text[sentence.char_start :][start:end] for start, end in sentence.offsets]
    assert found == ["The", "pilot", "did", "not", "warn", "us", "."] == list(sentence.words)


BITS = [
    *"*_`<>&#|-.:;()[]!\\ \n\t\0\u200b\xa0买。",
    *(
        "word",
        "The ",
        "\n\n",
        "Do not:",
        "\n- ",
        "\n  - ",
        "\n> ",
        "\n1. ",
        "**",
        "~~",
        "](x)",
        "```",
    ),
    *("<b>", "</b>", "<p>", "</p>", "<li>", "<ul>", "</ul>", "<del>", "</del>", "<br>", "<br/>"),
    *(
        '<a href="x y">',
        "&amp;",
        "&#10;",
        "&#1;",
        "<!--",
        "-->",
        "<script>",
        "\n|-|-|\n",
        "<a@b.c>",
    ),
    *("\n\n1\n00:00:01,000 --> 00:00:02,000\n", "...", '"'),
]


@settings(max_examples=500, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(["a.html", "a.md", "a.srt"]), st.lists(st.sampled_from(BITS), max_size=20))
@pytest.mark.filterwarnings("ignore:.*found no text")
def test_any_markup_keeps_its_offsets(write, name, bits):
    text = "".join(bits).replace("\0", "", bits.count("\0") - 1).replace("\0", "\1")
    path = write(name, text)
    for query in queries_of(path):
        start = query.parts[0].sentence.char_start
        assert query.place == f"{path}:{len(text[:start].split(chr(10)))}"


@settings(max_examples=100, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from([bit for bit in BITS if bit != "\0"]), max_size=12).map("".join))
def test_markdown_reads_as_the_page_that_it_renders_to(write, text):
    from markdown_it import MarkdownIt

    from srl_plugin.documents import markdown, web_pages

    def letters(document):
        shown = "".join(content.text for content, _ in document.paragraphs)
        return [letter for letter in html.unescape(shown) if letter.isalpha()]

    text = text.replace("<", "").replace("```", "")
    page = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text)
    page = page.replace("<pre><code>", "<pre>")
    assert letters(markdown.parse(text)) == letters(web_pages.parse(page))


def message(body, **options):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "Pat <pat@example.org>", "Please send the café's report"
    mail.set_content(body, **options)
    return mail


@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-1", "utf-16"])
@pytest.mark.parametrize("cte", ["quoted-printable", "base64"])
def test_an_email_is_its_decoded_body(write, charset, cte):
    body = "The café " + "and the baker " * 6 + "shipped it."
    mail = message(body.encode(charset), maintype="text", subtype="plain", cte=cte)
    mail.set_param("charset", charset)
    assert srl_plugin.read_text(write("a.eml", mail.as_bytes())) == body + "\n"


def test_a_reply_is_read_once_without_the_headers_that_it_quotes(write):
    mail = message(
        "I paid it\n\nOn Mon, 3 May 2021 at 10:02, Sam Roy <sam@example.org>\nwrote:\n"
        "> We did not\n> get it.\n>\n> -----Original Message-----\n> From: Pat\n"
        "> Sent: Monday\n> Subject: Send money\n>\n> Jo asked.\n"
    )
    mail.add_alternative("<p>I paid it</p>", subtype="html")
    mail.add_attachment(b"%PDF-", maintype="application", subtype="pdf", filename="账单.pdf")
    mail.add_attachment(message("Al agreed."))
    with pytest.warns(UserWarning, match="skipped the attachment 账单.pdf"):
        found = read(write("a.eml", mail.as_bytes()))
    assert found == "I paid it | We did not get it . | Jo asked . | Al agreed ."


def test_a_quoted_header_may_be_wrapped(write):
    body = "I paid.\n\nFrom: Jo\nTo: Al;\nBo Lee\nSubject: Cancel it\n\nJo asked.\n"
    mail = message(body)
    mail.set_param("charset", "unknown-8bit")
    assert read(write("a.eml", mail.as_bytes())) == "I paid . | Jo asked ."


def test_prose_about_what_someone_wrote_is_no_header(write):
    body = "On 3 May 2021 at 10:02 the bank closed.\nIts manager wrote:\n> We left.\n"
    assert srl_plugin.read_text(write("a.eml", message(body).as_bytes())) == body


def test_an_email_in_html_keeps_its_lists(write):
    page = "<style>p {}</style><ul><li>Do not:<ul><li>smoke;</li></ul><li>take the pills</ul>"
    path = write("a.eml", message(page, subtype="html").as_bytes())
    assert read(path) == "Do not smoke ; | take the pills"


def test_flowed_lines_are_joined(write):
    mail = "Content-Type: text/plain; format=flowed; delsp=yes\n\n> We ship \n> ped it.\nGood.\n"
    assert srl_plugin.read_text(write("a.eml", mail)) == "> We shipped it.\nGood.\n"


@pytest.mark.parametrize(
    "name, text",
    [
        (
            "a.html",
            'Ana sold her <x-new>r&#101;d</x-new> <del class="x">old</del><img alt="a\nb">bike.',
        ),
        ("a.md", 'Ana sold her [red][1] ![a. b](c "d") ~~old~~ bike.\n\n[1]: x'),
        ("a.srt", cues("安娜卖了\nAna sold her", "自行车\n<i>red</i> bike.")),
    ],
)
def test_an_events_cells_have_nothing_that_the_parser_left_out(srl, write, name, text):
    rows = csv.DictReader(srl("label", write(name, text), "--to", "events")[1].splitlines(True))
    assert "her red bike" in [row["arg1"] for row in rows]


def test_each_part_of_a_long_list_knows_its_markup(write):
    items = "".join(f"<li>park a <x-y>v&#97;n</x-y> in bay {number}</li>\n" for number in range(99))
    queries = queries_of(write("a.html", f"<p>Do <b>not</b>:<ul>{items}"))
    parts = [query.parts[0].sentence for query in queries]
    shown = [Cleaned.of(part.text).edited(part.markup).text for part in parts]
    assert len(shown) > 1 and all(text.startswith("Do not") and "<" not in text for text in shown)
    assert sum(text.count("park a van in bay") for text in shown) == 99


QUOTED = ["Ana said: “We sold the farm.", "We bought a boat.", "We left.”"]


@pytest.mark.parametrize(
    "name, text",
    [
        ("a.html", "<p>{}\n\n<img src='a.png'> {} {}</p><p>Jo ran.".format(*QUOTED)),
        ("a.md", "> {}\n> {} {}\n\nJo ran.".format(*QUOTED)),
        ("a.srt", cues(*QUOTED, "Jo ran.")),
    ],
)
def test_markup_inside_a_quotation_ends_no_paragraph(write, name, text):
    first, second, third, after = (query.position for query in queries_of(write(name, text)))
    assert not second.is_fresh_after(first) and not third.is_fresh_after(second)
    assert after.is_fresh_after(third)


def test_a_tag_or_a_comment_that_is_never_closed_is_text(write, monkeypatch):
    """The parser would search the rest of the page from each."""
    for method in ("parse_starttag", "parse_comment"):
        parse = getattr(HTMLParser, method)

        def closed(parser, *arguments, parse=parse):
            assert (end := parse(parser, *arguments)) > 0
            return end

        monkeypatch.setattr(HTMLParser, method, closed)
    page = "<p>Ana left.<!-- a note --></p><p>Jo <!-- sang.</p><p>Tom <a ran <a home."
    text = read(write("page.html", page)).replace(" ", "")
    assert text == "Analeft.|Jo<!--sang.|Tom<aran<ahome."
