"""Writes a random sample of posts, one a line, for `tag --names` and for timing."""

import random
from pathlib import Path

import typer

from spacy_turkish_ner.io.files import read_lines


def sample_posts(
    data_directory: Path, output_path: Path, post_count: int = 5000, seed: int = 0
) -> None:
    """Sample the distinct lines of raw/tr/tweets."""
    paths = sorted(data_directory.glob("raw/tr/tweets/*.txt.xz"))
    posts = list(dict.fromkeys(line.strip() for path in paths for line in read_lines(path)))
    sample = random.Random(seed).sample(posts, post_count)
    output_path.write_text("".join(f"{post}\n" for post in sample), "utf-8")


if __name__ == "__main__":
    typer.run(sample_posts)
