import re
from pathlib import Path

from setuptools import find_packages, setup

ROOT = Path(__file__).parent
VERSION = re.findall(r'__version__ = "(.+)"', (ROOT / "wsd_blstm/__init__.py").read_text("utf-8"))[
    0
]
EXTRAS = {
    "gpu": ["tensorflow[and-cuda]>=2.22,<3; sys_platform == 'linux'"],
    "tune": ["optuna>=5.1"],
    "tensorboard": ["tensorboard>=2.22"],
    "bert": [
        "ai-edge-litert>=2.5",
        "flatbuffers>=26.12",
        "ml-dtypes>=0.7",
        "tokenizers>=1.0,<2",
        "safetensors>=0.8",
        "huggingface-hub>=2.9",
    ],
    "tagger": ["spacy>=3.8,<4"],
    "test": ["pytest>=9.2", "pytest-xdist>=3.8", "hypothesis>=6.179", "pandas>=3.1", "nltk>=3.10"],
    "lint": ["ruff", "mypy", "import-linter>=2.18", "types-tqdm"],
}

setup(
    name="wsd-blstm-prox",
    version=VERSION,
    description="Word sense disambiguation with a BLSTM, and with Prox's walks on a dictionary",
    long_description=(ROOT / "README.md").read_text("utf-8"),
    long_description_content_type="text/markdown",
    license="MIT",
    python_requires=">=3.14",
    packages=find_packages(include=["wsd_blstm*", "prox*", "glove*", "experiments*"]),
    package_data={"": ["py.typed", "data/**/*"]},
    install_requires=[
        "tensorflow>=2.22,<3",
        "keras>=3.16,<4",
        "numpy>=2.5,<2.6",  # TensorFlow 2.22 fails to import with 2.6
        "scipy>=1.18",
        "scikit-learn>=1.10",
        "absl-py>=2.5",
        "lxml>=6.2",
        "cloudpickle>=3.1",
        "conllu>=6.2",
        "filelock>=4.7",
        "jinja2>=3.1",
        "joblib>=1.6",
        "matplotlib>=3.11",
        "platformdirs>=4.16",
        "openpyxl>=3.1",
        "python-calamine>=0.12",
        "regex>=2027.1",
        "requests>=2.34",
        "rich>=15.0",
        "simplemma>=2.0,<3",
        "submitit>=1.5",
        "threadpoolctl>=3.6",
        "tqdm>=4.70",
        "wn>=1.1",
    ],
    extras_require=EXTRAS,
    entry_points={
        "console_scripts": ["wsd = wsd_blstm.__main__:main"],
        "spacy_factories": ["wsd = wsd_blstm.spacy_component:make_senses"],
    },
)
