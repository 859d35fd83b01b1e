import json
import shutil
import subprocess

import pytest
from playwright.sync_api import expect, sync_playwright

from servers import GatedServer, wait_for

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser):
    """A phone's screen, which may ask nothing of any other host."""
    page = browser.new_page(viewport={"width": 360, "height": 700}, locale="en")
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.route(
        lambda url: not url.startswith("http://127.0.0.1:"), lambda route: faults.append(route.abort())
    )
    yield page
    page.close()
    assert faults == []


def test_markup_stays_text_and_offsets_hold_with_emoji(page, server):
    text = "🎉👨‍👩‍👧<img src=x onerror=fail()>林晓舟搬到成都，it's $(here) 星澜阀 " + "x" * 80
    page.goto(server.url)
    page.fill("#dictionary", "星澜阀 | nz | <b>X</b>")
    page.fill("#text", text)
    expect(page.locator("#entities")).to_have_text(text)
    marks = dict(page.locator("mark").evaluate_all("all => all.map(m => [m.textContent, m.dataset.note])"))
    assert (
        marks["成都"].startswith("LOC ")
        and marks["林晓舟"].startswith("PER ")
        and marks["星澜阀"] == "<b>X</b> 1.00"
    )
    assert page.locator("main img, main b").count() == 0
    expect(page.locator("#words span", has_text="成都")).to_have_attribute("data-pos", "ns")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    reply = subprocess.run(page.text_content("#curl"), shell=True, capture_output=True, check=True).stdout
    assert json.loads(reply)["words"] == page.locator("#words span").all_text_contents()


def test_the_page_speaks_both_languages(page, server):
    page.goto(server.url)
    expect(page.locator("label[for=text]")).to_have_text("Text")
    page.click("#language")
    expect(page.locator("label[for=text]")).to_have_text("文本")


def settled(page):
    expect(page.locator("#results")).to_have_attribute("aria-busy", "false")


def test_codes_have_their_meaning_in_the_pages_language(page, server):
    page.goto(server.url)
    page.fill("#text", "他在北京工作。")
    for place, tag in [("LOCplace", "nsplace name"), ("LOC地名", "ns地名")]:
        expect(page.locator("#labels")).to_have_text(place)
        expect(page.locator("#tags")).to_contain_text(tag)
        page.click("#language")
    tags, labels = page.evaluate("import('./page/labels.js').then(all => [all.PARTS_OF_SPEECH, all.LABELS])")
    info = server.get("/info").json()
    assert set(info["heads"]["pos"]["labels"]) <= set(tags)
    assert {label for each in info["schemas"].values() for label in each} <= set(labels)


def test_index_words_values_and_the_redacted_text_are_shown(page, server):
    text = "买ＩＰＨＯＮＥ和Mate60Pro花了3.5万元，电话13800138000"
    page.goto(server.url)
    page.fill("#text", text)
    page.select_option("#mode", "pseudonym")
    expect(page.locator("#redacted")).to_have_text(text.replace("13800138000", "[PHONE_1]"))
    notes = page.locator("mark").evaluate_all("all => all.map(mark => mark.dataset.note)")
    assert {"MONEY = 35000 CNY", "PHONE 1.00"} <= set(notes)
    assert {"Mate60Pro", "Mate", "60"} <= set(page.locator("#index span").all_text_contents())
    expect(page.locator("#index span", has_text="ＩＰＨＯＮＥ")).to_have_attribute("data-term", "iphone")


def test_a_malformed_dictionary_line_is_named_by_its_number(page, server):
    page.goto(server.url)
    page.fill("#dictionary", "甲\n\n  \n| nz")
    expect(page.locator("#error")).to_have_text("Dictionary line 4 has no word.")
    read = """line => import('./page/dictionary.js').then(box => box.readEntries(`\\n${line}`))
        .catch(failure => `${failure.key} ${failure.values}`)"""
    for line, result in {
        "长" * 101: "longWord 2",
        "甲\u2028乙": "lineBreak 2",
        "甲 | n | X | Y": "manyColumns 2",
        "甲 | 3 | nz": "badPos 2",
        "甲 | | " + "X" * 41: "longLabel 2",
        **dict.fromkeys(["稳压阀 3 nz", "稳压阀 nz", "稳压阀/nz", "稳压阀,nz,X", "C++ 3 nz"], "noBars 2"),
        **{word: [word] for word in ["iPhone 15", "deep learning", "维生素C", "𠮷" * 100]},
        "小米 14 |": ["小米 14"],
        "甲｜｜品牌": [{"text": "甲", "pos": None, "label": "品牌"}],
    }.items():
        assert page.evaluate(read, line) == result


