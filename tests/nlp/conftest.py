import pytest

from nlp.lexicon.concepts import load_lexicon
from nlp.pipeline.miner import Miner


@pytest.fixture(scope="session")
def miner():
    return Miner(load_lexicon())


@pytest.fixture
def read(miner):
    return lambda text: next(miner.read([text]))
