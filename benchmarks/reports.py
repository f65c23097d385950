"""How well the conclusions and factors of full reports are read.

    python -m benchmarks.reports [--data DIR] [--part held-out|development] [--show]

Work on the rules with `--part development` only.
"""

from pathlib import Path

import pandas as pd

from benchmarks.measuring import data_parser
from benchmarks.text import precision, print_figures, text_hash
from nlp.lexicon.concepts import load_lexicon
from nlp.pipeline.findings import RESCUE
from nlp.pipeline.miner import Miner
from orchestration.readers.reports import read_report
from orchestration.tools.extract import report_findings

LABELS = Path(__file__).with_name("report_labels.csv")


def arcs(findings):
    """Each relation whose ends name two different variables, once for each such pair."""
    for relation in findings["relations"]:
        for cause in relation["cause_nodes"]:
            for effect in set(relation["effect_nodes"]) - {cause}:
                item = (
                    relation["sentence"],
                    "arc",
                    f"{relation['cause']} [{cause}] => {relation['effect']} [{effect}]",
                )
                yield text_hash(*item)[:12], item


def main():
    parser = data_parser(__doc__)
    parser.add_argument("--part", choices=["held-out", "development"], default="held-out")
    parser.add_argument("--show", action="store_true", help="also print each report's errors, and the arcs to label")
    options = parser.parse_args()
    labels = pd.read_csv(LABELS, comment="#", keep_default_na=False).query("part == @options.part")
    miner = Miner(load_lexicon())
    sections, found, true, stated = 0, set(), set(), {}
    for label in labels.itertuples():
        report = read_report(next(options.data.glob(f"*reports/**/{label.file}")))
        findings = report_findings(report, miner.read, miner.lexicon.factors)
        # A statement may be split or joined, but another section would differ by more.
        sections += abs(len(findings["conclusions"]) - label.statements) <= label.statements // 5
        cited, labelled = set(findings["factors"]) - {RESCUE}, set(label.factors.split())
        found |= {(label.file, factor) for factor in cited}
        true |= {(label.file, factor) for factor in labelled}
        stated |= dict(arcs(findings))
        if options.show:
            counts = f"{len(findings['conclusions'])} of {label.statements} statements"
            print(label.file, counts, f"wrong {sorted(cited - labelled)}", f"missed {sorted(labelled - cited)}")
    for key, (sentence, _, arc) in stated.items() if options.show else ():
        print(key, *(" ".join(words.split()) for words in (arc, sentence)), sep="\t")
    right = len(found & true)
    print_figures(
        {
            f"Conclusions found ({sections} of {len(labels)})": sections / len(labels),
            f"Precision of factors ({right} of {len(found)})": right / len(found),
            f"Recall of factors ({right} of {len(true)})": right / len(true),
            **precision("reports", stated),
        }
    )


if __name__ == "__main__":
    main()
