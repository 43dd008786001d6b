"""The addresses of WordNet, SyntagNet and the Gloss Corpus, and the unpacking of WordNet."""

import tarfile
from pathlib import Path

from prox.dictionary.readers import wordnet
from prox.io.download import RemoteFile, fetch_files
from prox.io.errors import InputError
from prox.io.files import open_atomic

WORDNET = RemoteFile(
    "wordnet/WordNet-3.0.tar.gz",
    "https://wordnetcode.princeton.edu/3.0/WordNet-3.0.tar.gz",
    "sha256:640db279c949a88f61f851dd54ebbb22d003f8b90b85267042ef85a3781d3a52",
)
SYNTAGNET = RemoteFile(
    "syntagnet/SYNTAGNET_1.0.txt",
    "https://raw.githubusercontent.com/boneyag/DL4NLP_ARES/"
    "671976d4b65ca8d01e59fe5f6be1d55a8c01aee8/data/resources/SYNTAGNET_1.0.txt",
    "sha256:5154cb9bb991ea4665f050ae762b213c7709c417bdc437a9f9287053cb238722",
)
GLOSS_CORPUS = {
    name: RemoteFile(
        f"glosstag/{name}.xml.gz",
        "https://raw.githubusercontent.com/rubenIzquierdo/wsd_corpora/"
        f"c31b9b8eb6d6ca726b6868f19123aaf7e5eb1d88/wordnet_gloss_corpus/original_files/{name}.xml.gz",
        checksum,
    )
    for name, checksum in {
        "noun": "git-blob:e6adfc44f1c1317452a0674613d3dcec3dd96dd4",
        "verb": "sha256:2d76e68bfc19a4e09455afbc2b0ac94418ecee456fad1de8ba1a1df442c5ead0",
        "adj": "git-blob:f0ef5f3a6665c4af757be3b886b695510d50a129",
        "adv": "sha256:d033e218a62e49c4ac46528b4125b19a8281186739d24954e019fd22219217a2",
    }.items()
}


def fetch_wordnet(data_directory: Path) -> Path:
    """Add the files that `data_directory`/wordnet lacks, and return that directory.

    Raises:
        InputError: The download failed, or existing files are from another distribution. Their
            offsets may differ from Princeton's, so the two cannot be mixed.
    """
    directory = data_directory / "wordnet"
    missing = [name for name in wordnet.FILES if not (directory / name).is_file()]
    if not missing:
        return directory
    advice = f"Put the files of WordNet's dict/ directory into {directory}"
    try:
        with tarfile.open(fetch_files([WORDNET], data_directory)[0]) as archive:
            contents = {
                name: member.read()
                for name in wordnet.FILES
                if (member := archive.extractfile(f"WordNet-3.0/dict/{name}"))
            }
    except (InputError, EOFError, KeyError, tarfile.TarError) as error:
        raise InputError(f"{directory / missing[0]} is missing. {advice}. {error}") from None
    for name, content in contents.items():
        if name not in missing and (directory / name).read_bytes() != content:
            raise InputError(
                f"{directory} lacks {missing[0]}, and its {name} is not Princeton's. "
                "Add the missing files from the same source, or remove the directory."
            )
    for name in missing:
        with open_atomic(directory / name) as file:
            file.write(contents[name])
    return directory
