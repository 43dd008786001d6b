"""Load word vectors through the disk cache, and download Stanford's GloVe 6B."""

import logging
from contextlib import suppress
from pathlib import Path

from glove import Vectors, text_format
from prox.io.arrays import Arrays, pack_json, unpack_json
from prox.io.cache import hash_large_file, load_or_build
from prox.io.download import RemoteFile, fetch_files
from prox.io.errors import InputError
from prox.io.paths import StrPath

CACHE_VERSION = 3  # increment when `text_format.read_vectors` parses a file differently
GLOVE_SIZES = (50, 100, 200, 300)
GLOVE_WORD_COUNTS = (400_000, 400_001)  # without and with an entry for unknown words
GLOVE_ARCHIVE = RemoteFile(
    "glove/glove.6B.zip",
    "https://nlp.stanford.edu/data/glove.6B.zip",
    "sha256:617afb2fe6cbd085c235baf7a465b96f4112bd7f7ccb2b2cbd649fed9cbcf2fb",
    # The mirror's checksum is unknown, so `fetch_glove_6b` validates the content.
    mirrors=(("https://huggingface.co/stanfordnlp/glove/resolve/main/glove.6B.zip", None),),
)

logger = logging.getLogger(__name__)


def load_vector_file(path: StrPath, size: int | None = None) -> Vectors:
    """Read a GloVe, word2vec or fastText text file, or its parsed copy in the disk cache.

    Args:
        path: A plain, gzipped or zipped file.
        size: The required vector size. It also selects the member of a zip archive.

    Raises:
        InputError: The file is malformed, or its vectors have another size.
    """
    path = Path(path).expanduser().resolve()

    def parse_file() -> Arrays:
        words, matrix = text_format.read_vectors(path, size)
        return {"words": pack_json("\n".join(words)), "matrix": matrix}

    checksum = hash_large_file(path)
    name = f"word vectors {path} {size if path.suffix.lower() == '.zip' else ''}"
    arrays = load_or_build(name, f"{CACHE_VERSION} {checksum}", parse_file)
    vectors = Vectors(unpack_json(arrays["words"]).split("\n"), arrays["matrix"], checksum)
    if size not in (None, vectors.size):
        raise InputError(
            f"{path} has vectors of size {vectors.size}, but embedding_size is {size}. "
            f"Set it to {vectors.size}, or leave it out."
        )
    return vectors


def find_glove_6b(data_directory: Path, size: int = 100) -> Path | None:
    """Return GloVe 6B's text file or archive, or None if `data_directory` has neither."""
    names = [f"glove/glove.6B.{size}d.txt", f"glove/glove.6B.{size}d.txt.gz"]
    if size in GLOVE_SIZES:
        names.append(GLOVE_ARCHIVE.path)
    return next(filter(Path.is_file, map(data_directory.joinpath, names)), None)


def fetch_glove_6b(data_directory: Path, size: int = 100) -> Path:
    """Return GloVe 6B's file, after downloading it from Stanford or its mirror if it is missing.

    Raises:
        InputError: GloVe 6B has no vectors of this `size`, both downloads failed, or the downloaded
            archive has the wrong number or size of vectors.
    """
    if path := find_glove_6b(data_directory, size):
        return path
    if size not in GLOVE_SIZES:
        raise InputError(f"GloVe 6B has sizes {GLOVE_SIZES}, not {size}. Set --glove=FILE or none.")
    (path,) = fetch_files([GLOVE_ARCHIVE], data_directory)
    with suppress(InputError):
        vectors = load_vector_file(path, size)
        if len(vectors.words) in GLOVE_WORD_COUNTS:
            logger.info("Downloaded %s, with SHA-256 %s", path, vectors.sha256)
            return path
    path.unlink()
    raise InputError(
        f"The downloaded archive did not have {GLOVE_WORD_COUNTS[0]:,} vectors of size {size}, and "
        f"was deleted. Retry, or download {GLOVE_ARCHIVE.url} to {path} yourself."
    )
