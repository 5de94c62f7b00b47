"""Trains the spaCy `ner` pipelines that the bundled model is compared with."""

from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
import spacy
import typer
from resources import ROOT, run_command
from spacy.cli.init_config import init_config
from spacy.cli.train import train
from spacy.vectors import BaseVectors
from spacy.vocab import Vocab
from thinc.api import Config

from spacy_turkish_ner.vectors.storage import load_vectors

CORPORA = {
    "train": [
        "social/train",
        "social/train-uncertain",
        "social/train-novel",
        "documents/train",
        "written/train",
    ],
    "dev": ["social/dev", "documents/dev", "written/dev"],
}
SPEED_PEER_STEPS = 400
ACCURACY_PEER_STEPS = 14_000


class SubwordVectors(BaseVectors):
    """Gives spaCy's `StaticVectors` layer this package's vectors, n-grams included."""

    def __init__(self, vocab: Vocab, path: str) -> None:
        self.strings = vocab.strings
        self.vectors = load_vectors(path)
        # The pipeline's meta reads these.
        self.name, self.mode, self.n_keys = "fasttext", "custom", -1

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.vectors.words), self.vectors.width

    @property
    def size(self) -> int:
        return self.shape[0] * self.shape[1]

    def __len__(self) -> int:
        return self.shape[0]

    def get_batch(self, keys: Iterable[int]) -> np.ndarray:
        return self.vectors.embed_words([self.strings[int(key)] for key in keys])


@spacy.registry.vectors("benchmarks.SubwordVectors.v1")
def create_subword_vectors(path: str) -> Callable[[Vocab], SubwordVectors]:
    return lambda vocab: SubwordVectors(vocab, path)


def create_config(train_path: Path, dev_path: Path, step_count: int) -> Config:
    """spaCy's `ner` as `spacy init config --optimize efficiency` sets it up."""
    config = init_config(lang="tr", pipeline=["ner"], optimize="efficiency")
    config["paths"].update(train=str(train_path), dev=str(dev_path))
    config["training"].update(max_steps=step_count, eval_frequency=step_count // 10)
    return config


def train_config(config: Config, output_directory: Path) -> None:
    output_directory.mkdir(parents=True, exist_ok=True)
    config.to_disk(output_directory / "config.cfg")
    train(output_directory / "config.cfg", output_directory)


def train_spacy(train_path: Path, dev_path: Path, output_directory: Path, step_count: int) -> None:
    train_config(create_config(train_path, dev_path, step_count), output_directory)


def train_speed_peer(work_directory: Path) -> None:
    """spaCy's fastest `ner`, without vectors. Longer training would not change its speed."""
    corpus = work_directory / "corpus"
    output_directory = work_directory / "peers/speed"
    train_spacy(corpus / "train", corpus / "dev", output_directory, SPEED_PEER_STEPS)


def train_accuracy_peer(work_directory: Path) -> None:
    """The same network with the bundled model's corpora, tokens, noise and fastText vectors."""
    corpus = work_directory / "corpus"
    config = create_config(corpus / "train", corpus / "dev", ACCURACY_PEER_STEPS)
    student = Config().from_disk(ROOT / "configs/student.cfg", interpolate=False)
    config["nlp"].update(
        pipeline=["hashtag_splitter", "tok2vec", "ner"],
        tokenizer=student["nlp"]["tokenizer"],
        vectors={
            "@vectors": "benchmarks.SubwordVectors.v1",
            "path": str((work_directory / "vectors/bundle-fasttext").resolve()),
        },
    )
    config["components"]["hashtag_splitter"] = {"factory": "hashtag_splitter"}
    config["components"]["tok2vec"]["model"]["embed"]["include_static_vectors"] = True
    config["corpora"]["train"] = {
        "@readers": "spacy_turkish_ner.MixedCorpus.v1",
        "corpora": {"all": {"path": "${paths.train}"}},
        "augmenter": student["corpora"]["train"]["augmenter"],
    }
    config["training"].update(max_epochs=-1, patience=0, annotating_components=["hashtag_splitter"])
    config["training"]["batcher"]["size"] = 1500
    config["training"]["optimizer"]["learn_rate"] = {
        **student["training"]["optimizer"]["learn_rate"],
        "initial_rate": 0.002,
    }
    train_config(config, work_directory / "peers/accuracy")


def train_peers(data_directory: Path, work_directory: Path, accuracy: bool = True) -> None:
    """The accuracy peer takes about 80 minutes of one core."""
    for split, names in CORPORA.items():
        for name in names:
            output = work_directory / "corpus" / split / f"{name.replace('/', '-')}.spacy"
            run_command("convert", data_directory / f"{name}.jsonl", output)
    train_speed_peer(work_directory)
    if accuracy:
        train_accuracy_peer(work_directory)


if __name__ == "__main__":
    typer.run(train_peers)
