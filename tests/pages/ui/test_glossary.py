"""The glossary's entries, and which words of a text are marked."""

import json

import pytest
import quickjs

from pages.ui.glossary import FOLDER, TERMS
from pages.ui.text import plain
from tests.driver import visit


def marked(*texts):
    terms = [{"name": name, "spellings": term.spellings} for name, term in TERMS.items()]
    code = (FOLDER / "mentions.js").read_text(encoding="utf-8")
    call = f"JSON.stringify(mentionFinder({json.dumps(terms)})({json.dumps(texts)}))"
    found = json.loads(quickjs.Context().eval(code + call))
    return [[text[at["start"] : at["end"]] for at in each] for text, each in zip(texts, found, strict=True)]


@pytest.mark.parametrize(
    ("texts", "words"),
    [
        (["A policy, and a policy.", "Policies earn rewards."], [["policy"], ["rewards"]]),
        (["The Bellman loss, the Bellman loss, a loss"], [["Bellman loss", "loss"]]),
        (["A statement on a fraction of blocked_seeds"], [[]]),
        (["Q*'s error (L²), held-out ReLUs"], [["Q*", "L²", "held-out", "ReLUs"]]),
    ],
)
def test_only_a_terms_first_mention_as_a_whole_word_is_marked(texts, words):
    assert marked(*texts) == words


def test_each_term_has_its_own_spellings_and_a_short_meaning():
    spellings = [spelling for term in TERMS.values() for spelling in term.spellings]
    assert len(set(spellings)) == len(spellings)
    assert [name for name, term in TERMS.items() if not 20 < len(term.meaning) < 200] == []


def test_notation_shows_every_term():
    table = visit("notation").tabs[0].markdown[0].value
    assert [name for name, term in TERMS.items() if plain(term.meaning) not in table] == []
