"""Label a stream of rows, of running text or of CoNLL-U documents."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, NamedTuple

from threadpoolctl import threadpool_limits

from prox.io.files import JsonObject
from prox.text.normalization import parse_lemma
from wsd_blstm.formats.conllu import ConlluDocument
from wsd_blstm.formats.keys import hash_text
from wsd_blstm.formats.plain import Excerpt
from wsd_blstm.formats.writers import LabelledTarget, LabelledText
from wsd_blstm.parallel import map_batches, split_batches
from wsd_blstm.pipeline import Pipeline
from wsd_blstm.types import Instance, Occurrence

BATCH_SIZE = 10_000
"""In characters of running text whose every word is labelled. Cheaper input counts for less."""
_PARALLEL_SYSTEMS = frozenset({"svm", "prox", "frequency"})
_ROW_SIZE = 3
_SPARSE_TEXT_DISCOUNT = 20


class Input(NamedTuple):
    """One row, excerpt or document, and the name of its file if the output shows that."""

    content: Instance | Excerpt | ConlluDocument
    file: str | None = None


@dataclass(frozen=True)
class Labeller:
    """Turns inputs into labelled texts.

    Attributes:
        lemmas: Label only these lemmas, even inside phrases.
        options: Keyword arguments of `Pipeline.annotate`.
        context_size: Add `left` and `right` fields of this many characters.
    """

    lemmas: Sequence[str] | None
    options: dict[str, Any]
    context_size: int = 0

    def label_inputs(
        self, model: Pipeline, inputs: Iterable[Input], job_count: int | None = None
    ) -> Iterator[LabelledText]:
        """Yield a labelled text for each input, in order. `job_count` is as in `map_batches`."""
        # The threads of an encoder or a BLSTM already use every core, and a worker would not know
        # a system that this process registered.
        if model.config.has_encoder or not _PARALLEL_SYSTEMS.issuperset(model.config.systems):
            job_count = job_count or 1
        is_sparse = self.lemmas or not model.config.all_words
        discount = _SPARSE_TEXT_DISCOUNT if is_sparse else 1

        def estimate_size(item: Input) -> int:
            if isinstance(item.content, Instance):
                return _ROW_SIZE + len(item.content.text) // 1000
            return 1 + len(item.content.text) // discount

        batches = split_batches(inputs, BATCH_SIZE, estimate_size)
        return chain.from_iterable(map_batches(self._label_batch, model, batches, job_count))

    def _label_batch(self, model: Pipeline, batch: Sequence[Input]) -> list[LabelledText]:
        instance_lists = list(self._find_instances(model, batch))
        with threadpool_limits(1):  # or rounding would depend on the number of jobs
            occurrences = iter(model.annotate(list(chain(*instance_lists)), **self.options))
        texts = []
        for item, instances in zip(batch, instance_lists, strict=True):
            pairs = zip(instances, islice(occurrences, len(instances)), strict=True)
            targets = [self._build_target(item, *pair) for pair in pairs]
            conllu = item.content if isinstance(item.content, ConlluDocument) else None
            texts.append(LabelledText(item.content.text, targets, item.file, conllu))
        return texts

    def _find_instances(self, model: Pipeline, batch: Sequence[Input]) -> Iterator[list[Instance]]:
        contents = [item.content for item in batch]
        texts = [content.text for content in contents if isinstance(content, Excerpt)]
        targets_by_text = (
            model.target_finder.find_targets(texts, self.lemmas) if texts else iter(())
        )
        for content in contents:
            match content:
                case Instance():
                    yield [content] if self._is_requested(content.lemma) else []
                case ConlluDocument():
                    is_full = model.target_finder.mode == "full"
                    yield content.list_instances(
                        lambda lemma: self._is_requested(lemma) and model.has_lemma(lemma), is_full
                    )
                case Excerpt(head=None):
                    yield next(targets_by_text)
                case Excerpt(text=text, head=(start, end)):
                    same = [i for i in next(targets_by_text) if (i.start, i.end) == (start, end)]
                    lemma = model.target_finder.find_lemma(text[start:end]) or text[start:end]
                    marked = (
                        [Instance("", lemma, text, start, end)] if self._is_requested(lemma) else []
                    )
                    yield same or marked

    def _is_requested(self, lemma: str) -> bool:
        """Without a part of speech, `lemma` or a requested one stands for any."""
        if not self.lemmas:
            return True
        headword, pos = parse_lemma(lemma)
        return any(
            headword == requested_headword and len({pos, requested_pos} - {""}) < 2
            for requested_headword, requested_pos in map(parse_lemma, self.lemmas)
        )

    def _build_target(
        self, item: Input, instance: Instance, occurrence: Occurrence
    ) -> LabelledTarget:
        id_ = instance.id
        start = instance.start
        fields: JsonObject = {}
        match item.content:
            case Excerpt():
                line, column = item.content.locate_offset(start)
                id_ = f"{line}:{column}" if line else str(column)
                occurrence = occurrence.shift(column - start)
            case ConlluDocument():
                start = instance.in_document().start
            case Instance():
                occurrence = occurrence._replace(lemma=instance.lemma)  # as the row spells it
                fields["text_id"] = hash_text(instance.text)
        if item.file:
            fields["file"] = item.file
        if size := self.context_size:
            left = instance.text[max(0, instance.start - size) : instance.start]
            fields["left"] = " ".join(left.split())
            fields["right"] = " ".join(instance.text[instance.end : instance.end + size].split())
        return LabelledTarget(id_, start, occurrence, fields | dict(instance.columns or {}))


def annotate_texts(
    model: Pipeline,
    texts: Iterable[str],
    *,
    n_jobs: int | None = None,
    lemmas: Sequence[str] | None = None,
    **options: Any,
) -> Iterator[list[Occurrence]]:
    """Yield the predictions for the known words of each text, in order.

    Args:
        model: The model.
        texts: Running text.
        n_jobs: As `job_count` in `map_batches`.
        lemmas: Label only these lemmas, even inside phrases.
        **options: Passed to `Pipeline.annotate`.
    """
    inputs = (Input(Excerpt(text)) for text in texts)
    for labelled in Labeller(lemmas, options).label_inputs(model, inputs, n_jobs):
        yield [target.occurrence for target in labelled.targets if target.occurrence.ranking]
