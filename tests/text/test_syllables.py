import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from irbidaf.text.words import Words, split_syllables, split_words


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("水車は1861年にエディス・ハートンが", "水 車 は 1861 年 に エディス ・ ハートン が"),
        ("人々とﾎﾞｰﾄで3.5km。", "人 々 と ﾎﾞｰﾄ で 3.5 km 。"),
        ("UN은 1861년 서울에서", "UN 은 1861 년 서 울 에 서"),
        ("桥建于1911年", "桥 建 于 1911 年"),
        ("โรงสีเปิดที่เกาะปี๒๔๐๔", "โร ง สี เปิ ด ที่ เกาะ ปี ๒๔๐๔"),
        ("ໂຮງສີເກົ່າ", "ໂຮ ງ ສີ ເກົ່າ"),
        ("ភ្នំពេញ។", "ភ្នំ ពេ ញ ។"),
        ("မန္တလေး", "မ န္တ လေး"),
        ("मिल खुली। Мельница", "मिल खुली । Мельница"),
    ],
)
def test_syllables_are_split_as_stored_models_expect(text, words):
    assert Words.of(text, split_syllables).words == words.split(" ")


def test_decomposed_text_has_the_same_syllables():
    found = Words.of(unicodedata.normalize("NFD", "서울은 がボート"), split_syllables).words
    assert [unicodedata.normalize("NFC", word) for word in found] == [*"서울은が", "ボート"]


def test_the_older_splitter_keeps_its_runs():
    assert Words.of("서울에서 ひらがなとカナ โรงสี", split_words).words == [
        "서울에서",
        "ひらがなとカナ",
        "โรงสี",
    ]


@given(st.text(st.characters(max_codepoint=0xDFF) | st.sampled_from("’ 1.,'s")))
def test_scripts_with_spaces_keep_their_words(text):
    assert split_syllables(text) == split_words(text)


@given(st.text(st.sampled_from("a1 \nเกา่ ្ភーカか한\u1112\u1161橋\u3099") | st.characters()))
def test_every_visible_character_is_in_one_word_at_its_offset(text):
    found = Words.of(text.encode(errors="replace").decode(), split_syllables)
    assert [found.text[start:end] for start, end in found.offsets] == found.words
    assert "".join("".join(found.words).split()) == "".join(found.text.split())
