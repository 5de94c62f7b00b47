"""The corpora and vectors that the experiments need, each built on first use."""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from spacy.util import is_package
from spacy.vocab import Vocab

from spacy_turkish_ner.annotations import META
from spacy_turkish_ner.io.corpora.docs import load_docs, serialize_docs

ROOT = Path(__file__).parent.parent
THREE_TYPES = "--labels social --keep PERSON,LOC,ORG"
SPLITS = ("train", "dev", "test")

# name: (file in the data directory, options of `convert`)
CORPORA = {
    "itu": ("research/itu-tweets.txt", "--labels social"),
    "itu-3": ("research/itu-tweets.txt", THREE_TYPES),
    "itu-trimmed": ("research/itu-tweets.txt", "--labels social --trim"),
    "milliyet": (
        "research/milliyet-train.txt",
        "--labels social --one-in 25 --held-out {work}/corpus/milliyet-dev.spacy",
    ),
    "milliyet-test": ("research/milliyet-test.txt", "--labels social"),
    "social-3": ("social/test.jsonl", THREE_TYPES),
    **{f"social-{split}": (f"social/{split}.jsonl", "") for split in SPLITS},
    **{f"conll-{split}": (f"research/conll2003-{split}.txt", "") for split in SPLITS},
    **{f"wnut17-{split}": (f"open/wnut17-{split}.conll", "") for split in SPLITS},
    **{f"wikiner-{split}": (f"open/wikiner-{split}.conll", "") for split in SPLITS},
    "wnut16": ("open/wnut16-test.conll", ""),
    "nakba-train": (
        "open/nakba-aa.conll",
        "--labels social --one-in 3 --held-out {work}/corpus/nakba-test.spacy",
    ),
    "ritter": ("open/ritter.conll", "--labels conll"),
    "msm": ("research/msm2013-train.tsv", "--encoding latin-1"),
}
# A held-out split, or the texts of one domain: the corpus that it is a subset of.
PARENT_CORPORA = {
    "milliyet-dev": "milliyet",
    "nakba-test": "nakba-train",
    "forum": "social-3",
    "speech": "social-3",
}
ENGLISH_PIPELINE = "en_core_web_lg"
# name: arguments of `vectors`
VECTORS = {
    "fasttext": "train fasttext {data}/raw/tr --width 128",
    "word2vec": "train word2vec {data}/raw/tr/tweets {data}/raw/tr/news "
    "--epochs 1 --learn-rate 0.05",
    "morph2vec": "train morph2vec {data}/raw/tr --epochs 1 --learn-rate 0.05 --morph-words 15000",
    "window": "train word2vec {data}/raw/tr/tweets {data}/raw/tr/news --width 50 --window 7 "
    "--keys masked --epochs 1 --learn-rate 0.05",
    "xlmr": "pieces FacebookAI/xlm-roberta-base",
    "counts": "count {data}/raw/tr",
    "shares": "shares {data}/raw/tr --without {data}/social/train.jsonl",
    "en-fasttext": "train fasttext {data}/raw/en --width 100 --epochs 2 --buckets 200000",
    "en-word2vec": "train word2vec {data}/raw/en --learn-rate 0.05",
    "en-morph2vec": "train morph2vec {data}/raw/en --width 75 --learn-rate 0.05 --morph-words 8000",
    "en-window": "train word2vec {data}/raw/en --width 50 --window 7 "
    "--keys masked --learn-rate 0.05",
    "en-spacy": f"load {ENGLISH_PIPELINE}",
    "en-xlmr": "pieces FacebookAI/xlm-roberta-base --language en",
    "en-counts": "count {data}/raw/en",
}
# The start of a path in the data directory: how to get it.
SOURCES = {
    "research/itu": "restricted: ask the ITU Natural Language Processing Group "
    "(Şeker and Eryiğit 2017)",
    "research/milliyet": "restricted: ask its authors (Tür, Hakkani-Tür and Oflazer 2003)",
    "research/conll2003": "restricted: ask NIST for the Reuters text, and the CoNLL-2003 "
    "organisers for the labels",
    "research/msm2013": "restricted: ask the organisers of the Making Sense of Microposts 2013 "
    "challenge",
    "open": "run `python -m spacy project run download projects/papers`",
    "raw": "not distributed: supply your own unlabelled text, one text a line",
    "social": "not distributed: supply your own labelled posts",
    "timing": "not distributed: supply your own posts, one a line",
    "words": "ask the authors of AnlamVer, WordSimTr and Morpho Challenge 2010",
}


def run_command(*arguments: object, module: str = "spacy_turkish_ner") -> str:
    """Run a module's command line in a new process.

    arguments (object): The arguments, which are converted to strings.
    module (str): The module to run.
    RETURNS (str): The standard output.
    """
    command = [sys.executable, "-m", module, *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def list_corpus_inputs(name: str) -> list[str]:
    """List the paths in the data directory that a corpus is built from."""
    return [CORPORA[PARENT_CORPORA.get(name, name)][0]]


def list_vector_inputs(name: str) -> list[str]:
    """List the paths in the data directory, and the spaCy pipeline, that vectors are built from."""
    return [
        argument.removeprefix("{data}/")
        for argument in VECTORS[name.partition("/")[0]].split()
        if argument.startswith("{data}/") or argument == ENGLISH_PIPELINE
    ]


@dataclass
class Resources:
    """Builds derived files from a data directory.

    data_directory (Path): The inputs, laid out as docs/papers.md describes.
    work_directory (Path): The cache of derived files.
    """

    data_directory: Path
    work_directory: Path

    def describe_missing(self, name: str) -> str | None:
        """Say how to get an input, or return None if it is present."""
        if name == ENGLISH_PIPELINE:
            return None if is_package(name) else f"{name} (run `python -m spacy download {name}`)"
        if (path := self.data_directory / name).exists():
            return None
        source = next((text for prefix, text in SOURCES.items() if name.startswith(prefix)), None)
        return f"{path} ({source})" if source else str(path)

    def get_file(self, name: str) -> Path:
        """Return a path in the data directory, or exit with the way to get it."""
        if description := self.describe_missing(name):
            sys.exit(f"Missing {description}.")
        return self.data_directory / name

    def get_corpus(self, name: str) -> Path:
        """Return the DocBin of a key of CORPORA or PARENT_CORPORA."""
        path = self.work_directory / "corpus" / f"{name}.spacy"
        if path.exists():
            return path
        if name in CORPORA:
            file, options = CORPORA[name]
            run_command("convert", self.get_file(file), path, *self._format_arguments(options))
            return path
        parent_path = self.get_corpus(PARENT_CORPORA[name])
        if name in ("forum", "speech"):
            docs = load_docs(Vocab(), parent_path)
            path.write_bytes(
                serialize_docs(doc for doc in docs if doc.user_data[META]["domain"] == name)
            )
        return path

    def get_vectors(self, name: str) -> Path:
        """Return the directory of a key of VECTORS, or a subdirectory such as `counts/lexicon`."""
        key = name.partition("/")[0]
        directory = self.work_directory / "vectors"
        if not (directory / key).exists():
            run_command("vectors", *self._format_arguments(VECTORS[key]), "-o", directory / key)
        return directory / name

    def _format_arguments(self, template: str) -> list[str]:
        return [
            argument.format(data=self.data_directory, work=self.work_directory)
            for argument in template.split()
        ]
