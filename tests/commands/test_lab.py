"""The starting notebook in JupyterLab, in a real browser."""

import os
import socket
import subprocess
import sys
import time

import numpy as np

from sat.audio import save_audio
from sat.phonology.g2p import pronounce
from sat.synthesis.voices import Voice


def test_an_upload_and_a_recording_are_assessed(sat, browser, tmp_path):
    words = [word.pronunciations[0] for word in pronounce("the load is long", stress=True)]
    save_audio(
        clip := tmp_path / "load.wav", Voice("ljspeech").say(words, np.random.default_rng(0))
    )
    sat("init", tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [
        sys.executable,
        "-m",
        "jupyterlab",
        "--no-browser",
        "--ip=127.0.0.1",
        f"--port={port}",
    ]
    command += ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    command += ["--allow-root"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    own = {
        f"JUPYTER{name}_DIR": str(tmp_path / ".jupyter")
        for name in ("_CONFIG", "_RUNTIME", "LAB_WORKSPACES")
    }
    microphone = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
    page = browser(*microphone, f"--use-file-for-fake-audio-capture={clip}%noloop").new_page()
    page.set_default_timeout(60_000)
    with subprocess.Popen(
        command, cwd=tmp_path, env=os.environ | own | {"JUPYTER_TOKEN": "t"}
    ) as lab:
        try:
            while lab.poll() is None and socket.socket().connect_ex(("127.0.0.1", port)):
                time.sleep(0.2)
            page.goto(f"http://127.0.0.1:{port}/lab/tree/start.ipynb?token=t")
            page.get_by_text("| Idle").wait_for()
            page.get_by_role("menuitem", name="Run", exact=True).click()
            page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
            with page.expect_file_chooser() as chooser:
                page.locator("button.widget-upload").click()
            chooser.value.set_files(clip)
            page.get_by_text("load.wav is ready").wait_for()
            page.get_by_placeholder("The sentence that is said").fill("The road is long")
            page.get_by_role("button", name="Assess").click()
            advice = page.locator(".detail").get_by_text("you said /l/")
            page.get_by_text("→ l").click()
            advice.wait_for()
            page.get_by_role("button", name="Record").click()
            page.get_by_role("button", name="Stop", exact=True).wait_for()
            page.wait_for_timeout(2500)
            page.get_by_role("button", name="Stop", exact=True).click()
            page.get_by_text("Your recording is ready").wait_for()
            advice.wait_for(state="detached")
            page.get_by_role("button", name="Assess").click()
            page.locator(".jp-OutputArea audio").wait_for(state="attached")
            assert "pronunciation" in page.locator(".sat-assess").inner_text()
        finally:
            page.screenshot(path=tmp_path / "lab.png")
            lab.terminate()
