import random
import re
import textwrap

import pytest
import spacy

from nlp.factors import mentions
from nlp.grammar import scope
from nlp.grammar.sentences import MAX_SENTENCE_TOKENS
from nlp.lexicon.concepts import load_lexicon, read_data
from nlp.lexicon.patterns import spellings
from nlp.pipeline.findings import MAX_CHARACTERS
from nlp.pipeline.miner import Miner
from nlp.pipeline.tokenizer import clean


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("La fatigue du capitaine est la cause de la collision avec le quai.", "not English"),
        ("Das Schiff ist wegen Fatigue auf Grund gelaufen und wurde geborgen.", "not English"),
        ("船舶与渔船发生碰撞", "not English"),
        ("Alus ajoi karille sumussa koska perämies nukahti vahdissa " * 4, "not English"),
        (" \n ", "no text"),
        ("x" * (MAX_CHARACTERS + 1), "over the limit of 1,000,000 characters"),
    ],
    ids=range(6),
)
def test_an_unread_text_gives_null_and_the_reason(miner, text, reason):
    found = next(miner.read([text]))
    assert (found["unread"], set(found["states"].values()), found["relations"]) == (reason, {None}, [])


@pytest.mark.parametrize(
    "text", ["Engine failure", "Engine failure off Le Havre, towed to La Rochelle", "潮發三號 had an engine failure"]
)
def test_terse_english_with_foreign_names_is_read(miner, text):
    assert next(miner.read([text]))["factors"] == ["equipment_failure"]


def test_wrapped_lines_are_joined_and_list_items_are_not():
    assert clean("The fire was caused by the\nMaster's  stove.\r\n\r\n• no drills\n• poor lookout") == (
        "The fire was caused by the Master's stove.\n no drills\n poor lookout"
    )


def test_markup_left_in_a_text_is_dropped():
    assert clean("<p><b>Fog</b> &amp; **rain**.<br/>Wind&nbsp;<5 m/s</p>") == "Fog & rain.\nWind <5 m/s"


def test_full_lines_of_a_wrapped_text_are_joined_whatever_follows():
    text = " ".join(["The Master of the Tern saw Cape Reinga Light, Motuopao Island, Ninety Mile Beach"] * 6)
    assert clean(textwrap.fill(text, 70)) == text


def test_sentences(miner):
    doc = miner.nlp('She lay in Lat. 14 N. at 10.30 hours. "It was dark." No. 2 hold flooded.')
    assert [sentence.text for sentence in doc.sents] == [
        "She lay in Lat. 14 N. at 10.30 hours.",
        '"It was dark."',
        "No. 2 hold flooded.",
    ]


def test_an_endless_sentence_is_cut_so_that_the_work_stays_linear(miner):
    assert max(map(len, miner.nlp("fatigue caused " * 1000).sents)) == MAX_SENTENCE_TOKENS


def _word_salad(count):
    data = read_data("cues.toml")
    cues = [
        cue
        for patterns in data["cues"].values()
        for pattern in patterns
        for cue in spellings(pattern, data["lists"])[:8]
    ]
    vocabulary = "the a no not fatigue lookout poor engine failed was were this which that and or of to by in fire"
    words = [*vocabulary.split(), "damage", "he", "3", "being", "had", "may", *",,.;:()-'\"\n"]
    pick = random.Random(5)
    return [
        " ".join(pick.choice(cues if pick.random() < 0.2 else words) for _ in range(pick.randint(1, 14)))
        for _ in range(count)
    ]


def test_any_string_of_words_gives_spans_that_are_in_their_sentence(miner):
    relations = [relation for found in miner.read(_word_salad(6000)) for relation in found["relations"]]
    assert len(relations) > 100
    for relation in relations:
        assert relation["cause"] and relation["cause"] in relation["sentence"], relation
        assert relation["effect"] and relation["effect"] in relation["sentence"] + "the accident", relation


def test_the_short_cut_for_plain_sentences_changes_nothing(miner, monkeypatch):
    rules = [value.pattern for value in vars(scope).values() if isinstance(value, re.Pattern)]
    words = sorted(set(re.findall(r"(?<!\\)[a-z]{2,}", " ".join(rules))))
    forms = ["{} fatigue", "{} of fatigue", "to {} fatigue", "in {} the fatigue", "fatigue was {}", "{} out fatigue"]
    texts = [form.format(word) for word in words for form in forms]
    quick = list(miner.read(texts))
    monkeypatch.setattr(mentions, "is_plain", lambda sentence: False)
    assert list(miner.read(texts)) == quick


def test_findings_do_not_depend_on_the_other_texts(miner):
    texts = _word_salad(200)
    assert list(miner.read(texts)) == list(Miner(load_lexicon()).read(texts[::-1]))[::-1]


def test_the_components_also_work_in_spacys_own_english_pipeline():
    nlp = spacy.blank("en")
    nlp.add_pipe("highsea_sentences")
    nlp.add_pipe("highsea_mentions", config={"lexicon": load_lexicon().model_dump()})
    nlp.add_pipe("highsea_relations")
    doc = nlp("He didn't keep a look-out. This caused delays.")
    assert [mention.concept for mention in doc._.mentions] == ["poor_lookout"]
    assert [doc[slice(*link.cause)].text for link in doc._.links] == ["He didn't keep a look-out"]


@pytest.mark.parametrize("phrase", ["in holds 1 and 2", "on deck and bridge", "leading to stairs", "from under 3"])
def test_a_long_subject_is_read_with_or_without_a_verb(miner, phrase):
    """With no verb, trying each way to part these phrases would never end."""
    subject = "The alarm" + f" {phrase}" * 28
    found = miner.read([f"{subject}.", f"{subject} did not sound."])
    assert [each["factors"] for each in found] == [[], ["equipment_failure"]]
