"""Runs texts through the pipeline and sums up each document."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from operator import attrgetter

from spacy.tokens import Doc

from nlp.factors.accident_type import accident_type
from nlp.factors.mentions import Mention
from nlp.factors.weather import wave_height, wind_speed
from nlp.grammar.sentences import MAX_SENTENCE_TOKENS, Sentences
from nlp.lexicon.concepts import Lexicon
from nlp.pipeline.components import build_pipeline
from nlp.pipeline.findings import MAX_CHARACTERS, NOT_ENGLISH, RESCUE, Evidence, Findings, Relation, empty_findings
from nlp.pipeline.tokenizer import clean
from nlp.relations.ends import is_about, is_phrase
from nlp.relations.finder import Link
from nlp.relations.phrases import Extent

_TYPE, _SEVERITY = "accident_type", "severity"
_RESPONSE = "response"  # a concept of the lexicon that belongs to no variable


class Miner:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.nlp = build_pipeline(lexicon)
        self._factors = lexicon.factors
        self._ranks = {name: concept.rank for name, concept in lexicon.concepts.items() if concept.rank}

    def read(self, texts: Iterable[str]) -> Iterator[Findings]:
        """The findings of each text, in order."""
        cleaned = (clean(text) if len(text) <= MAX_CHARACTERS else None for text in texts)
        for doc, text in self.nlp.pipe(((text or "", text) for text in cleaned), as_tuples=True, batch_size=64):
            if text is None:
                yield empty_findings(self._factors, f"over the limit of {MAX_CHARACTERS:,} characters")
            elif text and doc._.is_english:
                yield self._sum_up(_Quoter(doc, text), doc._.mentions, doc._.links)
            else:
                yield empty_findings(self._factors, NOT_ENGLISH if text else "no text")

    def _sum_up(self, quote: "_Quoter", mentions: list[Mention], links: list[Link]) -> Findings:
        sentences: Sentences = quote.doc._.sentences
        bare = [mention for mention in mentions if mention.is_bare]
        causes = {
            mention
            for link in links
            if bare and is_phrase(sentences, link.cause)
            for mention in _named(sentences, bare, link.cause)
        }
        mentions = [mention for mention in mentions if not mention.is_bare or mention in causes]
        cited = [mention for mention in mentions if not mention.denied and mention.concept != _RESPONSE]
        relations = [self._relation(quote, link, cited) for link in links]
        states = self._states(mentions, relations)
        factors = [factor for factor, state in states.items() if state == "cited"]
        denied = {mention.concept for mention in mentions if mention.denied} - set(factors)
        nodes = {self.lexicon.node(mention.concept) for mention in cited}
        return empty_findings(self._factors) | {
            "factors": factors,
            "ruled_out": [factor for factor in states if factor in denied],
            "relations": relations,
            "evidence": list(self._evidence(quote, mentions)),
            "states": states,
            "nodes": sorted(nodes.union(*(relation["effect_nodes"] for relation in relations))),
            "accident_type": accident_type(sentences, cited, self._ranks),
            "wind_speed": wind_speed(quote.text),
            "wave_height": wave_height(quote.text),
        }

    def _relation(self, quote: "_Quoter", link: Link, cited: list[Mention]) -> Relation:
        def nodes(extent: Extent) -> list[str]:
            return sorted({self.lexicon.node(each.concept) for each in _named(quote.doc._.sentences, cited, extent)})

        first, last = min(link.cause, link.cue, link.effect or link.cue)[0], max(link.cause, link.cue)[0]
        return Relation(
            cause=quote(*link.cause),
            effect=quote(*link.effect) if link.effect else "the accident",
            cue=quote(*link.cue).lstrip(", "),
            sentence=quote.sentences(first, last),
            cause_nodes=nodes(link.cause),
            effect_nodes=nodes(link.effect) if link.effect else [_TYPE],
            hedged=link.hedged,
        )

    def _states(self, mentions: list[Mention], relations: list[Relation]) -> dict[str, str | None]:
        """Silence about a factor is "not cited" only in a text that goes into causes (for rescue, the response)."""
        named = {mention.concept for mention in mentions}
        on_causes = any(factor in named for factor in self._factors if factor != RESCUE)
        on_causes = on_causes or any(map(_explains_accident, relations))
        states: dict[str, str | None] = dict.fromkeys(self._factors, "not_cited" if on_causes else None)
        states[RESCUE] = "not_cited" if named & {RESCUE, _RESPONSE} else None
        return states | {m.concept: "cited" for m in mentions if m.concept in states and not m.denied}

    def _evidence(self, quote: "_Quoter", mentions: list[Mention]) -> Iterator[Evidence]:
        seen = set()
        for concept, start, end, denied, hedged, _ in mentions:
            if concept in self._factors and (concept, sentence := quote.sentences(start, start), denied) not in seen:
                seen.add((concept, sentence, denied))
                words = quote(start, end)
                yield Evidence(
                    factor=concept, words=words, sentence=sentence, denied=denied, hedged=hedged, mentioned=False
                )


class _Quoter:
    """Cuts words out of a document's text, which spaCy would put together again token by token."""

    def __init__(self, doc: Doc, text: str) -> None:
        self.doc, self.text = doc, text

    def __call__(self, start: int, end: int) -> str:
        last = self.doc[end - 1]
        return self.text[self.doc[start].idx : last.idx + len(last)].strip()

    def sentences(self, first: int, last: int) -> str:
        """The whole sentences that hold these two tokens, without the items of a list that stand between."""
        sentences: Sentences = self.doc._.sentences
        opening, closing = sentences.at(first), sentences.at(last)
        if sentences.index(last) - sentences.index(first) > 1:
            return " … ".join(self(each.start, each.end) for each in (opening, closing))
        return self(opening.start, closing.end)


def _explains_accident(relation: Relation) -> bool:
    """ "The collision caused damage" tells a consequence, not a cause."""
    return _TYPE in relation["effect_nodes"] and not {_TYPE, _SEVERITY} & set(relation["cause_nodes"])


def _named(sentences: Sentences, mentions: list[Mention], extent: Extent) -> list[Mention]:
    """The mentions that a relation's end is about. They are in order, and none is longer than a sentence."""
    start, end = (
        bisect_left(mentions, at, key=attrgetter("start")) for at in (extent[0] - MAX_SENTENCE_TOKENS, extent[1])
    )
    return [each for each in mentions[start:end] if is_about(sentences, extent, (each.start, each.end))]
