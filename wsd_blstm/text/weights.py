"""The log-linear model that chooses a word's lemma, and decides whether a phrase is one target.

Its weights reconcile the tagger's conventions with WordNet's: "broken" is a participle in one, and
often an adjective in the other. `python -m experiments.fitting.text_weights` fits them to SemCor.
"""

import json
import math
from functools import cache
from pathlib import Path

from prox.text.pos import NOUN
from wsd_blstm.text.lookup import LemmaCandidate
from wsd_blstm.text.words import Word

WEIGHTS_PATH = Path(__file__).parent / "data/weights.json"

type Features = dict[str, float]

type WeightedCandidates = list[tuple[LemmaCandidate, float]]
"""Candidates with their probabilities relative to the first, which is the most probable."""


def extract_lemma_features(word: Word, candidate: LemmaCandidate) -> Features:
    """Cross each tag of `word` with the candidate's part of speech, inflection and log count."""
    count = candidate.common_count
    if word.text[0].isupper():
        count += candidate.name_count
    pos = candidate.pos or NOUN
    inflection = "base" if candidate.key.endswith(word.form) else "inflected"
    features = {}
    for tag, probability in word.tag_probabilities.items():
        features[f"{tag}:{inflection}:{pos}"] = probability
        features[f"{tag}:{inflection}:log_count"] = probability * math.log1p(count)
    return features


def extract_phrase_features(phrase_type: str, candidate: LemmaCandidate) -> Features:
    """Return the features of reading a phrase as one target. Reading its words has none."""
    return {phrase_type: 1.0, f"{phrase_type}:log_count": math.log1p(candidate.common_count)}


def compute_weight(features: Features) -> float:
    """Return the unnormalized probability of the option that has these features."""
    weights = _load_weights()
    return math.exp(sum([weights.get(name, 0.0) * value for name, value in features.items()]))


def rank_candidates(word: Word, candidates: list[LemmaCandidate]) -> WeightedCandidates:
    """Rank the candidates of a word, or of the phrase whose syntactic root it is."""
    if len(candidates) < 2:
        return [(candidate, 1.0) for candidate in candidates]
    weights = [compute_weight(extract_lemma_features(word, candidate)) for candidate in candidates]
    pairs = sorted(zip(candidates, weights, strict=True), key=lambda pair: -pair[1])
    return [(candidate, weight / pairs[0][1]) for candidate, weight in pairs]


@cache
def _load_weights() -> Features:
    return dict(json.loads(WEIGHTS_PATH.read_bytes()))
