"""The same paragraphs as a file of each type."""

import html
import io
import textwrap
from collections.abc import Callable, Sequence
from email.message import EmailMessage

import docx
import openpyxl
import pyarrow
import pyarrow.parquet
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Paragraph, SimpleDocTemplate


def marked(text: str, link: str, bold: str) -> str:
    """With a link on every 25th word, and another in bold."""
    forms = {5: link, 15: bold}
    return " ".join(forms.get(at % 25, "{}").format(word) for at, word in enumerate(text.split()))


def web_page(texts: Sequence[str]) -> bytes:
    link = '<a class="inline" href="https://example.org/a/page" title="A page">{}</a>'
    menu = f"<nav><ul>{f'<li>{link}</li>' * 100}</ul></nav><script>{'f(x); ' * 20_000}</script>"
    body = (f"<p>{marked(html.escape(text, False), link, '<b>{}</b>')}</p>\n" for text in texts)
    return (menu + "".join(body)).encode()


def markdown(texts: Sequence[str]) -> bytes:
    return "\n\n".join(
        marked(text, "[{}](https://example.org)", "**{}**") for text in texts
    ).encode()


def subtitles(texts: Sequence[str]) -> bytes:
    cues = [cue for text in texts for cue in textwrap.wrap(text, 70)]
    return "".join(
        f"{number}\n00:00:01,000 --> 00:00:02,000\n{textwrap.fill(cue, 40)}\n\n"
        for number, cue in enumerate(cues, 1)
    ).encode()


def mail(texts: Sequence[str]) -> bytes:
    message = EmailMessage()
    message.set_content("\n\n".join(texts), cte="quoted-printable")
    return message.as_bytes()


def saved(save: Callable[[io.BytesIO], object]) -> bytes:
    buffer = io.BytesIO()
    save(buffer)
    return buffer.getvalue()


def word(texts: Sequence[str]) -> bytes:
    document = docx.Document()
    for text in texts:
        paragraph = document.add_paragraph()
        for run in textwrap.wrap(text, 60, drop_whitespace=False):
            paragraph.add_run(run).italic = False
    return saved(document.save)


def pdf(texts: Sequence[str]) -> bytes:
    style = getSampleStyleSheet()["BodyText"]
    story = [Paragraph(html.escape(text), style) for text in texts]
    return saved(lambda buffer: SimpleDocTemplate(buffer).build(story))


def rows(texts: Sequence[str]) -> list[dict[str, object]]:
    return [
        {"id": at, "stars": at % 5, "user": "ana", "text": text} for at, text in enumerate(texts)
    ]


def excel(texts: Sequence[str]) -> bytes:
    book = openpyxl.Workbook()
    book.active.append(list(rows(texts)[0]))
    for row in rows(texts):
        book.active.append(list(row.values()))
    return saved(book.save)


def parquet(texts: Sequence[str]) -> bytes:
    table = pyarrow.Table.from_pylist(rows(texts))
    return saved(lambda buffer: pyarrow.parquet.write_table(table, buffer))


WRITERS = {
    ".html": web_page,
    ".md": markdown,
    ".srt": subtitles,
    ".eml": mail,
    ".docx": word,
    ".pdf": pdf,
    ".xlsx": excel,
    ".parquet": parquet,
}
TABLES = (".xlsx", ".parquet")
