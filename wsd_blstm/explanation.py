"""Explain a prediction by occlusion: remove each context word, and measure the effect."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from wsd_blstm.config import Config
from wsd_blstm.text.tokens import CHARACTERS_PER_TOKEN, Tokenizer
from wsd_blstm.types import Cue, Instance, Ranking

DEFAULT_WINDOW = 20  # words on each side, for a model without a `window` setting


def find_cues(
    instance: Instance, rank: Callable[[Sequence[Instance]], list[Ranking]], config: Config
) -> list[Cue]:
    """Return a cue for each context word, the strongest support for the best sense first.

    Args:
        instance: The target. If its lemma is unknown, there are no cues.
        rank: The model's `Pipeline.rank`.
        config: The model's settings.
    """
    window = config.settings.get("window", DEFAULT_WINDOW)
    tokenizer = Tokenizer(config.punctuation, config.tokenized)
    radius = window * CHARACTERS_PER_TOKEN
    offset = max(0, instance.start - radius)
    text = instance.text[offset : instance.end + radius]
    excerpt = replace(
        instance, text=text, start=instance.start - offset, end=instance.end - offset, document=None
    )
    words = [
        (start, end) for start, end in tokenizer.find_spans(text) if tokenizer(text[start:end])
    ]
    spans = [span for span in words if span[1] <= excerpt.start][-window:]
    spans += [span for span in words if span[0] >= excerpt.end][:window]
    occluded = [replace(excerpt, text=text[:start].ljust(end) + text[end:]) for start, end in spans]

    ranking, baseline, *occluded_rankings = rank([instance, excerpt, *occluded])
    if not ranking:
        return []
    sense = ranking[0][0]
    cues = [
        Cue(
            text[start:end],
            start + offset,
            end + offset,
            dict(baseline)[sense] - dict(other)[sense],
        )
        for (start, end), other in zip(spans, occluded_rankings, strict=True)
    ]
    return sorted(cues, key=lambda cue: -cue.effect)
