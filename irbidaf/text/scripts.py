"""The letters of scripts in which a space does not end every word, as parts of a character set.

Stored models split and spell their words by these, so they must never change.
"""

HAN = "\u2e80-\u2fdf\u3005-\u3007\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
KATAKANA = "\u30a1-\u30fa\u30fc-\u30ff\u31f0-\u31ff\uff66-\uff9f"
# Korean has spaces, but none between a noun and its particles.
HANGUL = "\u1100-\u11ff\u3131-\u318e\uac00-\ud7ff"
THAI_AND_LAO = "\u0e01-\u0e3a\u0e40-\u0e4e\u0e81-\u0ece\u0edc-\u0edf"
_HIRAGANA = "\u3041-\u309f"
_KHMER = "\u1780-\u17d3"
_BURMESE = "\u1000-\u103f\u1050-\u108f"

HAN_AND_KANA = HAN + _HIRAGANA + KATAKANA
UNSPACED = HAN_AND_KANA + HANGUL + THAI_AND_LAO + _KHMER + _BURMESE
