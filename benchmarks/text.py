"""Accuracy and speed of the text mining.

    python -m benchmarks.text [--data DIR] [--peer PIPELINE] [--part held-out|development] [--show-sample]

A hash of each text puts 40% of every set in the held-out part. Work on the rules with `--part development` only.
"""

import csv
import hashlib
import re
from pathlib import Path

import pandas as pd
import spacy

from benchmarks.measuring import cpu_seconds, data_parser
from nlp.lexicon.concepts import load_lexicon
from nlp.pipeline.miner import Miner

LABELS = Path(__file__).with_name("text_labels.csv")


def text_hash(*parts):
    return hashlib.sha256(" ".join(" ".join(parts).split()).encode()).hexdigest()


def fifth(text):
    return int(text_hash(text)[:2], 16) % 5


def is_held_out(text):
    return fifth(text) < 2


def f1(found, true):
    return 2 * len(found & true) / (len(found) + len(true))


def holds(span, noun):
    return re.search(rf"(?<!\w){re.escape(noun)}(?!\w)", span)


def semeval(miner, data, in_part):
    lines = (data / "causal/semeval2010_task8_train.txt").read_text().split("\n")
    marked = [(line.split("\t", 1)[1][1:-1], label) for line, label in zip(lines[:-1:4], lines[1::4], strict=True)]
    cases = [(text, line, label) for line, label in marked if in_part(text := re.sub("</?e[12]>", "", line))]
    found, true, lengths = set(), set(), []
    for number, ((_, line, label), findings) in enumerate(zip(cases, miner.read(c[0] for c in cases), strict=True)):
        nouns = dict(re.findall("<(e[12])>(.*?)</e", line))
        if label.startswith("Cause-Effect"):
            true.add((number, *re.findall("e[12]", label)))
        for relation in findings["relations"]:
            for cause, effect in (("e1", "e2"), ("e2", "e1")):
                if holds(relation["cause"], nouns[cause]) and holds(relation["effect"], nouns[effect]):
                    found.add((number, cause, effect))
                    lengths += [len(relation["cause"].split()), len(relation["effect"].split())]
    return {
        f"SemEval directed F1 ({len(true)} pairs in {len(cases):,} sentences)": f1(found, true),
        "SemEval precision": len(found & true) / len(found),
        "SemEval recall": len(found & true) / len(true),
        "SemEval words a span, mean": sum(lengths) / len(lengths),
    }


def column(paths, name):
    texts = set()
    for path in paths:
        with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
            texts |= {row[name] for row in csv.DictReader(file) if (row[name] or "").strip()}
    return sorted(texts)


def unread_maib(data, narratives):
    """MAIB's summaries, and the narratives in its other files, less those that share a sentence with `narratives`."""
    summaries = pd.read_csv(data / "maib/occurrences_merged.csv")["short_description_occ"]
    later = pd.read_csv(data / "maib/affected_persons.csv.gz", sep=";")["Description"]
    known = {sentence for text in narratives for sentence in sentences_of(text)}
    return sorted({text for text in [*summaries.dropna(), *later.dropna()] if known.isdisjoint(sentences_of(text))})


def sentences_of(text):
    return " ".join(text.lower().split()).rstrip(".").split(". ")


def stated(miner, texts):
    """Every cited factor and every relation, as (sentence, kind, finding)."""
    for findings in miner.read(texts):
        yield from ((e["sentence"], "factor", e["factor"]) for e in findings["evidence"] if not e["denied"])
        yield from ((r["sentence"], "relation", f"{r['cause']} => {r['effect']}") for r in findings["relations"])


def sample(items, size, skip=0):
    """The findings of sentences taken in the order of their hashes: a random draw that can be repeated."""
    by_sentence = {}
    for item in items:
        by_sentence.setdefault(item[0], {})[text_hash(*item)[:12]] = item
    drawn = sorted(by_sentence, key=lambda sentence: text_hash(sentence)[::-1], reverse=True)[skip : skip + size]
    return {key: item for sentence in drawn for key, item in by_sentence[sentence].items()}


def precision(name, findings):
    labels = pd.read_csv(LABELS, comment="#", dtype={"key": str}, index_col="key")["correct"]
    scores = {}
    for kind in sorted({item[1] for item in findings.values()}):
        verdicts = labels.reindex([key for key, item in findings.items() if item[1] == kind])
        counts = f"{verdicts.sum():.0f} of {verdicts.count()}; {verdicts.isna().sum()} without a label"
        scores[f"Precision of {kind}s in {name}, model-labelled ({counts})"] = verdicts.mean()
    return scores


def words_a_second(read, texts):
    return sum(len(text.split()) for text in texts) / cpu_seconds(lambda: list(read(texts)))


def main():
    parser = data_parser(__doc__)
    parser.add_argument("--peer", help="en_core_web_sm or its folder, to time its parser on the same narratives")
    parser.add_argument("--part", choices=["held-out", "development"], default="held-out")
    parser.add_argument("--show-sample", action="store_true", help="print the findings to label, and stop")
    parser.add_argument("--peer-texts", type=int, help="time the peer on so many narratives, not on all")
    options = parser.parse_args()

    def in_part(text):
        return is_held_out(text) == (options.part == "held-out")

    gisis = column(options.data.glob("gisis_legacy/*.csv"), "SummaryOfEvents")
    maib = column([options.data / "maib/occurrences_conditions.csv"], "Description")
    miner = Miner(load_lexicon())
    speed = words_a_second(miner.read, gisis)  # first, while the pipeline has seen no word
    # Of the narratives, the second fifth has been used to write rules too.
    narratives = [text for text in gisis + maib if (fifth(text) == 0) == (options.part == "held-out")]
    found = list(stated(miner, narratives))
    factors = [item for item in found if item[1] == "factor"]
    drawn = {
        "narratives, first draw": sample(found, 600),
        "narratives, second draw": sample(factors, 200, skip=340),
        "narratives, third draw": sample(factors, 300, skip=560),
        "narratives, fourth draw": sample(factors, 300, skip=860),
        "unread MAIB texts": sample(stated(miner, unread_maib(options.data, maib)), 200),
    }
    if options.show_sample:
        for name, findings in drawn.items():
            for key, (sentence, kind, finding) in findings.items():
                print(name, key, kind, *(" ".join(words.split()) for words in (finding, sentence)), sep="\t")
        return

    figures = semeval(miner, options.data, in_part)
    if options.part == "held-out":
        for name, findings in drawn.items():
            figures |= precision(name, findings)
    figures[f"Words a CPU second, {len(gisis):,} GISIS narratives"] = speed
    if options.peer:
        parse = spacy.load(options.peer, enable=["tok2vec", "parser"]).pipe
        peer = words_a_second(parse, sorted(gisis, key=text_hash)[: options.peer_texts])
        figures |= {"Words a CPU second, the peer's parser": peer, "Times the peer": speed / peer}
    print_figures(figures)


def print_figures(figures):
    print("| Figure | Value |\n| --- | ---: |")
    for figure, value in figures.items():
        print(f"| {figure} | {value:,.{0 if value > 100 else 1 if value > 1 else 3}f} |")


if __name__ == "__main__":
    main()
