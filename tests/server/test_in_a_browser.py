import csv
import json

import pytest
from playwright.sync_api import expect

from srl_plugin.events import COLUMNS
from tests.support import fits_its_window

SOLD = "Ana sold her old bike to a neighbour on Friday."
GERMAN = "Der Hund hat den Mann gestern im Park gebissen und ist weggelaufen."


@pytest.fixture
def demo(page, server):
    page.goto(server)
    yield page
    assert fits_its_window(page)


def label(page, text):
    page.fill("#text", text)
    page.get_by_role("button", name="Label").click()


def downloaded(page, kind):
    with page.expect_download() as download:
        page.get_by_role("button", name=f"Download {kind}").press("Enter")
    return download.value.path().read_text("utf-8-sig")


def test_the_demo_works_from_the_keyboard_and_its_result_comes_into_view(demo):
    demo.set_viewport_size({**demo.viewport_size, "height": 450})
    demo.locator("#text").focus()
    demo.keyboard.type(SOLD)
    demo.keyboard.press("Control+Enter")
    expect(demo.locator(".sentence")).to_contain_text("seller")
    expect(demo.locator(".drawing")).to_be_in_viewport()
    assert json.loads(downloaded(demo, "JSON"))["sentences"][0]["verbs"][0]["verb"] == "sold"
    assert tuple(next(csv.reader(downloaded(demo, "CSV").splitlines()))) == COLUMNS


def test_events_are_under_their_sentence_and_every_column_is_explained(demo):
    label(demo, f"{SOLD} Police said the driver will flee.")
    first, second = (demo.locator(f"[data-number='{number}']") for number in (1, 2))
    expect(first.locator("[data-column=frame]")).to_have_text(["Commerce_sell"])
    expect(second.locator("[data-column=status]")).to_have_text(["happened", "future"])
    expect(second.locator("[data-column=source]")).to_have_text(["the writer", "Police"])
    explained = demo.get_by_label("Columns").locator("b").all_text_contents()
    assert set(explained) == set(demo.locator("th").all_text_contents())


def test_an_example_fills_an_empty_box_and_leaves_the_users_text_and_result(demo):
    demo.get_by_role("button", name="他昨天").click()
    expect(demo.locator("#example .events")).to_contain_text("交给")
    expect(demo.locator("#text")).to_have_value("他昨天把书交给了张三。")
    label(demo, SOLD)
    expect(demo.locator("#example")).to_be_hidden()
    demo.get_by_role("button", name="雖然").click()
    expect(demo.locator("#example .events")).to_contain_text("日出")
    expect(demo.locator("#text")).to_have_value(SOLD)
    expect(demo.locator("#result").get_by_text("her old bike")).to_be_visible()


def test_each_failure_has_a_plain_message_and_leaves_the_text_and_result(demo):
    label(demo, SOLD)
    expect(demo.locator(".events")).to_be_visible()
    label(demo, "x" * 6000)
    expect(demo.locator("#failure")).to_contain_text("limit of 5,000 bytes")
    for answer, message in (
        (lambda route: route.fulfill(status=502, body="<h1>Bad Gateway</h1>"), r"(error 502)"),
        (lambda route: route.fulfill(body='{"refusal": 503, "error": "full"}\n'), "is busy"),
        (lambda route: route.fulfill(body='{"labelled": 0.5}\n'), "broke off"),
        (lambda route: route.abort(), "cannot be reached"),
    ):
        demo.route("**/demo", answer, times=1)
        label(demo, "Dogs bark.")
        expect(demo.locator("#failure")).to_contain_text(message)
        expect(demo.locator("#failure")).to_be_in_viewport()
        expect(demo.locator("#text")).to_have_value("Dogs bark.")
        expect(demo.get_by_text("her old bike", exact=True).last).to_be_visible()


def test_a_stalled_server_is_named_and_can_be_cancelled(demo):
    demo.clock.install()
    held = []
    demo.route("**/demo", lambda route: held.append(route))
    label(demo, SOLD)
    expect(demo.get_by_role("progressbar")).to_be_visible()
    demo.clock.fast_forward(16_000)
    expect(demo.locator("#status")).to_contain_text("making no progress")
    with demo.expect_event("requestfailed"):
        demo.get_by_role("button", name="Cancel").click()
    expect(demo.locator("#status")).to_have_text("Cancelled.")
    expect(demo.locator("#failure")).to_be_hidden()


def test_a_long_text_is_paged_and_its_warnings_are_grouped_and_lead_to_their_sentences(demo):
    sentences = [f"Ana sold {number} bikes." for number in range(1, 61)]
    for number in (2, 30, 40):
        sentences[number - 1] = "Это совсем другой язык."
    sentences[54] = GERMAN
    label(demo, "\n\n".join(sentences))
    names = demo.locator("#result .name")
    expect(names).to_have_text([f"#{number}" for number in range(1, 26)])
    demo.get_by_role("button", name="Next").last.click()
    expect(names.first).to_have_text("#26")
    expect(names.first).to_be_in_viewport()
    [warning] = demo.locator(".warning").all_text_contents()
    assert "Not labelled: this does not look like English or Chinese" in warning
    assert "#2 Это совсем" in warning and "name the model" not in warning
    demo.get_by_text("1 more sentence").click()
    demo.get_by_role("link", name="#55").click()
    expect(demo.get_by_text(GERMAN)).to_be_in_viewport()
    assert len(json.loads(downloaded(demo, "JSON"))["sentences"]) == 60


def test_empty_results_are_explained_and_text_stays_text(demo):
    for text, place, message in (
        (" ", "#failure", "Type some text"),
        ("Blue.", ".summary", "No predicate was found in 1 sentence"),
        ("we met and then we talked " * 60, ".warning", "no sentence's end. Add its punctuation."),
        ("We saw &lt;img src=x onerror=fail()&gt; there.", ".sentence", "img"),
        ("Это <img src=x onerror=fail()> совсем другой и чужой язык.", ".warning", "<img"),
    ):
        label(demo, text)
        expect(demo.locator(place)).to_contain_text([message])
        assert demo.locator("img").count() == 0


def test_the_api_page_fetches_nothing_and_can_send_a_request(page, server):
    urls = []
    page.on("request", lambda request: urls.append(request.url))
    page.goto(server + "docs")
    page.get_by_role("button", name="Send").click()
    expect(page.get_by_role("status")).to_contain_text("sell.01")
    assert urls == [server + "docs", server + "label"]
    expect(page.locator("#curl")).to_contain_text(f"curl {server}label ")
    expect(page.get_by_role("row", name="targets")).to_contain_text("count characters")
    assert fits_its_window(page)
