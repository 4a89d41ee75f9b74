import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from irbidaf.text.features import EXACT, LOWERCASE, NUM_IDENTITIES, STEM, word_features
from irbidaf.text.pieces import PieceSpeller
from irbidaf.text.words import Words, split_words


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Kim's 1,200.5 km (1854-59).", "Kim 's 1,200.5 km ( 1854 - 59 ) ."),
        ("Zoe\u0308\u00a0Mu\u0308ller\r\n🚢🚢", "Zoe\u0308 Mu\u0308ller 🚢 🚢"),
        ("桥建于1911年", "桥 建 于 1911 年"),
    ],
)
def test_words_are_split_as_stored_models_expect(text, words):
    assert Words.of(text, split_words).words == words.split(" ")


def test_a_long_text_is_split_as_its_lines_are():
    line = "Kim's 1,200.5 km, Zoe\u0308 🚢桥.\n"
    expected = [
        (word, (at + start, at + end))
        for at in range(0, 3000 * len(line), len(line))
        for word, (start, end) in split_words(line)
    ]
    assert split_words(line * 3000) == expected


@given(st.text())
def test_offsets_point_into_the_text_as_given(text):
    found = Words.of(text, split_words)
    assert [text[start:end] for start, end in found.offsets] == found.words


def test_half_an_emoji_moves_no_offset():
    assert Words.of("a \ud83d b", split_words).characters(2, 2) == (4, 5)


def test_features_are_as_stored_models_expect():
    shapes = [word_features(word)[NUM_IDENTITIES:] for word in ("Mill", "UN", "1911", "B2", "?")]
    assert shapes == [
        (1, 0, 0, 0, 0),
        (1, 1, 0, 0, 0),
        (0, 0, 1, 1, 0),
        (1, 1, 1, 0, 0),
        (0, 0, 0, 0, 1),
    ]
    built, upper, builder = map(word_features, ("built", "Built", "builder"))
    assert built[EXACT] != upper[EXACT]
    assert built[LOWERCASE] == upper[LOWERCASE] != builder[LOWERCASE]
    assert built[STEM] == builder[STEM]


def test_any_word_is_spelled_in_at_most_eight_pieces():
    spell = PieceSpeller({"?": 1, "cafe": 2, "##s": 3}, "?")
    assert spell("Cafés") == (2, 3, 0, 0, 0, 0, 0, 0)
    assert spell("cafe" + "s" * 500) == (2, 3, 3, 3, 3, 3, 3, 3)
    assert pickle.loads(pickle.dumps(spell))("Cafés") == spell("Cafés")
    assert spell("xyz")[0] == spell("\u200b")[0] == 1


def test_a_soft_hyphen_stays_inside_its_word():
    assert Words.of("Edith Hal\xadton.", split_words).words == ["Edith", "Hal\xadton", "."]
