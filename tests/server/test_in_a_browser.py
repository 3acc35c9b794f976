import csv
import json
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from srl_plugin import Sentence, formats
from srl_plugin.events import COLUMNS
from tests.support import predicate

FLAGS = "disable-gpu disable-quic no-first-run disable-background-networking disable-sync".split()


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or pytest.skip("Chromium is not installed")
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path, args=[f"--{flag}" for flag in FLAGS])


@pytest.fixture
def page(browser):
    page, faults = browser.new_page(viewport={"width": 360, "height": 700}), []
    page.on("pageerror", lambda error: faults.append(error))
    yield page
    page.close()
    assert not faults


def test_the_demo_works_from_the_keyboard_on_a_narrow_screen(page, server):
    page.goto(server)
    page.locator("#text").focus()
    page.keyboard.type("Ana sold her old bike to a neighbour on Friday.")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".sentence")).to_contain_text("seller")
    expect(page.get_by_role("region", name="Events")).to_contain_text("her old bike")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.keyboard.press("Tab")
    contents = []
    for _ in range(2):
        page.keyboard.press("Tab")
        with page.expect_download() as download:
            page.keyboard.press("Enter")
        contents.append(download.value.path().read_text("utf-8-sig"))
    assert json.loads(contents[0])["sentences"][0]["verbs"][0]["verb"] == "sold"
    assert tuple(next(csv.reader(contents[1].splitlines()))) == COLUMNS


def test_an_example_is_labelled_with_a_click(page, server):
    page.goto(server)
    page.get_by_role("button", name="他昨天").click()
    expect(page.get_by_role("region", name="Events")).to_contain_text("交给")


def test_the_demo_shows_errors_and_warnings_and_keeps_text_as_text(page, server):
    page.goto(server)
    for text, place, message in (
        ("Это совсем другой язык.", ".warning", "another script"),
        ("x" * 6000, "#failure", "over the limit of 5,000 bytes"),
        ("We saw &lt;img src=x onerror=fail()&gt; there.", ".sentence", "img"),
    ):
        page.fill("#text", text)
        page.get_by_role("button", name="Label").click()
        expect(page.locator(place)).to_contain_text(message)
    assert page.locator("img").count() == 0


def test_the_api_page_fetches_nothing_and_can_send_a_request(page, server):
    urls = []
    page.on("request", lambda request: urls.append(request.url))
    page.goto(server + "docs")
    page.get_by_role("button", name="Send").click()
    expect(page.locator("pre")).to_contain_text("sell.01")
    assert urls == [server + "docs", server + "label"]


def test_the_viewer_numbers_its_sentences_and_can_be_searched(page, tmp_path):
    sentences = [
        Sentence(("Dogs", "bark"), (predicate(1, ("ARG0", 0, 1)),), id="first"),
        Sentence(("门", "开", "了"), (predicate(1, ("ARG1", 0, 1)),)),
    ]
    formats.write(sentences, tmp_path / "page.html", "html")
    page.goto((tmp_path / "page.html").as_uri())
    notes = page.locator(".sentence:visible .note")
    expect(page.get_by_label("Legend")).to_contain_text("ARG0")
    for terms, shown in (("dogs arg0", ["1 · first"]), ("门开", ["2"]), ("", ["1 · first", "2"])):
        page.fill("#search", terms)
        expect(notes).to_have_text(shown)


def test_the_drawing_wraps_to_the_window_with_each_span_under_its_words(page, tmp_path):
    words = tuple(f"word{number}" for number in range(40))
    sentence = Sentence(words, (predicate(1, ("ARG1", 2, 38)), predicate(39, ("ARG0", 37, 39))))
    formats.write([sentence], tmp_path / "page.html", "html")
    page.goto((tmp_path / "page.html").as_uri())
    rows_under_words = """() => [...document.querySelectorAll(".word")].map((word) => {
      const box = word.getBoundingClientRect(), rows = new Set();
      for (let y = box.top; y < box.bottom; y += 5)
        rows.add(document.elementFromPoint(box.left + 9, y).closest(".span")?.dataset.row);
      return [...rows].join("");
    })"""
    heights = []
    for width in (1200, 390):
        page.set_viewport_size({"width": width, "height": 1500})
        expect(page.locator(".word").last).to_be_in_viewport(ratio=1)
        assert page.evaluate(rows_under_words) == ["", *["0"] * 36, "01", "1", "1"]
        heights.append(page.locator(".drawing").bounding_box()["height"])
    assert heights[1] > 2 * heights[0]
