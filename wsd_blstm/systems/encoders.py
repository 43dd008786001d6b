"""A model's pretrained encoders, configured by its settings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from wsd_blstm.config import Config
from wsd_blstm.pretrained.encoder.files import EncoderFiles
from wsd_blstm.pretrained.encoder.normalization import center_and_normalize, compute_mean_vector
from wsd_blstm.types import Instance

if TYPE_CHECKING:
    from wsd_blstm.pretrained.encoder.encoder import Encoder

MAX_SENTENCE_WINDOW = 64
TARGET_LAYER_COUNT = 4  # A target's vector is the mean of the last layers.


@dataclass
class EncoderSet:
    """The encoders that all systems of a model share.

    Attributes:
        encoders: By the name of their setting: "encoder" and "sentence_encoder". It may be empty.
        mean_vector: Subtracted from each target's vector, because raw vectors are anisotropic.
    """

    encoders: dict[str, Encoder] = field(default_factory=dict)
    mean_vector: Any = None

    @classmethod
    def from_files(
        cls,
        config: Config,
        files: Mapping[str, EncoderFiles],
        mean_vector: np.ndarray | None = None,
        cached: bool = False,
    ) -> Self:
        """Open the encoders in `files`. If `cached`, their vectors are cached on disk."""
        encoders = {}
        for name, encoder_files in files.items():
            from wsd_blstm.pretrained.encoder.encoder import Encoder  # slow to import

            window_size = config.encoder_window
            if name == "sentence_encoder":
                window_size = min(window_size, MAX_SENTENCE_WINDOW)
            encoders[name] = Encoder(
                encoder_files,
                window_size,
                layer_count=TARGET_LAYER_COUNT if name == "encoder" else 1,
                # The targets of a document share overlapping windows.
                stride=window_size * 3 // 4 if config.whole_document else None,
                cached=cached,
                exact=not config.quantized,
            )
        return cls(encoders, mean_vector)

    @property
    def size(self) -> int:
        """The size of a target's vector, or 0 without an encoder."""
        return self.encoders["encoder"].files.size if self.encoders else 0

    def fit_encode(
        self, examples: Sequence[Instance], reference: Sequence[Instance], progress: bool
    ) -> np.ndarray:
        """Set `mean_vector` to the mean of `reference`, or if that is empty, of `examples`.

        Returns:
            `encode_targets(examples)`, without encoding them twice.
        """
        encoder = self.encoders["encoder"]
        vectors = encoder(examples, progress)
        sample = encoder.encode_with_context(reference, cached=True)[0] if reference else vectors
        self.mean_vector = compute_mean_vector(sample)
        return center_and_normalize(vectors, self.mean_vector)

    def encode_targets(self, instances: Sequence[Instance]) -> np.ndarray:
        """Return the centered unit vector of each target."""
        return center_and_normalize(self.encoders["encoder"](instances), self.mean_vector)

    def enable_cache(self) -> None:
        """Cache every vector on disk, for an experiment that encodes its targets repeatedly."""
        for encoder in self.encoders.values():
            encoder.cached = True
