"""A PDF -> its lines of text, by PDFium, each with its place on the page."""

import ctypes
import math
import re
from bisect import bisect_left
from collections.abc import Iterator

import pypdfium2
import pypdfium2.raw as pdfium

from srl_plugin import errors
from srl_plugin.documents import typesetting
from srl_plugin.documents.blocks import Parsed
from srl_plugin.documents.typesetting import Line
from srl_plugin.errors import SrlError

# PDFium puts this in place of a hyphen and the line break after it.
_BREAKING_HYPHEN = "\ufffe"
_LINE = re.compile(rf"\S(?:[^\r\n{_BREAKING_HYPHEN}]*\S)?")
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_GAP = re.compile(r"\s+")
_CONTROL = re.compile("[\0-\x08\x0e-\x1f\ufffd\ue000-\uf8ff]")
# A page with a picture and fewer characters than this is a scan, perhaps with a stamp.
_LEAST_CHARACTERS = 40


def parse(content: bytes, name: str) -> Parsed:
    """`name` is for warnings."""
    try:
        document = pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        if "password" in str(error):
            raise SrlError("the PDF needs a password; save a copy without one") from None
        raise
    pages, scans = [], []
    try:
        for number, page in enumerate(document, 1):
            lines = list(_lines(page.get_textpage(), number))
            text = "".join(line.text for line in lines)
            # Some fonts do not say which characters they draw.
            is_garbled = 4 * len(_CONTROL.findall(text)) > len(text)
            if is_garbled or (len(text) < _LEAST_CHARACTERS and _has_picture(page)):
                scans.append(number)
            pages.append([] if is_garbled else lines)
            page.close()
    finally:
        document.close()
    parsed = typesetting.parse(pages)
    if not parsed.text.strip():
        raise SrlError("the PDF has no text; if it is a scan, run OCR on it first")
    if scans:
        numbers = ", ".join(map(str, scans))
        errors.warn(f"{name}: no text, or next to none, on page {numbers}; a scan needs OCR first")
    return parsed


def _has_picture(page: pypdfium2.PdfPage) -> bool:
    return any(page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]))


def _lines(text_page: pypdfium2.PdfTextPage, page_number: int) -> Iterator[Line]:
    text = text_page.get_text_range(errors="replace").replace("\x02", _BREAKING_HYPHEN)
    handle, matrix = text_page.raw, pdfium.FS_MATRIX()
    x, y = ctypes.c_double(), ctypes.c_double()
    # PDFium counts in UTF-16, and leaves some of its characters out of the text.
    is_aligned = len(text) == text_page.count_chars() and text.isascii()
    astral = [character.start() for character in _ASTRAL.finditer(text)]

    def index_of(position: int) -> int:
        if is_aligned:
            return position
        units = position + bisect_left(astral, position)
        return pdfium.FPDFText_GetCharIndexFromTextIndex(handle, units)

    def origin(index: int) -> tuple[float, float]:
        """Along the line and up the page, whichever way the text is turned."""
        pdfium.FPDFText_GetCharOrigin(handle, index, x, y)
        angle = math.atan2(matrix.b, matrix.a)
        cosine, sine = math.cos(angle), math.sin(angle)
        return x.value * cosine + y.value * sine, y.value * cosine - x.value * sine

    def placed(start: int, end: int) -> tuple[Line, float]:
        """Some characters as a line, and how far the last of them lies below the first."""
        # The first character may be a bullet or a footnote's mark, in a font of its own.
        middle = (start + end) // 2
        while text[middle].isspace():
            middle += 1
        first, inner, last = map(index_of, (start, middle, end - 1))
        pdfium.FPDFText_GetMatrix(handle, inner, matrix)
        size = pdfium.FPDFText_GetFontSize(handle, inner) * math.hypot(matrix.c, matrix.d)
        words = text[start:end].replace(_BREAKING_HYPHEN, "-")
        (left, top), (right, bottom) = origin(first), origin(last)
        return Line(words, page_number, left, right, origin(inner)[1], size), top - bottom

    for found in _LINE.finditer(text):
        start, end = found.span()
        line, drop = placed(start, end)
        if drop > line.size:
            # PDFium runs lines together where each opens with a bullet that is drawn by itself.
            for gap in _GAP.finditer(text, start, end):
                if placed(gap.start() - 1, gap.end() + 1)[1] > line.size:
                    yield placed(start, gap.start())[0]
                    start = gap.end()
            line, _ = placed(start, end)
        yield line
