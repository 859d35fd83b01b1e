import json
import re
import shutil
import subprocess

import pytest
from playwright.sync_api import expect, sync_playwright

from servers import GatedServer, wait_for
from tiny import tiny_lexicon_checkpoint
from zhtag_export.convert.folder import export
from zhtag_export.network.heads import without_heads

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


def settled(page):
    expect(page.locator("#form")).to_have_attribute("aria-busy", "false", timeout=300_000)


def marks(page, box):
    script = "all => all.map(mark => [mark.textContent, mark.dataset.note])"
    return page.locator(f"#{box} mark").evaluate_all(script)


def copy(page, button):
    """What a click on the button puts on the clipboard, as a paste finds it."""
    page.evaluate("addEventListener('paste', event => pasted = event.clipboardData.getData('text'))")
    page.click(button)
    expect(page.locator(button)).to_have_text("Copied")
    page.keyboard.press("ControlOrMeta+V")
    return page.evaluate("pasted")


def run(command):
    """As a shell runs what is pasted into it."""
    return json.loads(subprocess.run("sh", input=command.encode(), capture_output=True, check=True).stdout)


def test_markup_stays_text_and_offsets_hold_with_emoji(page, server):
    text = "🎉👨‍👩‍👧<img src=x onerror=fail()>林晓舟搬到成都，it's $(here) 星澜阀 " + "x" * 80
    page.goto(server.url)
    page.fill("#dictionary", "星澜阀 | nz | <b>X</b>")
    page.fill("#text", text)
    expect(page.locator("#entities")).to_have_text(text)
    settled(page)
    notes = dict(marks(page, "entities"))
    assert notes["成都"].startswith("LOC") and notes["林晓舟"].startswith("PER")
    assert notes["星澜阀"] == "<b>X</b>"
    assert page.locator("main img, main b").count() == 0
    expect(page.locator("#words span", has_text="成都")).to_have_attribute("data-pos", "ns")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert run(page.text_content("#curl"))["words"] == page.locator("#words span").all_text_contents()


def test_the_page_speaks_both_languages(page, server):
    page.goto(server.url)
    expect(page.locator("label[for=text]")).to_have_text("Text")
    page.click("#language")
    expect(page.locator("label[for=text]")).to_have_text("文本")
    settled(page)
    said = page.locator("[data-say], option").all_text_contents()
    assert [each for each in said if not re.search("[一-鿿]", each)] == ["English"]


def test_menus_use_words_and_the_models_terms_are_shown(page, server):
    page.goto(server.url)
    settled(page)
    options = page.locator("option").evaluate_all("all => all.map(option => [option.value, option.text])")
    assert [value for value, text in options if text == value] == []
    expect(page.locator("#model")).to_contain_text(server.get("/info").json()["terms"])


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


def test_index_words_and_values_are_shown_and_no_score_looks_like_a_value(page, server):
    page.goto(server.url)
    page.fill("#text", "林晓舟在成都买ＩＰＨＯＮＥ和Mate60Pro花了3.5万元，电话13800138000")
    settled(page)
    notes = dict(marks(page, "entities"))
    assert (notes.pop("3.5万元"), notes.pop("13800138000")) == ("MONEY = 35000 CNY", "PHONE")
    assert notes and all(re.fullmatch(r"[A-Z]+(, \d+% sure| = .*)?", note) for note in notes.values())
    assert {"Mate60Pro", "Mate", "60"} <= set(page.locator("#index span").all_text_contents())
    expect(page.locator("#index span", has_text="ＩＰＨＯＮＥ")).to_have_attribute("data-term", "iphone")


def test_the_marks_are_what_was_replaced_and_the_user_may_correct_them(page, server):
    text = "🎉明天去成都，电话13800138000，邮箱a@example.com，找星澜阀"
    page.goto(server.url)
    page.fill("#text", text)
    page.fill("#dictionary", "星澜阀 | nz | PRODUCT")
    settled(page)
    assert page.text_content("#replaced") == text
    assert marks(page, "replaced") == [["13800138000", "phone number"], ["a@example.com", "e-mail address"]]
    assert page.text_content("#redacted") == "🎉明天去成都，电话[PHONE_1]，邮箱[EMAIL_1]，找星澜阀"
    page.evaluate("scrollTo(0, 0)")
    for near_the_top in ("#copy-redacted", "#review"):
        expect(page.locator(near_the_top)).to_be_in_viewport()

    page.click("#correcting summary")
    page.fill("#hide", "星澜阀\n\n")
    page.fill("#keep", " a@example.com")
    page.select_option("#mode", "label")
    expect(page.locator("#redacted")).to_have_text("🎉明天去成都，电话[PHONE]，邮箱a@example.com，找[PER]")


def test_an_answer_is_restored_though_another_text_was_redacted_since(page, server):
    page.goto(server.url)
    page.fill("#text", "电话13800138000")
    settled(page)
    assert copy(page, "#copy-redacted") == "电话[PHONE_1]"
    page.fill("#text", "电话13900139000")
    expect(page.locator("#redacted")).to_have_text("电话[PHONE_2]")
    page.click("#restoring summary")
    page.fill("#answer", "<b>[PHONE_1]、[PHONE_2]、[PER_9]")
    settled(page)
    assert (
        copy(page, "#copy-restored")
        == page.text_content("#restored")
        == "<b>13800138000、13900139000、[PER_9]"
    )
    expect(page.locator("#unknown")).to_contain_text("[PER_9]")
    page.select_option("#route", "restoration")
    assert run(page.text_content("#curl"))["text"] == page.text_content("#restored")

    page.click("#forget")
    expect(page.locator("#redacted")).to_have_text("电话[PHONE_1]")


