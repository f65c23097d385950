"""How well the conclusions and factors of reports are read.

    python -m benchmarks.reports [--data DIR] [--part held-out|development] [--show]

`--part` chooses among the abstracts. Work on the rules with `--part development` only.
"""

from pathlib import Path

import pandas as pd

from benchmarks.measuring import data_parser
from benchmarks.text import precision, print_figures, text_hash
from nlp.lexicon.concepts import load_lexicon
from nlp.pipeline.findings import RESCUE, Statement
from nlp.pipeline.miner import Miner
from orchestration.readers.reports import Report, read_report
from orchestration.tools.extract import report_findings


def labels(name):
    return pd.read_csv(Path(__file__).with_name(name), comment="#", keep_default_na=False, dtype={"key": str})


def abstracts(data):
    """Each abstract as a report whose conclusions are already found: a probable cause, or a safety issue a line."""
    for issues in pd.read_csv(data / "hfacs/summaries.csv")["Safety Issues"]:
        lines = [line.strip() for line in issues.splitlines() if line.strip()]
        statements = [Statement(line, "contributed") for line in lines]
        yield text_hash(issues)[:6], Report(issues, "\n\n".join(lines), None, statements, None)


def other_abstract_texts(data):
    """Every abstract's summary, and the statements of those whose factors have no labels."""
    labelled = set(labels("abstract_labels.csv")["key"])
    yield from pd.read_csv(data / "hfacs/summaries.csv")["Summary"].dropna()
    yield from (report.own for key, report in abstracts(data) if key not in labelled)


def arcs(findings):
    """Each relation whose ends name two different variables, once for each such pair."""
    for relation in findings["relations"]:
        for cause in relation["cause_nodes"]:
            for effect in set(relation["effect_nodes"]) - {cause}:
                arc = f"{relation['cause']} [{cause}] => {relation['effect']} [{effect}]"
                item = (relation["sentence"], "arc", arc)
                yield text_hash(*item)[:12], item


def arc_precision(name, stated, show):
    for key, (sentence, _, arc) in stated.items() if show else ():
        print(key, *(" ".join(words.split()) for words in (arc, sentence)), sep="\t")
    return precision(name, stated)


def scores(name, findings, factors, show):
    found = {(key, factor) for key, each in findings.items() for factor in each["factors"] if factor != RESCUE}
    true = {(key, factor) for key, names in factors.items() for factor in names.split()}
    stated = dict(arc for each in findings.values() for arc in arcs(each))
    if show:
        print("wrong", *sorted(found - true), "missed", *sorted(true - found), sep="\n")
    right = len(found & true)
    return {
        f"Precision of factors in {name} ({right} of {len(found)})": right / len(found),
        f"Recall of factors in {name} ({right} of {len(true)})": right / len(true),
        **arc_precision(name, stated, show),
    }


def main():
    parser = data_parser(__doc__)
    parser.add_argument("--part", choices=["held-out", "development"], default="held-out")
    parser.add_argument("--show", action="store_true", help="also print the errors, and the arcs to label")
    options = parser.parse_args()
    miner = Miner(load_lexicon())

    def read(report):
        return report_findings(report, miner.read, miner.lexicon.factors)

    full = labels("report_labels.csv").set_index("file")
    findings = {file: read(read_report(next(options.data.glob(f"*reports/**/{file}")))) for file in full.index}
    # A statement may be split or joined, but another section would differ by more.
    sections = sum(abs(len(findings[file]["conclusions"]) - n) <= n // 5 for file, n in full["statements"].items())
    figures = {f"Conclusions found ({sections} of {len(full)})": sections / len(full)}
    figures |= scores("reports", findings, full["factors"], options.show)

    short = labels("abstract_labels.csv").query("part == @options.part").set_index("key")
    findings = {key: read(report) for key, report in abstracts(options.data) if key in short.index}
    figures |= scores(f"{len(findings)} abstracts", findings, short["factors"], options.show)
    if options.part == "held-out":
        rest = dict(arc for found in miner.read(other_abstract_texts(options.data)) for arc in arcs(found))
        figures |= arc_precision("the rest of the abstracts", rest, options.show)
    print_figures(figures)


if __name__ == "__main__":
    main()
