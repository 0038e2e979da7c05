"""`leanproof report`, and its page in Chromium."""

import dataclasses
import json
import shutil

import pytest
from playwright.sync_api import sync_playwright
from projects import CLAMP, MONEY

from pytest_leanproof.gate.verdict import ClaimReport, Problem, Verdict
from pytest_leanproof.report.page import Shown, page
from pytest_leanproof.report.page.listings import Listing, marked_lines

HOSTILE = '</script><img src="http://127.0.0.1:9/x" onerror="document.title=1">{{ 7 * 7 }}'


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    assert chromium, "These tests need chromium on PATH."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def show(browser):
    """Opens a file. The page must ask for nothing else, and report no error."""
    tab, requests, errors = browser.new_page(), [], []
    tab.set_default_timeout(120_000)
    tab.on("request", lambda request: requests.append(request.url))
    tab.on("pageerror", lambda error: errors.append(error))
    tab.on("console", lambda message: errors.append(message.text))

    def open_file(path):
        tab.goto(path.as_uri())
        return tab

    yield open_file
    assert (requests, errors) == ([tab.url], [])
    tab.close()


def names(tab):
    return tab.locator(".function:visible .name").all_text_contents()


def test_the_page_shows_what_the_gate_found(shop, show):
    shop.edit(MONEY, "    return", "    if x != x:\n        y = 1\n        return y\n    return")
    shop.module(
        "src/shop/fees.py",
        """
        @proves("small", lambda result: result < 5, unchecked="the rate is current")
        def fee(n: int) -> int:
            return n
        """,
    )
    measured = {"name": CLAMP, "mutants": 9, "caught": 8, "break_a_claim": 4}
    shop.write("strength.json", json.dumps({"functions": [measured]}))
    run = shop.leanproof("report", "--cases=100", "--strength=strength.json", "-o", "out/é.html")
    assert (run.code, run.out.splitlines()[-1]) == (0, "Wrote out/é.html: 2 functions, 2 failing")
    assert "[2/2] shop." in run.out
    tab = show(shop.root / "out" / "é.html")
    assert names(tab) == ["shop.fees.fee", CLAMP]
    assert tab.locator("tfoot td").all_text_contents()[:7] == ["2", "2", "1", "0", "0", "1", "1"]
    assert "the rate is current" in tab.inner_text("#unchecked")
    fee, clamp = (each.inner_text() for each in tab.locator(".function").all())
    assert "fee(n=5) returned 5" in fee
    for phrase in ("∃ r, f x lo hi", "def model : Sig", "as recorded in the pin", "of 9 wrong"):
        assert phrase in clamp
    unreached = tab.locator(".line.unreached").all_text_contents()
    assert [line.strip() for line in unreached] == ["y = 1", "return y"]
    assert "return max(lo, min(x, hi))" in tab.locator(".line.reached").last.inner_text()


def test_the_code_after_an_unreached_elif_is_reached():
    code = "def f(x):\n if x:\n  a\n elif y:\n  b\n else:\n  c\n return x or d"
    unreached = [
        {"path": "m.py", "line": line, "source": source, "what": what, "accepted": False}
        for line, source, what in ((4, "elif y:", "never ran"), (8, "d", "was never evaluated"))
    ]
    lines = marked_lines(Listing("m.py", code), {"searched": True, "unreached": unreached})
    assert [each.state for each in lines] == ["reached"] * 3 + ["unreached"] * 4 + ["partly"]


def test_300_functions_are_filtered_searched_and_walked_by_keyboard(tmp_path, show):
    claim = ClaimReport("fits", "proved", "it fits")
    verdicts = [Verdict(f"p{n % 3}.m.f{n:03}", "verified", (), (claim,), 10) for n in range(300)]
    verdicts[7] = dataclasses.replace(
        verdicts[7],
        status="drift",
        problems=(Problem("drift", HOSTILE, HOSTILE, path=f"{HOSTILE}.py", call="f('<b>')"),),
        claims=(ClaimReport("odd", "open", HOSTILE, HOSTILE, unchecked=(HOSTILE,)),),
        notes=(HOSTILE,),
        details={"statements": {"odd": HOSTILE}},
    )
    file = Listing("m.py", f"def f():\n    return {HOSTILE!r}")
    html = page(HOSTILE, [Shown(each, [file] * (each.status == "drift")) for each in verdicts])
    (tmp_path / "page.html").write_text(html, encoding="utf-8")
    tab = show(tmp_path / "page.html")
    assert (tab.title(), tab.locator("img, b").count()) == (f"Proofs of {HOSTILE}", 0)
    assert tab.locator(".function").first.inner_text().count(HOSTILE) == 9
    assert tab.locator("tfoot td").all_text_contents()[-2:] == ["3,000", "1"]

    for key, value in (("status", "failing"), ("outcome", "unchecked")):
        tab.select_option(f"#{key}", value)
        assert names(tab) == ["p1.m.f007"]
        tab.keyboard.press("Escape")
    tab.click("button[data-package=p2]")
    assert tab.inner_text("#count") == "100 of 300"
    tab.keyboard.type("/FITS f01")
    assert names(tab) == ["p2.m.f011", "p2.m.f014", "p2.m.f017"]
    for key in ("Enter", "j", "j", "k", "Enter"):
        tab.keyboard.press(key)
    assert tab.locator(".function[open]:visible .name").all_text_contents() == ["p2.m.f014"]
    tab.keyboard.press("Escape")
    assert tab.inner_text("#count") == "300 of 300"

    def background():
        return tab.evaluate("getComputedStyle(document.body).backgroundColor")

    light = background()
    tab.emulate_media(color_scheme="dark")
    assert background() != light
    tab.click("#theme")
    assert background() == light
