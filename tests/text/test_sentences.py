import pytest

from irbidaf.text.sentences import Sentence, line_number, sentence_around


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It rained. The mill shut! Nobody came.", "The mill shut! "),
        ('She said "go." The mill ran, e.g. at night', "The mill ran, e.g. at night"),
        ("A heading\n\nthe mill\nran\n\nmore", "the mill\nran\n\n"),
        ("下雨了。这是mill。没有人。", "这是mill。"),
        ("「雨だ。」これは「millか！？」誰もいない。", "これは「millか！？」"),
        ("비가 왔다. 그 mill이 섰다. 아무도 없다.", "그 mill이 섰다. "),
        ("बारिश हुई।mill रुकी।कोई नहीं", "mill रुकी।"),
        (f"{'ฝนตก' * 6} ที่ mill ก ข{'หยุด' * 6} ไม่มี", f"ที่ mill ก ข{'หยุด' * 6} "),
    ],
)
def test_a_sentence_ends_at_its_stop_or_at_a_blank_line(text, expected):
    start = text.index("mill")
    sentence = sentence_around(text, start, start + 4, reach=100)
    assert text[sentence.start : sentence.end] == expected
    assert (sentence.cut_at_start, sentence.cut_at_end) == (False, False)


def test_a_long_sentence_is_cut_on_the_side_that_is_out_of_reach():
    text = "Far down the river stood a mill. It shut."
    assert sentence_around(text, 27, 31, reach=8) == Sentence(19, 33, True, False)
    assert sentence_around(text, 4, 8, reach=8) == Sentence(0, 16, False, True)


def test_a_line_break_belongs_to_the_line_that_it_ends():
    assert [line_number("a\n\nb", at) for at in range(4)] == [1, 1, 2, 3]
