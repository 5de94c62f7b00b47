import json
import math
import time
import tracemalloc
from contextlib import contextmanager
from itertools import pairwise, product
from pathlib import Path

import pytest
import spacy
import torch
from hypothesis import settings
from spacy.training import Example
from typer.testing import CliRunner

import spacy_turkish_ner
from spacy_turkish_ner.cli import app

ROOT = Path(__file__).parent.parent
MAX_CPU_SECONDS = 5
MAX_BYTES = 100_000_000

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
torch.set_num_threads(1)


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def nlp():
    return spacy_turkish_ner.load()


@pytest.fixture(scope="session")
def default_tokenizer_nlp():
    nlp = spacy.blank("tr")
    nlp.add_pipe("turkish_ner")
    return nlp


@pytest.fixture(scope="session")
def tweets():
    lines = (ROOT / "assets/tweets-train.jsonl").read_text("utf-8").splitlines()
    return [json.loads(line) for line in lines]


@pytest.fixture(scope="session")
def make_examples(tweets):
    def create_examples(nlp, count=12):
        plain_tweets = [tweet for tweet in tweets if "#" not in tweet["text"]][:count]
        return [
            Example.from_dict(
                nlp.make_doc(tweet["text"]),
                {"entities": [tuple(span.values()) for span in tweet["spans"]]},
            )
            for tweet in plain_tweets
        ]

    return create_examples


@pytest.fixture(scope="session")
def get_entities():
    return lambda doc: [(span.text, span.label_) for span in doc.ents]


@pytest.fixture(scope="session")
def run_cli():
    """Runs a command in this process. Its errors are raised."""

    def invoke_command(*arguments, stdin=None):
        result = CliRunner().invoke(app, list(map(str, arguments)), stdin, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result

    return invoke_command


@pytest.fixture
def write_file(tmp_path):
    def write_content(name, content, encoding="utf-8"):
        (tmp_path / name).write_bytes(content.encode(encoding))
        return tmp_path / name

    return write_content


@pytest.fixture(scope="session")
def corpus(run_cli, tmp_path_factory):
    """The sample corpora as DocBins."""
    directory = tmp_path_factory.mktemp("corpus")
    for name in ("tweets-train.jsonl", "tweets-dev.jsonl", "news.txt"):
        run_cli("convert", ROOT / "assets" / name, directory / f"{Path(name).stem}.spacy")
    return directory


@pytest.fixture(scope="session")
def vectors(run_cli, tmp_path_factory):
    """Tiny trained vectors of each kind."""
    directory = tmp_path_factory.mktemp("vectors")
    for kind in ("word2vec", "fasttext", "morph2vec"):
        options = ["--width", 16, "--min-count", 1, "--buckets", 500, "--epochs", 1, "--threads", 1]
        run_cli("vectors", "train", kind, ROOT / "assets/raw.txt", "-o", directory / kind, *options)
    return directory


@pytest.fixture(scope="session")
def tiny_encoder(tweets, tmp_path_factory):
    """A Hugging Face encoder with random weights."""
    from tokenizers import Tokenizer, models, pre_tokenizers, trainers
    from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

    directory = tmp_path_factory.mktemp("encoder")
    tokenizer = Tokenizer(models.WordPiece(unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    trainer = trainers.WordPieceTrainer(vocab_size=600, special_tokens=["[PAD]", "[UNK]"])
    tokenizer.train_from_iterator([tweet["text"] for tweet in tweets], trainer)
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, pad_token="[PAD]").save_pretrained(
        directory
    )
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    torch.manual_seed(0)
    BertModel(BertConfig(vocab_size=600, intermediate_size=32, **sizes)).save_pretrained(directory)
    return directory


@pytest.fixture(scope="session")
def enumerate_paths():
    """Maps every valid BILUO path of a short sequence to its probability."""

    def is_valid_path(names):
        return all(
            (a[0] in "BI") == (b[0] in "IL") and (a[0] not in "BI" or a[2:] == b[2:])
            for a, b in pairwise(["O", *names, "O"])
        )

    def compute_probabilities(scheme, scores, emissions):
        (start, transitions, end), names = scores, scheme.names
        weights = {
            path: math.exp(
                start[path[0]]
                + end[path[-1]]
                + sum(emissions[range(len(path)), path])
                + sum(transitions[pair] for pair in pairwise(path))
            )
            for path in product(range(scheme.size), repeat=len(emissions))
            if is_valid_path([names[tag] for tag in path])
        }
        total = sum(weights.values())
        return {path: weight / total for path, weight in weights.items()}

    return compute_probabilities


@pytest.fixture(scope="session")
def limit_resources():
    """The caps on one input of a fuzz run."""

    @contextmanager
    def check_usage():
        start_time = time.process_time()
        tracemalloc.start()
        try:
            yield
            assert tracemalloc.get_traced_memory()[1] < MAX_BYTES
        finally:
            tracemalloc.stop()
        assert time.process_time() - start_time < MAX_CPU_SECONDS

    return check_usage
