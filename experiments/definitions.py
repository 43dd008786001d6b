"""The Prox paper's task: disambiguate the nouns and verbs in a dictionary's definitions.

    python -m experiments.definitions

It scores the ambiguous words that annotators tagged in the WordNet Gloss Corpus, except in the
fifth of the definitions on which the settings were chosen. It takes about a minute.
"""

from math import isclose
from pathlib import Path
from typing import Any

from absl import flags

from experiments import breakdown, cli, smoke
from prox import InputError, Prox
from prox.dictionary.lexicon import Lexicon
from prox.dictionary.readers.gloss_corpus import TaggedWord, read_gloss_corpus
from prox.dictionary.sources import load_lexicon, locate_gloss_corpus
from prox.io.files import hash_file
from wsd_blstm.evaluation.scoring import split_key
from wsd_blstm.formats.keys import Answers
from wsd_blstm.pretrained.loading import hash_dictionary
from wsd_blstm.store import provenance, run_directory

FLAGS = flags.FLAGS


Words = dict[TaggedWord, list[str]]
"""Tagged words, with the ids of their candidate senses in the dictionary's order."""


def read_ambiguous_words(path: Path, lexicon: Lexicon) -> Words:
    """Return the manually tagged nouns and verbs in the definitions of a Gloss Corpus file.

    A word with one sense is omitted. One that `lexicon` lacks is included, with no candidates.
    """
    words = {}
    for word in read_gloss_corpus([path]):
        if word.is_manual and not word.is_example and word.pos in "nv":
            rows = lexicon.find(word.lemma, word.pos)
            if len(rows) != 1:
                words[word] = [lexicon.ids[row] for row in rows]
    return words


def answer_words(
    prox: Prox, words: Words, grain: str = "subsense", split_ties: bool = False
) -> Answers:
    """Choose each word's sense from its lemma, part of speech and definition, never its tag.

    With `split_ties`, the answer is all the best senses, instead of the dictionary's first.
    """
    rankings = prox.rank_in_definitions([(w.synset_key, w.lemma, w.pos) for w in words], grain)
    answers = {}
    for word, ranking in zip(words, rankings, strict=True):
        best = [sense.id for sense in ranking if isclose(sense.probability, ranking[0].probability)]
        answers[word.id] = dict.fromkeys(best if split_ties else best[:1], 1.0)
    return answers


def build_identity(lexicon: Lexicon, path: Path, script: str, *flag_names: str) -> dict[str, Any]:
    """Return the identity of a run of the module `script` on the Gloss Corpus file `path`."""
    return {
        "code": provenance.get_code_id(None, script),
        "sha256": {path.name: hash_file(path), "dictionary": hash_dictionary(lexicon)},
        **{name: FLAGS[name].value for name in flag_names},
    }


def _evaluate_presets(lexicon: Lexicon, path: Path, directory: Path) -> dict[str, Any]:
    words = read_ambiguous_words(path, lexicon)
    scored = {word: words[word] for word in words if word.is_held_out == FLAGS.held_out}
    if not scored:
        raise InputError(f"{path} has no tagged word to score. Is it from the Gloss Corpus?")
    key = {word.id: word.senses for word in scored}
    systems = breakdown.build_baselines({word.id: words[word] for word in scored})
    systems["paper"] = answer_words(Prox.of(lexicon, "paper"), scored)
    answers = answer_words(
        Prox.of(lexicon), words
    )  # The unscored words vote too, without their tags.
    systems["best"] = {id_: answers[id_] for id_ in key}
    subsets = split_key(key, {word.id: "nouns" if word.pos == "n" else "verbs" for word in scored})
    return breakdown.evaluate_systems(directory, systems, "best", {"all": key} | subsets)


def main() -> None:
    """Score both presets and the baselines, and print the table."""
    path = Path(FLAGS.glosstag or locate_gloss_corpus(FLAGS.data_dir, ["verb"])[0])
    lexicon = load_lexicon("wordnet", FLAGS.data_dir)
    identity = build_identity(lexicon, path, "experiments.definitions", "held_out")
    name = path.name.partition(".")[0] + ("-held-out" if FLAGS.held_out else "")
    directory = cli.select_output_directory(Path("runs/definitions", name), identity["code"])
    results = run_directory.execute_run(
        directory, identity, lambda: identity | _evaluate_presets(lexicon, path, directory)
    )
    print(breakdown.format_breakdown(results))
    cli.print_output_directory(directory)
    smoke.check_f1("Prox", results["best_f1"])


if __name__ == "__main__":
    cli.define_directory_flags()
    flags.DEFINE_string("glosstag", None, "A file of the Gloss Corpus. Default: its verbs.")
    flags.DEFINE_bool("held_out", False, "Score the fifth on which settings are chosen instead.")
    cli.run_command(main)
