"""The spaCy component: `nlp.add_pipe("wsd", config={"dictionary": "wordnet"})`."""

import io
import shutil
import tarfile
import tempfile
import weakref
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from itertools import batched, chain, islice
from typing import Any, Self

from spacy.language import Language
from spacy.tokens import Doc, Token

from prox.io.errors import InputError
from prox.io.paths import StrPath
from wsd_blstm.pipeline import Pipeline
from wsd_blstm.store import saved_model
from wsd_blstm.types import Occurrence, SensePrediction

TOKEN_FIELDS = {
    "sense": "sense",
    "sense_probability": "probability",
    "gloss": "gloss",
    "synset": "synset",
}
"""The field of `Occurrence` that each token extension copies."""

# Occurrences are stored as plain values, because spaCy serializes a document's `user_data` to
# return it from a worker process.
_RECORD_EXTENSION = "wsd_record"


class SenseAnnotator:
    """Sets `token._.occurrence` and the `TOKEN_FIELDS` on each token of a target.

    The model is loaded on first use, so `from_disk` does not need the original files.

    Args:
        nlp: The pipeline that contains the component. If it has an English tagger and parser, they
            tag the text.
        load_pipeline: Returns the sense model.
        lemmas: If given, only these lemmas are labelled.
        **options: Keyword arguments of `Pipeline.annotate`.
    """

    def __init__(
        self,
        nlp: Language,
        load_pipeline: Callable[[], Pipeline],
        lemmas: list[str] | None,
        **options: Any,
    ) -> None:
        self._nlp = nlp
        self._load_pipeline = load_pipeline
        self._lemmas = lemmas
        self._options = options

    @cached_property
    def pipeline(self) -> Pipeline:
        """The sense model."""
        return self._load_pipeline()

    def __call__(self, doc: Doc) -> Doc:
        """Annotate one document in place."""
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        """Annotate documents in place, `batch_size` at a time."""
        can_tag = self._nlp.lang == "en" and {"tagger", "parser"} <= set(self._nlp.pipe_names)
        finder = self.pipeline.target_finder
        for batch in batched(docs, batch_size, strict=False):
            texts = [doc.text for doc in batch]
            targets = list(finder.find_targets(texts, self._lemmas, self._nlp if can_tag else None))
            occurrences = iter(self.pipeline.annotate(list(chain(*targets)), **self._options))
            for doc, doc_targets in zip(batch, targets, strict=True):
                for occurrence in islice(occurrences, len(doc_targets)):
                    _store_occurrence(doc, occurrence)
                yield doc

    def to_disk(self, path: StrPath, **_: Any) -> None:
        """Save the model, with its dictionary and encoders, in the directory `path`."""
        saved_model.save(path, self.pipeline)

    def from_disk(self, path: StrPath, **_: Any) -> Self:
        """Load the model that `to_disk` saved."""
        self.pipeline = saved_model.load(path)
        return self

    def to_bytes(self, **_: Any) -> bytes:
        """Return the files of `to_disk` as a tar archive."""
        buffer = io.BytesIO()
        with tempfile.TemporaryDirectory() as directory:
            self.to_disk(directory)
            with tarfile.open(fileobj=buffer, mode="w") as archive:
                archive.add(directory, ".")
        return buffer.getvalue()

    def from_bytes(self, data: bytes, **_: Any) -> Self:
        """Load the model that `to_bytes` returned."""
        # The model maps its files into memory, so they must last as long as the component.
        directory = tempfile.mkdtemp()
        weakref.finalize(self, shutil.rmtree, directory, ignore_errors=True)
        with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as archive:
            archive.extractall(directory, filter="data")
        return self.from_disk(directory)


@Language.factory(
    "wsd", assigns=["token._.sense", "token._.sense_probability", "token._.gloss", "token._.synset"]
)
def make_senses(
    nlp: Language,
    name: str,
    model: Any = None,
    dictionary: Any = None,
    preset: str | None = None,
    settings: dict[str, Any] | None = None,
    lemmas: list[str] | None = None,
    grain: str = "sense",
    min_probability: float = 0.0,
) -> SenseAnnotator:
    """Create the component. spaCy passes the keys of `config` as arguments.

    Args:
        nlp: The pipeline.
        name: The component's name in it.
        model: The directory of a saved model.
        dictionary: Instead of `model`, a dictionary's name or path, or its glosses.
        preset: The preset for `dictionary`. The default is "best".
        settings: Settings for `dictionary`, such as `{"syntagnet": True}`.
        lemmas: If given, only these lemmas are labelled.
        grain: "sense" or "supersense".
        min_probability: Below this probability, the sense is None.

    Raises:
        InputError: Unless exactly one of `model` and `dictionary` is given, or if `model` is given
            with `preset` or `settings`.
    """
    if model and not (dictionary or preset or settings):
        load = partial(saved_model.load, model)
    elif dictionary and not model:
        load = partial(Pipeline.from_dictionary, dictionary, preset or "best", **settings or {})
    else:
        raise InputError('Pass {"model": DIRECTORY} alone, or a "dictionary" such as "wordnet".')
    return SenseAnnotator(nlp, load, lemmas, grain=grain, min_probability=min_probability)


def _store_occurrence(doc: Doc, occurrence: Occurrence) -> None:
    values = {name: getattr(occurrence, field) for name, field in TOKEN_FIELDS.items()}
    values[_RECORD_EXTENSION] = tuple(occurrence), vars(occurrence)
    for start, end in occurrence.spans or [(occurrence.start, occurrence.end)]:
        for token in doc.char_span(start, end, alignment_mode="expand") or ():
            if not token.is_space:
                for name, value in values.items():
                    token._.set(name, value)


def _get_occurrence(token: Token) -> Occurrence | None:
    if not (record := token._.get(_RECORD_EXTENSION)):
        return None
    fields, attributes = record
    occurrence = Occurrence(*fields)._replace(**attributes)
    return occurrence._replace(
        ranking=list(map(tuple, occurrence.ranking)),
        cues=[],
        alternatives=list(map(SensePrediction._make, occurrence.alternatives)),
        spans=tuple(map(tuple, occurrence.spans)),
    )


# Extensions are global to a process, so they are registered on import: in the parent process,
# which reads them, and in each worker.
for _name in (*TOKEN_FIELDS, _RECORD_EXTENSION):
    Token.set_extension(_name, default=None, force=True)
Token.set_extension("occurrence", getter=_get_occurrence, force=True)
