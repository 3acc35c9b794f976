import json
import signal
import urllib.error
import urllib.request

import pytest
from playwright.sync_api import expect

from srl_plugin import formats
from tests.support import described, fits_its_window, spans_of

SOLD = "Ana sold her old bike to a neighbour on Friday."
GAVE = "[ARG0: 他] [ARG2: 昨天] 把 那 本 [ARG1: 书] [V: 交给] 了 张三 [ARG3: 就] 走 了"
at_both_widths = pytest.mark.parametrize("page", [390, 1100], indirect=True)


def saved(page, path, number=0):
    """A sentence of the file, once the page has done all that it was asked to."""
    page.evaluate("queue")
    expect(page.locator("#saved")).to_have_text("Saved")
    return list(formats.read(path, "srl_jsonl"))[number]


def opened(page, url):
    page.goto(url)
    expect(page.locator(".word").first).to_be_visible()
    return page


def press(page, keys):
    """Without waiting for the page. A word in lower case is typed."""
    for key in keys.split():
        page.keyboard.type(key) if key.islower() else page.keyboard.press(key)


def drawn(page, selector, text):
    """A part of the drawing, once the last edit has redrawn it."""
    page.evaluate("queue")
    return page.locator(selector).get_by_text(text, exact=True)


def word(page, text):
    return drawn(page, ".text", text)


def bar(page, label):
    return drawn(page, ".label", label)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def drag(page, source, target, across=0.8):
    source.hover()
    page.mouse.down()
    box = target.bounding_box()
    page.mouse.move(box["x"] + across * box["width"], box["y"] + box["height"] / 2, steps=3)
    page.mouse.up()


@at_both_widths
def test_every_job_is_done_with_the_mouse_alone(page, labelled, editing):
    path = labelled(SOLD, "The film bombed.")
    url, _ = editing(path)
    urls = []
    page.on("request", lambda request: urls.append(request.url))
    opened(page, url)
    bar(page, "ARG2").click()
    button(page, "Role").click()
    expect(page.get_by_role("option", name="ARG3")).to_contain_text("price paid")
    page.get_by_role("option", name="ARGM-GOL").click()
    expect(bar(page, "ARGM-GOL")).to_be_visible()
    drag(page, page.locator(".handle[data-edge=end]"), word(page, "on"))
    assert spans_of(saved(page, path).predicates[0])[2:] == [
        ("ARGM-GOL", 5, 9),
        ("ARGM-TMP", 9, 10),
    ]
    bar(page, "ARG1").click()
    drag(page, page.locator(".handle[data-edge=start]"), word(page, "bike"), across=0.2)
    assert spans_of(saved(page, path).predicates[0])[1] == ("ARG1", 4, 5)
    drag(page, word(page, "her"), word(page, "old"))
    button(page, "+ Argument").click()
    page.get_by_role("option", name="ARGM-MNR").click()
    bar(page, "ARGM-TMP").click()
    button(page, "Delete").click()
    page.get_by_role("button", name="happened").click()
    page.get_by_role("option", name="future").click()
    sold = saved(page, path).predicates[0]
    assert [span.role for span in sold.arguments] == ["ARG0", "ARGM-MNR", "ARG1", "ARGM-GOL"]
    assert sold.status == "future"
    word(page, "old").click()
    button(page, "+ Predicate").click()
    assert saved(page, path).predicates[1].sense == "old.01"
    button(page, "Delete the predicate").last.click()
    button(page, "Accept").click()

    page.get_by_role("button", name="bomb.0").click()
    page.get_by_role("option", name="to fail").click()
    page.get_by_role("button", name="Success_or_failure").click()
    page.get_by_role("option", name="no frame fits").click()
    [bombed] = saved(page, path, 1).predicates
    assert (bombed.sense, bombed.frame) == ("bomb.02", "none")
    assert len(saved(page, path).predicates) == 1
    assert [json.loads(line)["accepted"] for line in path.open()] == [True, False]
    assert fits_its_window(page)
    assert all(address.startswith(url) for address in urls)


@at_both_widths
@pytest.mark.parametrize("device", ["mouse", "keyboard"])
def test_chinese_is_corrected_with_either_device_alone(page, write, editing, device):
    path = write("labels.jsonl", json.dumps(described(GAVE), ensure_ascii=False))
    opened(page, editing(path)[0])
    if device == "keyboard":
        press(page, "ArrowLeft [ [ ArrowLeft ArrowLeft r tmp Enter" + " ArrowRight" * 7)
        press(page, "a arg2 Enter ArrowRight Delete t future Enter ArrowRight p Enter")
    else:
        bar(page, "ARG1").click()
        drag(page, page.locator(".handle[data-edge=start]"), word(page, "那"), across=0.2)
        bar(page, "ARG2").click()
        button(page, "Role").click()
        page.get_by_role("option", name="ARGM-TMP").click()
        word(page, "张三").click()
        button(page, "+ Argument").click()
        page.get_by_role("option", name="ARG2").click()
        bar(page, "ARG3").click()
        button(page, "Delete").click()
        page.get_by_role("button", name="status?").click()
        page.get_by_role("option", name="future").click()
        word(page, "走").click()
        button(page, "+ Predicate").click()
        button(page, "Accept").click()
    gave, left = saved(page, path).predicates
    assert spans_of(gave) == [("ARG0", 0, 1), ("ARGM-TMP", 1, 2), ("ARG1", 3, 6), ("ARG2", 8, 9)]
    assert gave.status == "future" and ("ARGM-ADV", 9, 10) in spans_of(left)
    expect(page.locator("#accepted")).to_be_visible()
    assert fits_its_window(page)


