"""The type of an accident, learnt from the narratives of those whose type is recorded."""

import re

import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

LEAST_EXAMPLES = 100
_LEAST_KNOWN_WORDS = 5  # "See attached report" tells of no type


def _words(narrative: str) -> list[str]:
    return re.findall(r"[^\W\d]{2,}", narrative.lower())


def learnt_types(narratives: pd.Series, recorded: pd.Series, wanted: pd.Series) -> pd.Series:
    """Types for the `wanted` rows, by TF-IDF and a linear classifier. A row that it cannot judge is left out."""
    examples = pd.DataFrame({"narrative": narratives, "type": recorded}).dropna().drop_duplicates()
    asked = narratives[wanted].dropna()
    if asked.empty or len(examples) < LEAST_EXAMPLES or examples["type"].nunique() < 2:
        return recorded.iloc[:0]
    if not any(map(_words, examples["narrative"])):
        return recorded.iloc[:0]
    weights = TfidfVectorizer(analyzer=_words, sublinear_tf=True)
    classifier = LinearSVC(C=0.5, tol=0.01, random_state=0)
    classifier.fit(weights.fit_transform(examples["narrative"]), examples["type"].astype(str))
    known = weights.transform(asked)
    return pd.Series(classifier.predict(known), asked.index)[known.getnnz(axis=1) >= _LEAST_KNOWN_WORDS]
