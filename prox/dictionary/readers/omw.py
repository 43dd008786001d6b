"""An Open Multilingual Wordnet `wn-data-*.tab` file: one language's lemmas for WordNet's synsets.

A line is `OFFSET-POS <tab> [LANGUAGE:]KIND <tab> [NUMBER <tab>] TEXT`, where KIND is `lemma`,
`def` or `exe`.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from prox.dictionary.model import Dictionary, Entry, Sense, group_senses
from prox.dictionary.readers.common import parse_lines
from prox.dictionary.readers.wordnet import OFFSETS_REQUIRED, normalize_offset
from prox.io.errors import InputError
from prox.io.tables import normalize_label

LINE = re.compile(r"^\d{8}-[nvasr]\t(?:[\w-]+:)?(?:lemma|def|exe)\b", re.M)

_EXPECTED = "a synset such as 00001740-n, `lemma` and a word, separated by tabs"
_FILE_NAME_LANGUAGE = re.compile(r"wn-[a-z]+-([a-z]{3})\b")
# Editorial marks: a placeholder for a lexical gap, Hebrew's leading "!", and the suffix that
# Chinese attaches with "+", as in 美丽+的.
_LEMMA_MARKS = re.compile(r"^!?(?:PSEUDO)?GAP!$|^!|\s*\+[\u4e00-\u9fff].*")


def read_omw(path: Path, encoding: str, wordnet: Dictionary) -> Dictionary:
    """Read one entry for each lemma and part of speech, with `wordnet` as the pivot.

    Lines for synsets that `wordnet` lacks are skipped, and so are definitions and examples in
    another language. Sense ids are the synsets as the file writes them.
    """
    synset_by_offset = {synset.offset: name for name, synset in wordnet.synsets.items()}
    if "" in synset_by_offset:
        raise InputError(f"{path} {OFFSETS_REQUIRED}")
    languages = []

    def parse_line(line: str) -> tuple[str, ...] | None:
        first, *fields = line.rstrip().split("\t")
        if first.lstrip('"').startswith("#"):
            languages.extend(fields[:1])
            return None
        prefix, _, kind = fields.pop(0).rpartition(":")
        return first, normalize_offset(first), prefix, kind, normalize_label("".join(fields[-1:]))

    rows = list(parse_lines(path, parse_line, _EXPECTED, encoding))
    languages += _FILE_NAME_LANGUAGE.findall(path.name)
    languages += {prefix: None for _, _, prefix, kind, _ in rows if prefix and kind == "lemma"}
    texts = defaultdict(list)
    for _, offset, prefix, kind, text in rows:
        if not prefix or prefix in languages:
            texts[offset, kind].append(text)

    senses = {}
    skipped = 0
    for sense_id, offset, _, kind, text in rows:
        if offset not in synset_by_offset:
            skipped += 1
        elif kind == "lemma" and (lemma := remove_lemma_marks(text)):
            gloss = "; ".join(texts[offset, "def"])
            examples = texts[offset, "exe"]
            sense = Sense(gloss, sense_id, examples=examples, synset=synset_by_offset[offset])
            senses[lemma, offset] = lemma, offset[-1], sense
    entries = group_senses(senses.values())
    estimate_counts(entries, wordnet)
    return Dictionary(entries, language=[*languages, "none"][0], skipped=skipped, pivot=wordnet)


def remove_lemma_marks(lemma: str) -> str:
    """Return `lemma` without editorial marks. The placeholder for a lexical gap becomes empty."""
    return _LEMMA_MARKS.sub("", lemma)


def estimate_counts(entries: Sequence[Entry], wordnet: Dictionary) -> None:
    """Set each sense's count from its English translations, and sort the senses by it.

    A translation's count is weighted by the number of synsets that it shares with the entry. So a
    synset that is frequent in English but reached through one doubtful link does not dominate.
    """
    translations = defaultdict(list)
    for entry in wordnet.entries:
        for sense in entry.senses:
            translations[sense.synset].append((entry.lemma, sense.count))
    for entry in entries:
        overlap = Counter(word for sense in entry.senses for word, _ in translations[sense.synset])
        for sense in entry.senses:
            total = sum(overlap[word] * (count + 1) for word, count in translations[sense.synset])
            sense.count = max(0, total - 1)
        entry.senses = sorted(entry.senses, key=lambda sense: -sense.count)
