"""Grafting: the insertion of a few entries into a full dictionary, which completes their graph."""

from dataclasses import replace

from prox.dictionary.model import Dictionary, Entry, Sense
from prox.text.normalization import normalize_lemma


def graft_entries(custom: Dictionary, base: Dictionary) -> Dictionary:
    """Return `base`, with the entries of `custom` replacing those for the same lemmas.

    Args:
        custom: An entry without a part of speech replaces its lemma in every part of speech.
        base: If a replaced sense has the id of a custom one, it is kept instead, with its
            definition, relations and count. Senses are then ordered by count.
    """
    replaced_keys = {(normalize_lemma(entry.lemma), entry.pos) for entry in custom.entries}
    entries = []
    replaced_senses: dict[str, Sense] = {}
    for entry in base.entries:
        word = normalize_lemma(entry.lemma)
        if replaced_keys.isdisjoint([(word, entry.pos), (word, "")]):
            entries.append(entry)
        else:
            replaced_senses |= {sense.id: sense for sense in entry.senses if sense.id}
    for entry in custom.entries:
        senses = [replaced_senses.get(sense.id, sense) for sense in entry.senses]
        senses.sort(key=lambda sense: -sense.count)
        entries.append(Entry(entry.lemma, entry.pos, senses))
    return replace(base, entries=entries, inflections={**base.inflections, **custom.inflections})