def test_stand_ins_that_were_copied_by_hand_are_remembered_too(page, server):
    page.goto(server.url)
    page.fill("#text", "电话13800138000")
    settled(page)
    page.locator("#redacted").select_text()
    page.keyboard.press("ControlOrMeta+C")
    page.fill("#text", "电话13900139000")
    expect(page.locator("#redacted")).to_have_text("电话[PHONE_2]")


def test_a_dictionary_line_without_effect_says_why(page, server):
    page.goto(server.url)
    page.fill("#text", "星澜稳压阀和Deep Learning")
    page.select_option("#dictionary-mode", "force")
    page.fill("#dictionary", "星瀾穩壓閥\n\n没有的词\nｄｅｅｐ learning |\n稳压阀")
    settled(page)
    absent, skipped = page.text_content("#unmatched").split("\n")
    assert absent == "Line 3 matches nothing in the text."
    assert skipped.startswith("Line 5 is in the text, but was skipped")


def test_a_text_near_the_limit_is_shown_in_parts_and_copied_whole(page, server):
    line = "🎉今天下雨了，it's $(here) `now`，我们明天再去公园散步吧。电话13800138000。\n"
    text = line * (195_000 // len(line))
    statuses = set()
    page.on("response", lambda response: statuses.add(response.status))
    page.goto(server.url)
    settled(page)
    page.evaluate("text => document.getElementById('text').value = text", text)
    page.dispatch_event("#text", "input")
    settled(page)
    assert statuses == {200} and page.locator("*").count() < 3000

    first = page.text_content("#replaced")
    page.click("#replaced-pager [name=next]")
    assert text.startswith(first + page.text_content("#replaced"))
    assert {each for each, _ in marks(page, "replaced")} == {"13800138000"}
    redacted = text.replace("13800138000", "[PHONE_1]")
    assert copy(page, "#copy-redacted") == redacted
    page.select_option("#route", "redaction")
    assert run(copy(page, "#copy"))["text"] == redacted


def test_parts_never_cut_a_mark_or_an_emoji(page, server):
    page.goto(server.url)
    settled(page)
    pieces = page.evaluate("""async () => {
        const { showText } = await import("./page/parts.js");
        const text = "a" + "🎉".repeat(1500) + "b".repeat(3000), spans = [{ start: 3990, end: 4010 }];
        showText("restored", text, spans, () => "<mark>");
        return [1, 2, 3].map(() => {
            const shown = restored.textContent;
            document.querySelector("#restored-pager [name=next]").click();
            return shown;
        });
    }""")
    assert pieces == ["a" + "🎉" * 1000, "🎉" * 500 + "b" * 989 + "<mark>", "b" * 1991]


def test_a_malformed_dictionary_line_is_named_by_its_number(page, server):
    page.goto(server.url)
    page.fill("#dictionary", "甲\n\n  \n| nz")
    expect(page.locator("#error")).to_have_text("Dictionary line 4 has no word.")
    read = """line => import('./page/dictionary.js').then(box => box.readLines(`\\n${line}`))
        .then(lines => lines.map(each => each.entry))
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
    page.route("**/redact", lambda route: held.append(route))
    page.fill("#text", "下雨了")
    expect(page.locator("#status")).to_have_text("Working…")
    expect(page.locator("#redacted")).to_have_css("opacity", "0.4")
    expect(page.locator("#copy-redacted")).to_be_disabled()
    wait_for(lambda: page.title() and held)  # Playwright runs handlers only during a call.
    held.pop().fulfill(status=502, content_type="text/html", body="<h1>Bad Gateway</h1>")
    expect(page.locator("#error")).to_contain_text("HTTP 502")
    assert [page.text_content(box) for box in ("#redacted", "#entities", "#status")] == [""] * 3
    page.unroute("**/redact")
    page.click("#retry")
    expect(page.locator("#entities")).to_have_text("下雨了")
    expect(page.locator("#retry")).to_be_hidden()


def test_a_full_queue_is_tried_again(page, server):
    refusal = {"error": {"code": "overloaded", "message": "the queue is full"}}
    page.route("**/redact", lambda route: route.fulfill(status=429, json=refusal), times=1)
    page.goto(server.url)
    expect(page.locator("#redacted")).to_contain_text("[PHONE_1]")


def test_a_model_with_one_head_of_its_own_works(page, tmp_path):
    checkpoint = tiny_lexicon_checkpoint()
    others = [name for name in checkpoint.heads if name != "ner_fine"]
    export(without_heads(checkpoint, others), tmp_path / "model")
    with GatedServer(tmp_path / "model") as server:
        page.goto(server.url)
        page.fill("#text", "13800138000")
        settled(page)
        assert "138" not in page.text_content("#redacted") and page.text_content("#entities") == "13800138000"
        expect(page.locator("#word-section")).to_be_hidden()
        expect(page.locator("#unmatched")).to_contain_text("Line 1 is not in the text")


def test_pinyin_is_not_sent_while_it_is_composed(page, server):
    page.clock.install()
    page.goto(server.url)
    page.fill("#dictionary", "")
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
    page.select_option("#route", "redaction" if clipboard else "index")
    assert copy(page, "#copy") == page.text_content("#curl")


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
