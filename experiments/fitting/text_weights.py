"""Fit the weights with which the target finder chooses lemmas and phrases, to SemCor.

    python -m experiments.fitting.text_weights

It rewrites `wsd_blstm/text/data/weights.json`, or writes `weights.json` in `--output_dir`, and
prints the accuracy on held-out documents. It needs spaCy's English model.
"""

from collections.abc import Iterator
from itertools import chain, groupby
from pathlib import Path

import numpy as np
from absl import flags
from sklearn.feature_extraction import DictVectorizer

from experiments import cli, semcor
from experiments.fitting.conditional_logit import ChoiceProblem, fit_weights
from experiments.fitting.held_out import remove_counts
from prox.io.files import write_json
from prox.io.paths import get_data_directory
from prox.text.normalization import parse_lemma
from wsd_blstm import Instance
from wsd_blstm.senses.dictionary import open_dictionary
from wsd_blstm.text import heuristic_tagging, tagging, weights
from wsd_blstm.text.lookup import LemmaLookup
from wsd_blstm.text.passages import split_passages
from wsd_blstm.text.phrases import CERTAIN, find_phrases

FLAGS = flags.FLAGS
DOCUMENT_COUNT = 186  # the later documents of SemCor label only verbs
FOLD_COUNT = 5
HELD_OUT_FOLD = 2

type Choice = list[tuple[weights.Features, bool]]
"""The features of each option, and whether it is correct."""


def main() -> None:
    """Fit the weights and write them."""
    cli.require_module(tagging.SPACY_MODEL)
    data_dir = get_data_directory(FLAGS.data_dir)
    lexicon = open_dictionary("wordnet", data_dir)
    groups = groupby(semcor.read_corpus("semcor", data_dir), lambda instance: instance.document)
    documents = [list(group) for _, group in groups]
    training: list[Choice] = []
    held_out: list[Choice] = []
    for fold in range(FOLD_COUNT):
        fold_documents = documents[fold:DOCUMENT_COUNT:FOLD_COUNT]
        lookup = LemmaLookup(remove_counts(lexicon, list(chain(*fold_documents))), is_table=False)
        for document in fold_documents:
            choices = held_out if fold == HELD_OUT_FOLD else training
            choices += collect_choices(document, lookup)

    vectorizer = DictVectorizer().fit(features for features, _ in chain(*training))
    names = vectorizer.feature_names_
    fitted = fit_weights([build_problem(training, vectorizer)], [None] * len(names)).round(2)
    accuracy = build_problem(held_out, vectorizer).is_correct(fitted).mean()
    print(f"Accuracy: {accuracy:.1%} of {len(held_out):,} held-out choices")
    path = Path(FLAGS.output_dir, "weights.json") if FLAGS.output_dir else weights.WEIGHTS_PATH
    write_json(path, {name: weight for name, weight in zip(names, fitted, strict=True) if weight})


def collect_choices(document: list[Instance], lookup: LemmaLookup) -> Iterator[Choice]:
    """Tag a document with both taggers, and yield its choices of a lemma and of a phrase."""
    instances = list(map(Instance.in_document, document))
    gold = {instance.start: parse_lemma(instance.lemma) for instance in instances}
    passages = list(split_passages(instances[0].text))
    nlp = tagging.load_tagger()
    assert nlp
    for passage, words in zip(passages, tagging.tag_passages(nlp, passages), strict=True):
        for word in words + heuristic_tagging.tag_passage(passage, "en", lookup.stop_words):
            choice = [
                (
                    weights.extract_lemma_features(word, entry),
                    (entry.key, entry.pos) == gold[word.start],
                )
                for entry in lookup.find_candidates(word.form, word.text)
                if word.start in gold
            ]
            if len({is_gold for _, is_gold in choice}) > 1:
                yield choice
        for match in chain(*find_phrases(words, lookup).values()):
            first = words[match.start]
            # SemCor seldom labels a separated phrase, so that borrows the contiguous weights.
            if not (match.phrase_type == CERTAIN or match.is_separated or first.has_proper_case):
                is_phrase = match.candidate.key in gold.get(first.start, ())
                features = weights.extract_phrase_features(match.phrase_type, match.candidate)
                yield [(features, is_phrase), ({}, not is_phrase)]


def build_problem(choices: list[Choice], vectorizer: DictVectorizer) -> ChoiceProblem:
    """Convert choices to arrays."""
    features, is_gold = zip(*chain(*choices), strict=True)
    sizes = np.array(list(map(len, choices)))
    matrix = vectorizer.transform(features)
    return ChoiceProblem(sizes, matrix, np.array(is_gold), np.ones(len(choices)))


if __name__ == "__main__":
    cli.define_directory_flags()
    cli.run_command(main)
