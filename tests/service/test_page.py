import json
import shutil
import subprocess

import pytest
from playwright.sync_api import expect, sync_playwright

from servers import Server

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


def test_the_page_asks_for_a_key_and_shows_refusals(page, tiny_folder):
    with Server("--model", tiny_folder, "--api-key", "s3cret", "--max-characters", 40) as server:
        page.goto(server.url)
        page.fill("#key", "s3cret")
        expect(page.locator("#words span").first).to_be_visible()
        assert "s3cret" not in page.text_content("#curl")
        page.fill("#text", "长" * 41)
        expect(page.locator("#error")).to_contain_text("--max-characters")


def test_the_api_browser_works_offline(page, server):
    page.goto(f"{server.url}/docs")
    expect(page.locator(".opblock-summary-path", has_text="/segment")).to_be_visible()
