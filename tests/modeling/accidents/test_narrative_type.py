import random

import pandas as pd

from modeling.accidents.narrative_type import LEAST_EXAMPLES, learnt_types

WORDS = {"fire": "smoke galley flames hot", "occupational": "ladder cook wrist hospital"}


def synthetic(count, words=WORDS):
    pick = random.Random(1)
    types = pick.choices(sorted(words), k=count)
    narratives = [
        f"On day {n} the ship " + " ".join(pick.choices(words[each].split(), k=3)) for n, each in enumerate(types)
    ]
    return pd.DataFrame({"narrative": narratives, "accident_type": types, "from_narrative": [[]] * count})


def test_types_are_recovered_and_a_text_in_other_words_gets_none():
    rows = synthetic(300)
    wanted = pd.Series(rows.index >= 200)
    rows.loc[299, "narrative"] = "Le navire a sombré"
    found = learnt_types(rows["narrative"], rows["accident_type"].mask(wanted), wanted)
    assert found.to_dict() == rows["accident_type"][200:299].to_dict()


def test_too_few_examples_teach_nothing():
    rows = synthetic(LEAST_EXAMPLES)
    wanted = pd.Series(rows.index == 0)
    assert learnt_types(rows["narrative"], rows["accident_type"].mask(wanted), wanted).empty
