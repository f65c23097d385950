import os

import pytest

from nlp.lexicon.concepts import load_lexicon
from nlp.pipeline.miner import Miner


@pytest.fixture(scope="session")
def miner():
    return Miner(load_lexicon())


@pytest.fixture(scope="session")
def trained_miner():
    if not (model := os.environ.get("HIGHSEA_SPACY_MODEL")):
        pytest.skip("HIGHSEA_SPACY_MODEL does not name a trained pipeline")
    return Miner(load_lexicon(), model)


@pytest.fixture(params=["miner", "trained_miner"])
def read(request):
    """Reads one text, by the rules alone and then on a trained pipeline."""
    reader = request.getfixturevalue(request.param)
    return lambda text: next(reader.read([text]))
