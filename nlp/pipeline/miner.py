"""Runs texts through the pipeline and sums up each document."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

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
# Concepts of the lexicon that are no state of a variable.
_ANY_ACCIDENT, _RESPONSE = "accident", "response"


class Miner:
    def __init__(self, lexicon: Lexicon, model: str | None = None) -> None:
        self.lexicon = lexicon
        self.nlp = build_pipeline(lexicon, model)

    def read(self, texts: Iterable[str]) -> Iterator[Findings]:
        """The findings of each text, in order."""
        admitted = ((clean(text) if len(text) <= MAX_CHARACTERS else "", len(text)) for text in texts)
        for doc, length in self.nlp.pipe(admitted, as_tuples=True, batch_size=64):
            if length > MAX_CHARACTERS:
                yield unread_findings(f"over the limit of {MAX_CHARACTERS:,} characters", self.lexicon.factors)
            elif len(doc) and doc._.is_english:
                yield self._sum_up(doc, doc._.sentences)
            else:
                yield unread_findings(NOT_ENGLISH if len(doc) else "no text", self.lexicon.factors)

    def _sum_up(self, doc: Doc, sentences: Sentences) -> Findings:
        mentions: list[Mention] = doc._.mentions
        cited = [mention for mention in mentions if not mention.denied and mention.concept != _RESPONSE]
        nodes_at: dict[int, set[str]] = defaultdict(set)
        for mention in cited:
            for token in range(mention.start, mention.end):
                nodes_at[token].add(self.lexicon.node(mention.concept))
        relations = [_relation(doc, link, nodes_at) for link in doc._.links]
        states = self._states(mentions, relations)
        return Findings(
            factors=[factor for factor, state in states.items() if state == "cited"],
            relations=relations,
            evidence=list(self._evidence(doc, mentions)),
            states=states,
            nodes=sorted(
                {
                    *(node for nodes in nodes_at.values() for node in nodes),
                    *(node for relation in relations for node in relation["effect_nodes"]),
                }
            ),
            accident_type=self._accident_type(cited),
            wind_speed=_first(wind_speed, doc.text.lower()),
            wave_height=_first(wave_height, doc.text.lower()),
            unread=None,
        )

    def _states(self, mentions: list[Mention], relations: list[Relation]) -> dict[str, str | None]:
        """Silence about a factor is "not cited" only in a text that goes into causes (for rescue, the response)."""
        named = {mention.concept for mention in mentions}
        cited = {mention.concept for mention in mentions if not mention.denied}
        on_response = bool(named & {_RESCUE, _RESPONSE})
        on_causes = bool(named & set(self.lexicon.factors) - {_RESCUE}) or any(map(_explains_accident, relations))
        return {
            factor: "cited"
            if factor in cited
            else "not_cited"
            if (on_response if factor == _RESCUE else on_causes)
            else None
            for factor in self.lexicon.factors
        }

    def _evidence(self, doc: Doc, mentions: list[Mention]) -> Iterator[Evidence]:
        seen = set()
        for concept, start, end, denied, hedged in mentions:
            key = (concept, doc._.sentences.index(start), denied)
            if self.lexicon.concepts[concept].factor and key not in seen:
                seen.add(key)
                sentence = _sentence_text(doc, start, start)
                yield Evidence(
                    factor=concept, words=doc[start:end].text, sentence=sentence, denied=denied, hedged=hedged
                )

    def _accident_type(self, cited: list[Mention]) -> str | None:
        """The first type in the lexicon's order that the text asserts: a collision and the sinking after it is a collision."""
        named = {mention.concept for mention in cited} - {_ANY_ACCIDENT}
        return next(
            (name for name in self.lexicon.concepts if name in named and self.lexicon.node(name) == _TYPE), None
        )


def _explains_accident(relation: Relation) -> bool:
    """ "The collision caused damage" tells a consequence, not a cause."""
    return _TYPE in relation["effect_nodes"] and not {_TYPE, _SEVERITY} & set(relation["cause_nodes"])


def _first(measure: Callable[[str], float | None], text: str) -> float | None:
    sentences = (sentence for line in text.split("\n") for sentence in line.split(". "))
    return next((value for sentence in sentences if (value := measure(sentence[:1000])) is not None), None)


def _sentence_text(doc: Doc, first: int, last: int) -> str:
    opening, closing = doc._.sentences.at(first), doc._.sentences.at(last)
    return doc[opening.start : closing.start + len(closing.words)].text.strip()


def _relation(doc: Doc, link: Link, nodes_at: dict[int, set[str]]) -> Relation:
    def nodes(start: int, end: int) -> list[str]:
        return sorted({node for token in range(start, end) for node in nodes_at.get(token, ())})

    first = min(link.cause[0], link.cue[0], (link.effect or link.cue)[0])
    return Relation(
        cause=doc[slice(*link.cause)].text,
        effect=doc[slice(*link.effect)].text if link.effect else "the accident",
        cue=doc[slice(*link.cue)].text,
        sentence=_sentence_text(doc, first, link.cue[0]),
        cause_nodes=nodes(*link.cause),
        effect_nodes=nodes(*link.effect) if link.effect else [_TYPE],
        hedged=link.hedged,
    )
