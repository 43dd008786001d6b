"""Convert a dictionary's definitions and examples to instances for an encoder."""

from prox.dictionary.lexicon import Lexicon
from prox.text.normalization import locate_tokens, normalize_lemma
from wsd_blstm.types import Instance

MAX_SYNONYM_COUNT = 8
MAX_EXAMPLE_COUNT = 4
MAX_RELATED_COUNT = 6
_SAMPLE_SIZE = 128
_CENTERING_GLOSS_COUNT = 40
# The mean vector of its content words is subtracted from every English target's vector.
CENTERING_TEXT = (
    'The old bank by the river closed in 1987, and nobody in the village could say why. "Did you '
    "see the crane lift that beam?\" she asked. Interest rates rose by 2% after the government's "
    "report (published on Monday) warned of inflation; however, cells divide quickly when they are "
    "kept warm. He plays the bass, writes novels and doesn't like cold tea! A tool: an object used "
    "for cutting wood or metal."
)


def build_definition(lexicon: Lexicon, row: int) -> Instance:
    """Return the text "synonyms: gloss", whose target is the sense's own word."""
    word = lexicon.get_spelling(row).replace("_", " ")
    synonyms = lexicon.get_synonyms(lexicon.synset_index[row])[:MAX_SYNONYM_COUNT]
    synonyms = [synonym.replace("_", " ") for synonym in synonyms]
    if word.lower() not in map(str.lower, synonyms):
        synonyms.insert(0, word)
    index = list(map(str.lower, synonyms)).index(word.lower())
    end = len(", ".join(synonyms[: index + 1]))
    text = _terminate_sentence(f"{', '.join(synonyms)}: {lexicon.get_gloss(row)}")
    return Instance("", word, text, end - len(synonyms[index]), end)


def list_related_definitions(lexicon: Lexicon, row: int) -> list[Instance]:
    """Return the definitions of the first synsets that the dictionary relates to the sense."""
    synsets = lexicon.get_related_synsets(lexicon.synset_index[row])[:MAX_RELATED_COUNT]
    rows = [row for synset in synsets for row in lexicon.get_synset_rows(synset)[:1]]
    return [build_definition(lexicon, row) for row in rows]


def list_examples(lexicon: Lexicon, row: int) -> list[Instance]:
    """Return the sense's examples that contain its word, or else a synonym, as the target."""
    synset = lexicon.synset_index[row]
    names = [lexicon.get_spelling(row), *lexicon.get_synonyms(synset)]
    first_words = [normalize_lemma(name).partition(" ")[0] for name in names]
    examples = []
    for text in lexicon.get_examples(synset)[:MAX_EXAMPLE_COUNT]:
        tokens = locate_tokens(text)
        spans = [
            (start, end)
            for first_word in first_words
            for word, start, end in zip(*tokens, strict=True)
            if first_word in (word, *lexicon.lemmatizer.get_lemmas(word))
        ]
        if spans:
            examples.append(Instance("", "", _terminate_sentence(text), *spans[0]))
    return examples


def sample_rows(lexicon: Lexicon) -> list[int]:
    """Return evenly spaced sense rows, or all those of a small dictionary."""
    rows = lexicon.list_sense_rows()
    return rows[:: len(rows) // _SAMPLE_SIZE + 1].tolist()


def list_centering_instances(lexicon: Lexicon) -> list[Instance]:
    """Return the content words of one text in the dictionary's language, as targets."""
    text = CENTERING_TEXT
    if lexicon.language != "en":
        glosses = map(lexicon.get_gloss, sample_rows(lexicon)[:_CENTERING_GLOSS_COUNT])
        text = " ".join(map(_terminate_sentence, glosses))
    instances = [
        Instance("", "", text, start, end)
        for word, start, end in zip(*locate_tokens(text), strict=True)
        if word not in lexicon.lemmatizer.stop_words
    ]
    return instances or [Instance("", "", text, 0, len(text))]


def _terminate_sentence(text: str) -> str:
    """Add a missing full stop. Without one, an encoder treats the last word as punctuation."""
    return text if text.endswith((".", "!", "?")) else f"{text}."