def test_keys_and_limits_are_explained_in_both_languages(page, tiny_folder):
    with GatedServer(tiny_folder, api_key="密钥s3cret", max_characters=100) as server:
        page.goto(server.url)
        expect(page.locator("#error")).to_have_text("This service needs an API key.")
        page.fill("#key", "错的")
        expect(page.locator("#error")).to_have_text("The API key is wrong.")
        page.fill("#key", "密钥s3cret")
        expect(page.locator("#words span").first).to_be_visible()
        assert "s3cret" not in page.text_content("#curl")
        page.fill("#text", "长" * 101)
        expect(page.locator("#error")).to_contain_text("the limit is 100 (--max-characters)")
        page.click("#language")
        expect(page.locator("#error")).to_have_text("请求过大：上限为 100（--max-characters）。")


def test_old_results_are_marked_and_a_failure_can_be_retried(page, server):
    page.goto(server.url)
    settled(page)
    held = []
    page.route("**/analyze", lambda route: held.append(route))
    page.fill("#text", "下雨了")
    expect(page.locator("#status")).to_have_text("Working…")
    expect(page.locator("#results")).to_have_css("opacity", "0.4")
    wait_for(lambda: page.title() and held)  # Playwright runs handlers only during a call.
    held.pop().fulfill(status=502, content_type="text/html", body="<h1>Bad Gateway</h1>")
    expect(page.locator("#error")).to_contain_text("HTTP 502")
    assert page.text_content("#entities") == page.text_content("#status") == ""
    page.unroute("**/analyze")
    page.click("#retry")
    expect(page.locator("#entities")).to_have_text("下雨了")
    expect(page.locator("#retry")).to_be_hidden()


def test_pinyin_is_not_sent_while_it_is_composed(page, server):
    page.clock.install()
    page.goto(server.url)
    page.fill("#text", "在")
    settled(page)
    page.evaluate(
        "() => { const real = fetch; sent = []; fetch = (...all) => (sent.push(all[1].body), real(...all)) }"
    )
    keyboard = page.context.new_cdp_session(page)
    keyboard.send("Input.imeSetComposition", {"text": "bei'jing", "selectionStart": 8, "selectionEnd": 8})
    page.clock.run_for(5000)
    assert page.input_value("#text") == "在bei'jing"
    keyboard.send("Input.insertText", {"text": "北京"})
    expect(page.locator("#entities")).to_have_text("在北京")
    assert {json.loads(body)["text"] for body in page.evaluate("sent")} == {"在北京"}


@pytest.mark.parametrize("clipboard", ["", "delete Navigator.prototype.clipboard"], ids=["https", "http"])
def test_the_command_is_copied(page, server, clipboard):
    page.goto(server.url)
    settled(page)
    page.evaluate(clipboard)
    page.select_option("#route", "redact" if clipboard else "index")
    command = page.text_content("#curl")
    page.click("#copy")
    expect(page.locator("#copy")).to_have_text("Copied")
    page.fill("#text", "")
    page.keyboard.press("ControlOrMeta+V")
    expect(page.locator("#text")).to_have_value(command)


def test_long_text_keeps_to_a_phones_width(page, server):
    text = f"https://example.com/{'x' * 200}{' ' * 200}{'。' * 80}{'9' * 90}元{'长' * 100}{'！' * 60}"
    page.goto(server.url)
    page.fill("#dictionary", f"{'长' * 100} | {'w' * 40} | {'W' * 40}")
    page.fill("#text", text)
    settled(page)
    assert page.text_content("#entities") == text
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_api_browser_works_offline(page, server):
    page.goto(f"{server.url}/docs")
    expect(page.locator(".opblock-summary-path", has_text="/segment")).to_be_visible()
