import re
from pathlib import Path

from setuptools import find_packages, setup

_INIT = Path(__file__).parent / "srl_plugin" / "__init__.py"
[VERSION] = re.findall(r'^__version__ = "(.+)"$', _INIT.read_text("utf-8"), re.MULTILINE)

# AllenNLP's own pins resolve only on Python 3.10. Later Pythons get what it imports, and then
# `pip install --no-deps allennlp==2.10.1`.
# It leaves jsonnet out on Windows, where there was once no wheel.
STOCK = ["allennlp==2.10.1", "numpy<2", "setuptools<81", "jsonnet"]
CURRENT = [
    "torch>=2.3",
    "torchvision",
    "transformers>=4.49,<4.50",
    "huggingface-hub<1",
    "jsonnet",
    "cached-path",
    "fairscale",
    "nltk",
    "tensorboardX",
    "h5py",
    "scikit-learn",
    "sentencepiece",
    "lmdb",
    "more-itertools",
    "termcolor",
    "dill",
    "base58",
    "setuptools<81",
]

setup(
    name="srl_plugin",
    version=VERSION,
    description="Semantic role labelling for English and Chinese, as an AllenNLP plugin",
    python_requires=">=3.10",
    license="Apache-2.0 AND CC-BY-SA-4.0",
    packages=[
        *find_packages(include=["srl_plugin", "srl_plugin.*"]),
        # These have no __init__.py, so that `--include-package srl_plugin` needs no more extras.
        "srl_plugin.documents.optional",
        "srl_plugin.editor",
        "srl_plugin.server",
        "srl_plugin.training_config",
    ],
    package_dir={"srl_plugin": "srl_plugin", "srl_plugin.training_config": "training_config"},
    package_data={
        "srl_plugin": ["py.typed"],
        "srl_plugin.pretrained": ["*.tar.gz", "*.md"],
        "srl_plugin.corpus.zh": ["labels.tsv"],
        "srl_plugin.editor": ["page/*"],
        "srl_plugin.language": ["tables/*"],
        "srl_plugin.pages": ["templates/*"],
        "srl_plugin.plugin.fine_tuning": ["text/*"],
        "srl_plugin.training_config": ["*sonnet"],
    },
    install_requires=[
        # .ci/stock labels text with exactly these lower bounds.
        "numpy>=1.22",
        # spaCy is built for NumPy 2 from 3.8 on. AllenNLP's own pins, on Python 3.10, need 3.3.
        'spacy>=3.3.3; python_version < "3.11"',
        'spacy>=3.8.2; python_version >= "3.11"',
        "jieba>=0.42.1",
        "simplemma>=1.1.1",
        # Earlier ones die on import under NumPy 2.
        "onnxruntime>=1.19",
        # 1.0 has another interface, and the transformers that AllenNLP needs cannot use it.
        "tokenizers>=0.12.1,<1",
        "loky>=3.5.1",
        # Without it, loky needs the program pgrep to end its workers.
        "psutil>=5.9.4",
        "filelock>=3.7",
        "jinja2>=3",
        "markdown-it-py>=3",
        "rich>=12.6",
        "tqdm>=4.60",
    ],
    extras_require={
        "allennlp": [f'{name}; python_version < "3.11"' for name in STOCK]
        + [f'{name}; python_version >= "3.11"' for name in CURRENT]
        + ["onnx"],
        "files": ["pypdfium2>=5", "python-docx>=1.1", "openpyxl>=3.1", "pyarrow>=14"],
        "serve": ["starlette>=0.40", "uvicorn>=0.30", "httptools>=0.6"],
    },
    entry_points={
        "console_scripts": ["srl = srl_plugin.cli.main:main"],
        "spacy_factories": ["srl = srl_plugin.spacy_component:make_component"],
    },
)
