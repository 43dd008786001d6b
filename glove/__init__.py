"""Read, write and train word vectors. This package downloads and caches nothing."""

from glove.vectors import Vectors

__all__ = ["Vectors"]
