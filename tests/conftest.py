import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def corpora():
    """The folder of real corpora."""
    if not os.environ.get("SAT_CORPORA"):
        pytest.skip("SAT_CORPORA is not set")
    return Path(os.environ["SAT_CORPORA"]).resolve()


@pytest.fixture(scope="session")
def seed_fixtures(corpora):
    """Files made by Speech-Attribute-Transcription, kept beside the corpora."""
    folder = corpora.parent / "seed_tool" / "fixtures"
    if not folder.is_dir():
        pytest.skip(f"{folder} is missing")
    return folder
