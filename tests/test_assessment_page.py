"""The learner's and the therapist's pages, in a real browser."""

import numpy as np
import pytest

from sat.phones.assessment import assess_frames
from sat.phones.evidence import ideal_frames
from sat.phones.profile import speaker_profiles
from sat.phones.profile_page import save_profiles
from sat.phonology.g2p import Word, pronounce
from sat.phonology.mapping import PhoneTable

ENGLISH = PhoneTable.load("english")
# Notes the pitch in the middle of whatever is played, and how long it lasts.
LISTEN = """
window.played = [];
const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function (when, offset, seconds) {
  const rate = this.buffer.sampleRate, middle = Math.round((offset + seconds / 2) * rate);
  const part = this.buffer.getChannelData(0).slice(middle - rate / 50, middle + rate / 50);
  played.push([part.filter((x, i) => i && x * part[i - 1] < 0).length * 12.5, seconds]);
  start.call(this, when, offset, seconds);
};
"""


@pytest.fixture
def open_page(browser):
    page, trouble = browser().new_page(offline=True, viewport={"width": 360, "height": 700}), []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda r: r.url.startswith(("file:", "data:")) or trouble.append(r.url))
    page.add_init_script(LISTEN)
    yield lambda path: page.goto(path.as_uri()) and page
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.close()
    assert not trouble


def assess(said, words, **options):
    """Each phoneme of the recording is a tone, 200 Hz above the one before."""
    frames = ideal_frames(said, ENGLISH)
    pitch = np.repeat(200 * np.arange(1, len(said.split()) + 1), 1600)
    tones = 0.3 * np.sin(2 * np.pi * np.cumsum(pitch) / 16000 + 0.1)
    audio = {"array": tones.astype(np.float32), "sampling_rate": 16000}
    return assess_frames(frames, words, table=ENGLISH, audio=audio, **options)


def test_a_click_plays_the_phoneme_and_gives_advice(open_page, tmp_path):
    result = assess("_ ay s ih ng k s ow _", pronounce("I think so"))
    page = open_page(result.save(tmp_path / "a.html"))
    assert "research aid" in page.inner_text("main")
    colour = "button => getComputedStyle(button).backgroundColor"
    right, wrong = page.locator(".sound.correct").first, page.locator(".sound.substituted")
    assert right.evaluate(colour) != wrong.evaluate(colour)
    wrong.click()
    advice = page.inner_text(".detail")
    assert "think: you said /s/ for /θ/; it should be dental, not alveolar" in advice
    assert "tip of the tongue" in advice
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert "/ɪ/ was right" in page.inner_text(".detail")
    page.wait_for_function("played.length == 2")
    pitches, lengths = np.transpose(page.evaluate("played"))
    np.testing.assert_allclose(pitches, [600, 800], atol=40)
    assert (lengths < 0.2).all()


def test_words_names_and_speakers_stay_text(open_page, tmp_path):
    odd = '"><img src=x onerror=alert(1)><script>alert(2)'
    result = assess("_ s ow _", [Word(odd, (("z", "ow"),))], file=odd)
    page = open_page(result.save(tmp_path / "a.html"))
    page.click(".sound.substituted")
    assert page.inner_text("button.word") == odd and odd in page.inner_text(".detail")
    rows = [{"speaker": "<img src=x>", "date": day} for day in ("2025-01-01", "2025-02-01")]
    save_profiles(tmp_path / "p.html", speaker_profiles((result, row) for row in rows), {})
    page = open_page(tmp_path / "p.html")
    assert "Speaker <img src=x>" in page.inner_text("main")
    assert "devoicing" in page.inner_text("main")
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True]
