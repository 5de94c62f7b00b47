"""Reads raw text, and writes the file of normalized tokens that the vector trainers read."""

import random
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tqdm import tqdm

from ...errors import InputError
from ...io.files import list_files, read_lines
from ...text.keys import KEY_FUNCTIONS
from ...text.tokens import split_words

_SHARD_COUNT = 64


def read_text_lines(paths: Sequence[Path], encoding: str) -> Iterator[str]:
    """Stream the lines of several files, with a progress bar.

    paths (Sequence[Path]): Files or directories.
    encoding (str): The text encoding.
    YIELDS (str): Each line without its line ending.
    """
    for file in tqdm(list_files(paths), desc="Reading", unit="file", disable=None):
        yield from read_lines(file, encoding)


def read_tokenized_lines(paths: Sequence[Path], encoding: str = "utf-8-sig") -> Iterator[list[str]]:
    """Stream the tokens of several files.

    paths (Sequence[Path]): Files or directories, of which at least one has text.
    encoding (str): The text encoding.
    YIELDS (list[str]): The tokens of each line that has any.
    """
    lines = filter(None, map(split_words, read_text_lines(paths, encoding)))
    if (first_line := next(lines, None)) is None:
        raise InputError(f"Expected text in {', '.join(map(str, paths))}, got only empty lines.")
    yield first_line
    yield from lines


@contextmanager
def create_training_file(lines: Iterable[list[str]], keys: str) -> Iterator[Path]:
    """Write normalized tokens to a temporary file, one text a line.

    lines (Iterable[list[str]]): The tokens of each text.
    keys (str): The name of the key normalization.
    YIELDS (Path): The file, which is deleted after the block.
    """
    normalize_tokens = KEY_FUNCTIONS[keys]
    rng = random.Random(0)
    with tempfile.TemporaryDirectory() as directory, ExitStack() as stack:
        shard_files = [stack.enter_context(tempfile.TemporaryFile()) for _ in range(_SHARD_COUNT)]
        # Write each line to a random shard, so that the concatenated file is not ordered by source.
        for tokens in lines:
            rng.choice(shard_files).write(" ".join(normalize_tokens(tokens)).encode() + b"\n")
        path = Path(directory, "keys.txt")
        with path.open("wb") as file:
            for shard_file in shard_files:
                shard_file.seek(0)
                file.writelines(shard_file)
        yield path
