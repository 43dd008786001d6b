"""Language codes."""

import re

from prox.io.errors import InputError

# Each item is the code that simplemma uses, or else the ISO 639-1 code, followed by its aliases.
_ALIASES = """
    ar arb ara arabic, bg bul bulgarian, ca cat catalan, cs ces cze czech, cy cym welsh,
    da dan danish, de deu ger german, el ell gre greek, en eng english, eo epo esperanto,
    es spa sp spanish, et est estonian, eu eus baq basque, fa fas per persian, fi fin finnish,
    fr fra fre french, ga gle irish, gd gla gaelic, gl glg galician, gv glv manx,
    hbs hrv srp hr sr croatian serbian, he heb hebrew, hi hin hindi, hu hun hungarian,
    hy hye armenian, id ind indonesian, is isl icelandic, it ita italian, ja jpn japanese,
    ka kat georgian, ko kor korean, la lat latin, lb ltz luxembourgish, lt lit lithuanian,
    lv lav latvian, mk mkd macedonian, ml mal malayalam, ms zsm msa malay, nb nob no nor norwegian,
    nl nld dut dutch, nn nno, pl pol polish, pt por portuguese, ro ron romanian, ru rus russian,
    sk slk slovak, sl slv slovene slovenian, sq als sqi albanian, sv swe swedish, sw swa swahili,
    th tha thai, tl tgl tagalog, tr tur turkish, uk ukr ukrainian, vi vie vietnamese,
    zh cmn zho chinese mandarin, none none
"""
_CODE_BY_ALIAS = {
    alias: code for code, *aliases in map(str.split, _ALIASES.split(",")) for alias in aliases
}


def resolve_language(name: str) -> str:
    """Return the canonical code of a language: "fr" for "fra", "fr-CA" or "French".

    Args:
        name: An ISO 639 code, a language's English name, or "none". A language need not have a
            lemmatizer: its words then match only as the dictionary spells them.

    Raises:
        InputError: If `name` is neither a known name nor a code of two or three letters.
    """
    code = re.split(r"[-_ ]", name.strip().lower())[0]
    if code not in _CODE_BY_ALIAS and not re.fullmatch("[a-z]{2,3}", code):
        raise InputError(f"Unknown language {name!r}. Pass an ISO 639 code such as fr, or none.")
    return _CODE_BY_ALIAS.get(code, code)
