"""Runs texts through the pipeline and sums up each document."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from spacy.tokens import Doc

from nlp.factors.mentions import Mention
from nlp.factors.weather import wave_height, wind_speed
from nlp.grammar.sentences import Sentences
from nlp.lexicon.concepts import Lexicon
from nlp.pipeline.components import build_pipeline
from nlp.pipeline.findings import MAX_CHARACTERS, NOT_ENGLISH, Evidence, Findings, Relation, unread_findings
from nlp.pipeline.tokenizer import clean
from nlp.relations.finder import Link

_TYPE, _SEVERITY, _RESCUE = "accident_type", "severity", "sar_support"
_OPENING_TOKENS = 100  # a long report names its accident first, and many other kinds later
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
                yield unread_findings(f"over the limit of {MAX_CHARACTERS:,} characters", self._factors)
            elif text and doc._.is_english:
                yield self._sum_up(_Quoter(doc, text), doc._.mentions, doc._.links)
            else:
                yield unread_findings(NOT_ENGLISH if text else "no text", self._factors)

    def _sum_up(self, quote: "_Quoter", mentions: list[Mention], links: list[Link]) -> Findings:
        cited = [mention for mention in mentions if not mention.denied and mention.concept != _RESPONSE]
        nodes_at: dict[int, set[str]] = defaultdict(set)
        for mention in cited:
            for token in range(mention.start, mention.end):
                nodes_at[token].add(self.lexicon.node(mention.concept))
        relations = [_relation(quote, link, nodes_at) for link in links]
        states = self._states(mentions, relations)
        typed = [mention for mention in cited if mention.concept in self._ranks]
        types = [mention.concept for mention in typed if mention.start < typed[0].start + _OPENING_TOKENS]
        nodes = set().union(*nodes_at.values(), *(relation["effect_nodes"] for relation in relations))
        return Findings(
            factors=[factor for factor, state in states.items() if state == "cited"],
            relations=relations,
            evidence=list(self._evidence(quote, mentions)),
            states=states,
            nodes=sorted(nodes),
            accident_type=min(types, key=self._ranks.__getitem__, default=None),
            wind_speed=wind_speed(quote.text),
            wave_height=wave_height(quote.text),
            unread=None,
        )

    def _states(self, mentions: list[Mention], relations: list[Relation]) -> dict[str, str | None]:
        """Silence about a factor is "not cited" only in a text that goes into causes (for rescue, the response)."""
        named = {mention.concept for mention in mentions}
        on_causes = any(factor in named for factor in self._factors if factor != _RESCUE)
        on_causes = on_causes or any(map(_explains_accident, relations))
        states: dict[str, str | None] = dict.fromkeys(self._factors, "not_cited" if on_causes else None)
        states[_RESCUE] = "not_cited" if named & {_RESCUE, _RESPONSE} else None
        return states | {m.concept: "cited" for m in mentions if m.concept in states and not m.denied}

    def _evidence(self, quote: "_Quoter", mentions: list[Mention]) -> Iterator[Evidence]:
        seen = set()
        for concept, start, end, denied, hedged in mentions:
            if concept in self._factors and (concept, sentence := quote.sentences(start, start), denied) not in seen:
                seen.add((concept, sentence, denied))
                yield Evidence(factor=concept, words=quote(start, end), sentence=sentence, denied=denied, hedged=hedged)


class _Quoter:
    """Cuts words out of a document's text, which spaCy would put together again token by token."""

    def __init__(self, doc: Doc, text: str) -> None:
        self.doc, self.text = doc, text

    def __call__(self, start: int, end: int) -> str:
        last = self.doc[end - 1]
        return self.text[self.doc[start].idx : last.idx + len(last)].strip()

    def sentences(self, first: int, last: int) -> str:
        """The whole sentences that hold these two tokens."""
        sentences: Sentences = self.doc._.sentences
        closing = sentences.at(last)
        return self(sentences.at(first).start, closing.start + len(closing.words))


def _explains_accident(relation: Relation) -> bool:
    """ "The collision caused damage" tells a consequence, not a cause."""
    return _TYPE in relation["effect_nodes"] and not {_TYPE, _SEVERITY} & set(relation["cause_nodes"])


def _relation(quote: _Quoter, link: Link, nodes_at: dict[int, set[str]]) -> Relation:
    def nodes(start: int, end: int) -> list[str]:
        return sorted({node for token in range(start, end) for node in nodes_at.get(token, ())})

    return Relation(
        cause=quote(*link.cause),
        effect=quote(*link.effect) if link.effect else "the accident",
        cue=quote(*link.cue).lstrip(", "),
        sentence=quote.sentences(min(link.cause, link.cue, link.effect or link.cue)[0], max(link.cause, link.cue)[0]),
        cause_nodes=nodes(*link.cause),
        effect_nodes=nodes(*link.effect) if link.effect else [_TYPE],
        hedged=link.hedged,
    )
