"""Text mining with a home's lexicon. A run reads only the texts that no earlier run has read in the same way."""

import hashlib
import json
from collections.abc import Iterable, Sequence

from nlp.errors import LexiconError
from nlp.lexicon.concepts import Lexicon, load_lexicon
from nlp.pipeline.findings import Findings
from orchestration.errors import InputError
from orchestration.home import Home
from orchestration.home.files import digest, read_json, remove, visible, write_atomically
from orchestration.home.product import code_hash


def home_lexicon(home: Home) -> Lexicon:
    own_factors = [name for name, variable in home.variables.items() if variable.own and variable.from_text]
    try:
        return load_lexicon(home.user_file("lexicon.toml"), own_factors)
    except LexiconError as error:
        raise InputError(str(error)) from None


def mine(lexicon: Lexicon, texts: Iterable[str]) -> list[Findings]:
    from nlp.pipeline.miner import Miner  # loads spaCy, which a run with no new text does not need

    return list(Miner(lexicon).read(texts))


def cached_findings(home: Home, texts: Sequence[str]) -> tuple[list[Findings], int]:
    """The findings of each text, and how many texts had to be read."""
    lexicon = home_lexicon(home)
    reading = digest([code_hash("nlp"), lexicon.model_dump()])
    cache = home.cache("text") / f"{reading}.json"
    keys = [hashlib.sha256(text.encode()).hexdigest() for text in texts]
    with home.cache_lock("text"):
        known: dict[str, Findings] = read_json(cache) if cache.exists() else {}
        new = {key: text for key, text in zip(keys, texts, strict=True) if key not in known}
        if new:
            known |= zip(new, mine(lexicon, new.values()), strict=True)
            write_atomically(cache, json.dumps(known))  # `write_json` indents, which takes five times as long
            for stale in set(visible(cache.parent)) - {cache}:
                remove(stale)
    return [known[key] for key in keys], len(new)
