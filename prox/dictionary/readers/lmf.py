"""WN-LMF, the Global WordNet Association's XML format, through the `wn` library."""

import re
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

import wn
import wn.lmf

from prox.dictionary.model import SUPERSENSES, Dictionary, Sense, Synset, group_senses
from prox.dictionary.readers.common import read_content
from prox.dictionary.readers.omw import estimate_counts, remove_lemma_marks
from prox.io.errors import InputError
from prox.io.paths import StrPath
from prox.text.pos import OTHER

# `wn` accepts only the two exact header lines of versions 1.0 to 1.4, so a file's own prolog is
# replaced. A prolog with an internal DTD subset, which could declare entities, does not match.
_PROLOG = re.compile(
    rb"(?:[^<]|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*>)*+(?=<LexicalResource)", re.S
)
_HEADER = b"""<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "https://globalwordnet.github.io/schemas/WN-LMF-1.4.dtd">
"""
_KEY_SUFFIX = re.compile(r"(?:__|%)([1-5][.:]\d\d[.:]\d\d[.:].*)")  # as in "oewn-bank__1.17.01.."
_POS_BY_TAG = dict(zip("nevasr", "nnvaar", strict=True))  # "e" is a proper noun.
_DOMAIN_BY_SUPERSENSE = {name: number for number, name in SUPERSENSES.items()}
# The interlingual index numbers WordNet 3.0's synsets from i1, by part of speech and then offset.
_ILI_POS_ORDER = "arvn"
_ILI_SYNSET_COUNT = 117_659
# A lexicon with sense keys lists senses by frequency, as WordNet does. With no other counts,
# a sense gets this count divided by its rank. Chosen on SemEval-2007.
_FIRST_SENSE_COUNT = 20


def read_lmf(source: StrPath, wordnet: Dictionary) -> Dictionary:
    """Read one lexicon. Sense ids are sense keys if it encodes them, or else its own.

    Args:
        source: The `Path` of a file, which may be gzipped, or the string "wn:LEXICON" for a lexicon
            in `wn`'s database. No DTD is read, and no entity is expanded.
        wordnet: WordNet 3.0, or an empty dictionary. A lexicon without counts borrows its
            counts, by sense key or else by interlingual index (ILI). It is the pivot of a lexicon
            in which most synsets have no definition.
    """
    lexicon = _load_lexicon(source)
    name_by_ili = _number_synsets(wordnet)
    records = {record["id"]: defaultdict(list, record) for record in lexicon.get("synsets", ())}
    # The value of `Sense.synset` for each synset id and sense id.
    names = {key: name_by_ili.get(record["ili"], key) for key, record in records.items()}
    inflections = defaultdict(list)
    word_senses = []
    for entry in lexicon.get("entries", ()):
        lemma = remove_lemma_marks(entry["lemma"]["writtenForm"])
        pos = _POS_BY_TAG.get(entry["lemma"]["partOfSpeech"], OTHER)
        for form in entry.get("forms", ()):
            inflections[form["writtenForm"]].append(lemma)
        for item in entry.get("senses", ()):
            if not (record := records.get(item["synset"])):
                raise InputError(f"{source}: synset {item['synset']} is undefined. Add it.")
            names[item["id"]] = names[record["id"]]
            record["relations"] += item.get("relations", ())
            record["words"].append(lemma)
            word_senses.append((lemma, pos, item, record))

    counts = {sense.id: sense.count for entry in wordnet.entries for sense in entry.senses}
    if any("counts" in row[2] for row in word_senses):
        counts.clear()
    senses = {}
    synsets = {}
    # Among senses with equal counts, those of a common noun precede those of a name.
    for lemma, pos, item, record in sorted(word_senses, key=lambda row: not row[0].islower()):
        name = names[item["id"]]
        sense = Sense(
            gloss="; ".join(text["text"] for text in record["definitions"]),
            id=item["id"],
            examples=[text["text"] for text in record["examples"]],
            domain=_DOMAIN_BY_SUPERSENSE.get(record.get("lexfile", ""), ""),
            synset=name,
            related=[names.get(relation["target"], "") for relation in record["relations"]],
        )
        if suffix := _KEY_SUFFIX.search((item["meta"] or {}).get("identifier", sense.id)):
            lemma = lemma.lower().replace(" ", "_")
            sense.id = f"{lemma}%{suffix[1].replace('.', ':').replace('-sp-', '_')}"
            sense.domain = sense.domain or suffix[1][2:4]
        sense.count = counts.get(sense.id, 0) + sum(
            abs(count["value"]) for count in item.get("counts", ())
        )
        if sense.id in senses:  # a repeated key
            sense.id = item["id"]
        senses[sense.id] = lemma, pos, sense
        offset = wordnet.synsets.get(name, Synset()).offset
        is_instance = any(link["relType"] == "instance_hypernym" for link in record["relations"])
        synsets[name] = Synset(record["id"], offset, record["words"], is_instance)

    entries = group_senses(senses.values())
    if not any(sense.count for _, _, sense in senses.values()):
        estimate_counts(entries, wordnet)
        for entry in entries:
            for rank, sense in enumerate(entry.senses, start=1):
                if "%" in sense.id:
                    sense.count = _FIRST_SENSE_COUNT // rank
    for entry in entries:
        entry.senses = sorted(entry.senses, key=lambda sense: -sense.count)
    defined = [record for record in records.values() if record["definitions"]]
    pivot = wordnet if name_by_ili and 2 * len(defined) < len(records) else None
    return Dictionary(entries, inflections, lexicon["language"], synsets=synsets, pivot=pivot)


def _load_lexicon(source: StrPath) -> Any:
    """Return the only lexicon of `source`, as the nested dictionaries of `wn.lmf`."""
    line_shift = 0
    with tempfile.NamedTemporaryFile() as file:
        if isinstance(source, Path):
            content = read_content(source)
            if not (prolog := _PROLOG.match(content)):
                raise InputError(f"{source}: entities are not allowed. Remove the DOCTYPE.")
            line_shift = prolog[0].count(b"\n") - 2
            Path(file.name).write_bytes(_HEADER + content[prolog.end() :])
        try:
            if isinstance(source, str):
                wn.export(wn.Wordnet(source.removeprefix("wn:")).lexicons(), file.name)
            lexicons = wn.lmf.load(file.name, progress_handler=None)["lexicons"]
        except (wn.Error, AssertionError, ValueError) as error:
            reason = str(error.__cause__ or error) or "a required attribute is missing"
            reason = re.sub(r"(?<=line )\d+", lambda line: str(int(line[0]) + line_shift), reason)
            raise InputError(f"Cannot read {source} as WN-LMF: {reason}.") from None
    if len(lexicons) != 1 or "extends" in lexicons[0]:
        raise InputError(f"{source} must be one lexicon, not an extension. Pass wn:ID:VERSION.")
    return lexicons[0]


def _number_synsets(wordnet: Dictionary) -> dict[str, str]:
    """Return WordNet 3.0's synsets by ILI, or nothing if `wordnet` is another version."""
    names = sorted(wordnet.synsets, key=lambda name: (_ILI_POS_ORDER.index(name[-1]), name))
    if len(names) != _ILI_SYNSET_COUNT:
        return {}
    return {f"i{number}": name for number, name in enumerate(names, start=1)}
