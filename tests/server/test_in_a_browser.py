import csv
import json

from playwright.sync_api import expect

from srl_plugin.events import COLUMNS


def test_the_demo_works_from_the_keyboard_on_a_narrow_screen(page, server):
    page.goto(server)
    page.locator("#text").focus()
    page.keyboard.type("Ana sold her old bike to a neighbour on Friday.")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".sentence")).to_contain_text("seller")
    expect(page.get_by_role("region", name="Events")).to_contain_text("her old bike")
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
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
