"""What a column of an undescribed table holds: numbers, or names."""

from collections.abc import Collection

import pandas as pd

from modeling.bundles.variable import GAP_WORDS
from orchestration.errors import InputError
from orchestration.readers.values import EITHER_WAY, parse_numbers

FEW = 6  # So few distinct numbers may be grades, with words such as `many` or `4+` among them.
FEW_CODES = 20
SLIPS = 0.02  # So small a share of words is no grade.
NOT_KNOWN = r"(?i)unknown|unk|missing|not (known|recorded|stated|available|applicable)|no data|n\.?[/ ]?[ad]\.?|\W+"
NO_NUMBER = rf"{NOT_KNOWN}|#.*"  # with a sheet's errors
WORDS_SHOWN = 3


def typed(cells: pd.Series, states: Collection[str] | None, notes: list[str]) -> pd.Series:
    """Numbers, or names with one spelling each. What is made empty or respelt is added to `notes`."""
    counts = cells.value_counts(sort=False)
    is_gap = counts.index.isin(GAP_WORDS - set(states or ()))
    if states:
        return _emptied(cells, counts[is_gap], notes)
    texts = pd.Series(counts.index[~is_gap], dtype="str")
    numbers = _numbers(cells)
    by_text = numbers.groupby(cells).first()[texts]
    words = counts[by_text.index[by_text.isna()]]
    if _holds_numbers(by_text.dropna(), words, counts.sum()):
        _emptied(cells, pd.concat([words, counts[is_gap]]), notes)
        return numbers
    return _respelt(_emptied(cells, counts[is_gap], notes), counts[~is_gap], notes)


def _numbers(cells: pd.Series) -> pd.Series:
    try:
        return parse_numbers(cells)
    except InputError:  # `1,234` is ambiguous. Among names, or as a rare slip, it is a word.
        ambiguous = cells.str.fullmatch(EITHER_WAY) & cells.str.contains(",")
        if ambiguous.sum() > SLIPS * cells.count() and cells.dropna().str.fullmatch(r"[-+\d.,]+").mean() > 0.5:
            raise
        return parse_numbers(cells.mask(ambiguous))


def _holds_numbers(numbers: pd.Series, words: pd.Series, cells: int) -> bool:
    """`numbers` has each text's number, and `words` each other text's count."""
    if numbers.empty or _are_codes(numbers, words):
        return False
    words = words[~words.index.str.fullmatch(NO_NUMBER)]
    return words.sum() <= SLIPS * cells or numbers.nunique() > max(FEW, len(words))


def _are_codes(numbers: pd.Series, words: pd.Series) -> bool:
    """Whether they count items, as 1.1 to 1.10 or 1.2.1 do. Measurements would also end in .05, or if many in .0."""
    has_twins = numbers[numbers.index.str.contains("[.,]") & (numbers % 1 > 0)].duplicated().any()
    has_levels = words.index.str.fullmatch(r"\d+(\.\d+){2,}").sum() > 1
    code = r"\d+([.,](0|[1-9]\d*))?" if len(numbers) <= FEW_CODES else r"\d+([.,][1-9]\d*)?"
    return bool(has_twins or has_levels) and bool(numbers.index.str.fullmatch(code).all())


def _emptied(cells: pd.Series, counts: pd.Series, notes: list[str]) -> pd.Series:
    if counts.empty:
        return cells
    said = " or ".join(f"'{word[:30]}'" for word in counts.nlargest(WORDS_SHOWN).index)
    others = " or the like" * (len(counts) > WORDS_SHOWN)
    counted = "1 cell that says" if counts.sum() == 1 else f"{counts.sum():,} cells that say"
    notes.append(f"In {cells.name}, {counted} {said}{others} counted as empty.")
    return cells.mask(cells.isin(counts.index))


def _respelt(cells: pd.Series, counts: pd.Series, notes: list[str]) -> pd.Series:
    """Names that differ only in case or spacing get their commonest spelling."""
    names = counts.sort_index().sort_values(ascending=False, kind="stable").index.to_series()
    usual = names.groupby(names.str.casefold().str.replace(r"\s+", " ", regex=True)).transform("first")
    if (changed := usual[usual != names]).empty:
        return cells
    example = f"'{changed.index[0]}' as '{changed.iloc[0]}'"
    notes.append(
        f"In {cells.name}, {counts[changed.index].sum():,} cells were read in another case, such as {example}."
    )
    return cells.map(usual).astype("str")
