"""The report in a real browser, offline."""

import shutil
from pathlib import Path

import pytest

HOSTILE = "<img src=x onerror=alert(1)>"


def test_figures_and_players_work_and_names_stay_text(sat, old, browser):
    Path("wav/test_00.wav").rename(f"wav/{HOSTILE}.wav")
    Path("wav/metadata.csv").write_text(
        f"file_name,speaker,phonemes\n{HOSTILE}.wav,{HOSTILE},z aa m\ntest_01.wav,bo,sh iy z w\n"
    )
    sat("evaluate wav --model model --table phoneme_table.csv --out report.html")
    shutil.rmtree("wav")

    page, requests = browser().new_page(offline=True, viewport={"width": 360, "height": 700}), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(Path("report.html").resolve().as_uri())
    page.wait_for_function("document.querySelector('audio').readyState > 0")
    assert page.evaluate("document.querySelector('audio').duration") == pytest.approx(
        0.35, abs=0.15
    )
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 2
    assert page.inner_text("main").count(HOSTILE) == 2
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert len([url for url in requests if not url.startswith("data:")]) == 1
