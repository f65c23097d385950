"""The spaCy components, and the pipeline that holds them.

highsea_sentences   sets sentence starts, `doc._.sentences` and `doc._.is_english`
highsea_mentions    sets `doc._.mentions`
highsea_relations   sets `doc._.links`
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from spacy.attrs import LOWER, SENT_START
from spacy.language import Language
from spacy.tokens import Doc
from spacy.vocab import Vocab

from nlp.factors.aftermath import consequences
from nlp.factors.mentions import MentionFinder
from nlp.grammar.asides import is_aside, is_general
from nlp.grammar.denials import is_ruled_out, is_taken_back
from nlp.grammar.language import is_english
from nlp.grammar.sentences import Sentences
from nlp.lexicon.concepts import Lexicon
from nlp.pipeline.tokenizer import WordTokenizer
from nlp.relations.finder import RelationFinder

for _name in ("sentences", "is_english", "mentions", "links"):
    Doc.set_extension(_name, default=None, force=True)


@Language.factory("highsea_sentences")
def make_sentences(nlp: Language, name: str) -> Callable[[Doc], Doc]:
    word: Callable[[int], Any] = lru_cache(maxsize=200_000)(nlp.vocab.strings.__getitem__)

    def split_sentences(doc: Doc) -> Doc:
        words = list(map(word, doc.to_array(LOWER).tolist()))
        doc._.sentences = sentences = Sentences(doc, words)
        doc._.is_english = is_english(words)
        starts: Any = np.full((len(doc), 1), -1, dtype=np.int64)
        starts[sentences.starts] = 1
        return doc.from_array([SENT_START], starts.view(np.uint64))

    return split_sentences


@Language.factory("highsea_mentions")
def make_mentions(nlp: Language, name: str, lexicon: dict[str, Any]) -> Callable[[Doc], Doc]:
    finder = MentionFinder(nlp, Lexicon(**lexicon))

    def find_mentions(doc: Doc) -> Doc:
        sentences = doc._.sentences
        found = finder(doc, sentences) if doc._.is_english else []
        void = {m for m in found if m.concept in finder.factors and is_general(sentences.at(m.start))}
        void |= consequences(sentences, found)
        denied = {m for m in found if is_ruled_out(sentences, m.start)}
        denied |= {m for m in found if m.concept in finder.factors and is_taken_back(sentences, m.start)}
        doc._.mentions = [
            mention._replace(denied=True, is_bare=False) if mention in denied else mention
            for mention in found
            if mention not in void and not is_aside(sentences, mention.start)
        ]
        return doc

    return find_mentions


@Language.factory("highsea_relations")
def make_relations(nlp: Language, name: str) -> Callable[[Doc], Doc]:
    finder = RelationFinder(nlp)

    def find_relations(doc: Doc) -> Doc:
        sentences = doc._.sentences
        found = finder(doc, sentences) if doc._.is_english else []
        doc._.links = [link for link in found if not is_aside(sentences, link.cue[0])]
        return doc

    return find_relations


def build_pipeline(lexicon: Lexicon) -> Language:
    # The rules read only the lower-case form, and working out a new word's other attributes takes most of the time.
    nlp = Language(Vocab(lex_attr_getters={LOWER: str.lower}))
    nlp.tokenizer = WordTokenizer(nlp.vocab)
    nlp.add_pipe("highsea_sentences")
    nlp.add_pipe("highsea_mentions", config={"lexicon": lexicon.model_dump()})
    nlp.add_pipe("highsea_relations")
    return nlp
