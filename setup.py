from setuptools import find_packages, setup

# AllenNLP's own pins resolve only on Python 3.10. Later Pythons get what it imports, and then
# `pip install --no-deps allennlp==2.10.1`.
STOCK = ["allennlp==2.10.1", "numpy<2", "setuptools<81"]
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
    version="0.1.0",
    description="Semantic role labelling for English and Chinese, as an AllenNLP plugin",
    python_requires=">=3.10",
    packages=find_packages(include=["srl_plugin", "srl_plugin.*"]),
    install_requires=["numpy", "spacy>=3.3", "jieba", "simplemma>=1", "rich"],
    extras_require={
        "allennlp": [f'{name}; python_version < "3.11"' for name in STOCK]
        + [f'{name}; python_version >= "3.11"' for name in CURRENT]
    },
    entry_points={"console_scripts": ["srl = srl_plugin.cli.main:main"]},
)