@at_both_widths
def test_a_quick_typist_does_every_job_and_undoes_them_all(page, labelled, editing):
    joined = {"words": ["他", "买书", "了"], "verbs": []}
    path = labelled(SOLD)
    original = path.read_bytes() + json.dumps(joined).encode()
    path.write_bytes(original)
    opened(page, editing(path)[0])
    press(page, "ArrowRight r buyer Enter ] ] ArrowLeft Shift+ArrowLeft a dose Enter")
    press(page, "ArrowUp ArrowLeft Delete t wanted Enter n o police Enter f giving Enter Enter")
    press(page, "ArrowRight x Enter p")
    [sold], [bought] = (saved(page, path, number).predicates for number in range(2))
    assert spans_of(sold)[:2] == [("dose", 2, 4), ("ARG2", 4, 5)]
    assert (sold.status, sold.negated) == ("wanted", True)
    assert (sold.source, sold.frame) == ("police", "Giving")
    assert (bought.lemma, spans_of(bought)) == ("买", [("ARG0", 0, 1), ("ARG1", 2, 3)])
    edited = path.read_bytes()
    for keys, content in (("Control+Z", original), ("Control+Shift+Z", edited)):
        press(page, f"{keys} " * 15)
        saved(page, path)
        assert path.read_bytes() == content


@pytest.mark.parametrize("page", [390], indirect=True)
def test_the_least_sure_sentence_comes_first_and_text_stays_text(page, write, editing):
    nasty = "<img src=x onerror=fail()>"
    argument = {"role": nasty, "start": 0, "end": 1, "score": 0.2}
    verb = {"index": 1, "sense": nasty, "source": nasty, "arguments": [argument]}
    lines = {"words": ["Sure"], "verbs": []}, {"id": nasty, "words": [nasty, "b"], "verbs": [verb]}
    opened(page, editing(write("labels.jsonl", "\n".join(map(json.dumps, lines))))[0])
    page.get_by_label("Least sure first").check()
    expect(page.locator("#place")).to_contain_text(f"labels.jsonl:2 · {nasty} · lowest score 0.20")
    press(page, "s")
    expect(page.get_by_role("option", name=nasty)).to_be_visible()
    assert page.locator("img").count() == 0
    press(page, "Escape j")
    expect(word(page, "Sure")).to_be_visible()


@pytest.mark.parametrize("page", [1100], indirect=True)
def test_another_tab_another_program_and_a_failed_save_are_noticed(page, labelled, editing):
    path = labelled(SOLD)
    url, process = editing(path)
    other = opened(page.context.browser.new_page(), url)
    other.route("**/state", lambda route: route.abort())
    press(opened(page, url), "n")
    assert saved(page, path).predicates[0].negated
    press(other, "Delete")
    expect(other.locator("#notice")).to_contain_text("changed in another tab")
    other.unroute("**/state")
    expect(other.get_by_role("button", name="did_not_happen")).to_be_visible()
    other.close()

    path.chmod(0o444)
    press(page, "t future Enter")
    expect(page.locator("#alarm")).to_contain_text("Not saved")
    path.chmod(0o644)
    button(page, "Try again").click()
    assert saved(page, path).predicates[0].status == "future"

    outside = labelled("Dogs bark.").read_bytes()
    press(page, "Enter")
    expect(page.locator("#alarm")).to_contain_text("another program has changed")
    assert path.read_bytes() == outside
    button(page, "Reload").click()
    expect(word(page, "Dogs")).to_be_visible()

    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 0
    press(page, "n")
    expect(page.locator("#notice")).to_contain_text("cannot be reached")


def test_no_other_sites_page_can_write_through_it(labelled, editing):
    path = labelled(SOLD)
    original, (url, _) = path.read_bytes(), editing(path)
    assert url.startswith("http://127.0.0.1:")
    assert urllib.request.urlopen(url).headers["X-Frame-Options"] == "DENY"

    def post(name, body, **headers):
        headers = {"Content-Type": "application/json", **headers}
        request = urllib.request.Request(url + name, json.dumps(body).encode(), headers)
        return json.load(urllib.request.urlopen(request))

    edit = {**post("go", {}), "kind": "delete_predicate", "row": 0}
    for headers, status in (
        ({"Origin": "http://other.example"}, 403),
        ({"Host": "other.example"}, 403),
        ({"Content-Type": "text/plain"}, 415),
    ):
        with pytest.raises(urllib.error.HTTPError, match=str(status)):
            post("edit", edit, **headers)
    post("save", {})
    assert path.read_bytes() == original
