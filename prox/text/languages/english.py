"""English regular inflection."""

from collections.abc import Callable
from functools import cache

from prox.text.pos import ADJECTIVE, NOUN, VERB

_OPENERS = "a an the this these those my your his her its our their me you him it us them"
NOUN_PHRASE_OPENERS = frozenset(_OPENERS.split())
"""Determiners and object pronouns."""

# For each part of speech, rules "suffix>replacement" in order of precedence.
_RULES = {
    NOUN: "s> ses>s xes>x zes>z ches>ch shes>sh ies>y men>man",
    VERB: """
        s> ies>y ied>y ed>e ed> ing>e ing> es>e es>
        bbed>b dded>d gged>g lled>l mmed>m nned>n pped>p rred>r tted>t
        bbing>b dding>d gging>g lling>l mming>m nning>n pping>p rring>r tting>t
    """,
    ADJECTIVE: "er>e er> est>e est> ier>y iest>y",
}


def apply_suffix_rules(form: str, get_pos: Callable[[str], str | None]) -> list[str]:
    """Return the headwords of which `form` is a regular inflection.

    Only the first matching rule of each part of speech applies: "hoped" gives "hope", not "hop".

    Args:
        form: A normalized token.
        get_pos: Returns the parts of speech of a headword, and a false value for other words.
    """
    lemmas: dict[str, str] = {}
    for suffix, replacement, pos in _select_rules(form[-1:]):
        if form.endswith(suffix) and pos not in lemmas:
            lemma = form.removesuffix(suffix) + replacement
            if len(lemma) > 1 and pos in (get_pos(lemma) or ""):
                lemmas[pos] = lemma
    return list(lemmas.values())


@cache
def _select_rules(last_letter: str) -> list[list[str]]:
    """Return [suffix, replacement, part of speech] for each suffix that ends in `last_letter`."""
    return [
        [*rule.split(">"), pos]
        for pos, rules in _RULES.items()
        for rule in rules.split()
        if f"{last_letter}>" in rule
    ]
