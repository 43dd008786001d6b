"""Answer a corpus as `predict --raw` does, without its targets, lemmas and tags."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import groupby

from wsd_blstm import Instance
from wsd_blstm.formats import plain
from wsd_blstm.formats.keys import Answers
from wsd_blstm.labelling import annotate_texts
from wsd_blstm.pipeline import Pipeline
from wsd_blstm.text.layout import split_chunks


def answer_from_raw_text(model: Pipeline, instances: Sequence[Instance]) -> Answers:
    """Return for each instance the sense of the first target that overlaps it.

    An instance that no target overlaps gets a wrong answer, so that it counts as attempted.
    """
    answers = {instance.id: {"none": 1.0} for instance in instances}
    located = map(Instance.in_document, instances)
    for text, group in groupby(located, lambda instance: instance.text):
        spans = list(split_chunks(text, plain.DOCUMENT_LENGTH))
        chunks = annotate_texts(model, [text[start:end] for start, end in spans])
        occurrences = [
            occurrence.shift(start)
            for chunk, (start, _) in zip(chunks, spans, strict=True)
            for occurrence in chunk
        ]
        for instance in group:
            index = bisect_right(occurrences, instance.start, key=lambda other: other.end)
            if index < len(occurrences) and occurrences[index].start < instance.end:
                answers[instance.id] = {occurrences[index].sense: 1.0}
    return answers
