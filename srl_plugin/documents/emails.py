"""An e-mail -> its decoded body as plain text, without headers."""

import email
import email.policy
import re
from collections.abc import Iterator
from email.message import Message
from typing import cast

from srl_plugin import errors
from srl_plugin.documents import blocks, web_pages
from srl_plugin.documents.blocks import Parsed
from srl_plugin.documents.cleaned import Cleaned
from srl_plugin.errors import SrlError
from srl_plugin.storage import files

_FIELD = (
    "(?:From|Sent|Date|To|Cc|Bcc|Subject|Reply-To|Importance|发件人|发送时间|日期|收件人|抄送|主题)"
)
_FIELD_NAME = rf"[> \t]*\*?{_FIELD} ?[:：]"
# A long list of addresses is wrapped, and then the next field follows.
_WRAPPED = rf"(?:(?:(?!{_FIELD_NAME})(?![> \t]*\n).+\n){{1,20}}(?={_FIELD_NAME}))"
_FIELD_LINE = rf"{_FIELD_NAME}.*(?:\n(?:(?<=[;,>]\n)|(?<=[;,] \n)|(?=[ \t])){_WRAPPED}|\n|\Z)"
# What a mail program writes above a message that it quotes or forwards.
_QUOTED_HEADERS = re.compile(
    rf"^(?:[> \t]*(?:-{{2,}}[^-\n]{{4,30}}-{{2,}}|Begin forwarded message:)\s*\n)?"
    rf"(?=[> \t]*\*?(?:From|发件人))(?:{_FIELD_LINE}){{3,}}"
    # "On 3 May 2021, Sam wrote:" has an address, or a quoted line after it.
    r"|^[> \t]*(?:On |在 ?)(?=.*\d)(?:.*(?<![.!?。])\n)??(?=.*@|.*\n\s*>).*(?:wrote:|写道[:：]) *$",
    re.MULTILINE,
)


def parse(content: bytes, name: str, encoding: str) -> Parsed:
    """`encoding` is for a part that names none. `name` is for warnings."""
    # This policy parses no header that is not asked for, and so is several times faster.
    message = email.message_from_bytes(
        content.removeprefix(b"\xef\xbb\xbf").lstrip(), policy=email.policy.compat32
    )
    text = "\n\n".join(body.strip("\n") for body in _bodies(message, name, encoding))
    return Parsed(_QUOTED_HEADERS.sub("\n", text) + "\n")


def _bodies(part: Message, name: str, encoding: str) -> Iterator[str]:
    kind = part.get_content_type()
    if kind == "multipart/alternative" and part.is_multipart():
        # They say the same, and the plainest comes first.
        versions = ("\n\n".join(_bodies(version, name, encoding)) for version in _parts(part))
        yield next(filter(str.strip, versions), "")
    elif part.is_multipart():
        for inner in _parts(part):
            yield from _bodies(inner, name, encoding)
    elif kind.startswith("multipart/"):
        raise SrlError("the e-mail is damaged: its parts lack the boundary that its header names")
    elif kind in ("text/plain", "text/html") and part.get_content_disposition() != "attachment":
        text = _decoded(part, encoding)
        yield _from_html(text) if kind == "text/html" else _unflowed(text, part)
    elif not part["Content-ID"] or part.get_content_disposition() == "attachment":
        file_name = email.policy.default.header_factory("name", part.get_filename() or kind)
        errors.warn(f"{name}: skipped the attachment {file_name}; save it as a file to label it")


def _parts(part: Message) -> list[Message]:
    return cast(list[Message], part.get_payload())


def _decoded(part: Message, encoding: str) -> str:
    charset = part.get_content_charset()
    if not charset or "unknown" in charset:
        charset = encoding
    content = cast(bytes, part.get_payload(decode=True))
    try:
        text = content.decode(files.codec_for(charset), "surrogateescape")
    except (SrlError, UnicodeError):
        raise SrlError(f"the e-mail's text cannot be read in its charset, {charset!r}") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _unflowed(text: str, part: Message) -> str:
    """In flowed text (RFC 3676), a line that ends in a space goes on in the next."""
    if str(part.get_param("format")).lower() != "flowed":
        return text
    space = "" if str(part.get_param("delsp")).lower() == "yes" else " "
    lines: list[str] = []
    for line in text.split("\n"):
        quoting = line[: len(line) - len(line.lstrip(">"))]
        goes_on = lines and lines[-1].endswith(" ") and lines[-1].strip("> ") not in ("", "--")
        if goes_on and re.match(f"{quoting}(?!>)", lines[-1]):
            lines[-1] = lines[-1][:-1] + space + line[len(quoting) :].removeprefix(" ")
        else:
            lines.append(line)
    return "\n".join(lines)


def _from_html(text: str) -> str:
    paragraphs = web_pages.paragraphs(Cleaned.of(text))
    plain = ((re.sub(" +", " ", content.text), nesting) for content, nesting in paragraphs)
    return blocks.typed_out(plain).text
