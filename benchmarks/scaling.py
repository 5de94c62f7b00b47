"""Time and peak memory as the input grows. Linux only."""

import os
import subprocess
import sys
import tempfile
import time
from collections import deque
from itertools import cycle, islice
from pathlib import Path
from typing import Annotated

import typer
from speed import ONE_THREAD, WARM_UP_TEXT, measure_seconds, read_posts, run_in_new_process

import spacy_turkish_ner

POSTS_PER_MILLION_WORDS = 55_300
REPEATED_UNITS = ("😂", "!", ",", "a", "a.", "A. ", "_a", "#AliCan ", "\n", "Ali\n", "Ali Can ve\n")


def read_memory_megabytes(field: str) -> float:
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) / 1000


def measure_batch(description: str, texts: list[str]) -> None:
    nlp = spacy_turkish_ner.load()
    nlp(WARM_UP_TEXT)
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before = read_memory_megabytes("VmRSS")
    seconds = measure_seconds(lambda: deque(nlp.pipe(texts), maxlen=0))
    added = read_memory_megabytes("VmHWM") - before
    print(f"1M characters {description}: {seconds:.1f} s, +{added:.0f} MB", flush=True)


def measure_long_texts(data_directory: Path) -> None:
    posts = read_posts(data_directory)
    batch = [*posts[:500], " ".join(posts)[:1_000_000], *posts[500:999]]
    run_in_new_process(measure_batch, "among posts", batch)
    text = " ".join(f"s{number:x}z" for number in range(200_000))[:1_000_000]
    run_in_new_process(measure_batch, "of ever new words", [text])


def measure_repetitions(data_directory: Path) -> None:
    nlp = spacy_turkish_ner.load()
    nlp(WARM_UP_TEXT)
    for unit in REPEATED_UNITS:
        small, large = (measure_seconds(lambda t=unit * n: nlp(t)) for n in (2_000, 20_000))
        print(f"{unit!r} 2,000 times: {small:.3f} s; 20,000 times: {large:.3f} s")


def measure_command(*arguments: object, python: str = sys.executable) -> str:
    start = time.perf_counter()
    command = [python, "-P", "-m", "spacy_turkish_ner", *map(str, arguments)]
    process = subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=os.environ | ONE_THREAD
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(status, command)
    return f"{time.perf_counter() - start:.1f} s, peak {usage.ru_maxrss / 1000:.0f} MB"


def measure_stream(data_directory: Path, python: str = sys.executable) -> None:
    with tempfile.TemporaryDirectory() as directory:
        for millions in (1, 10):
            posts = islice(cycle(read_posts(data_directory)), millions * POSTS_PER_MILLION_WORDS)
            with Path(directory, "posts.txt").open("w", encoding="utf-8") as file:
                for number, text in enumerate(posts):
                    print(text, f"yeni{number} Ad{number:x}ye", file=file)
            output = Path(directory, "out.jsonl")
            result = measure_command("tag", "-i", file.name, "-o", output, python=python)
            print(f"tag, {millions}M words with two new ones in each post: {result}", flush=True)


def measure_commands(data_directory: Path) -> None:
    lines = (data_directory / "social/train.jsonl").read_bytes().splitlines(keepends=True)
    with tempfile.TemporaryDirectory() as directory:
        corpus, output = Path(directory, "corpus.jsonl"), Path(directory, "corpus.spacy")
        for count in (4_000, 40_000):
            corpus.write_bytes(b"".join(lines[:count]))
            for arguments in (["convert", corpus, output], ["evaluate", "bundled", corpus]):
                print(f"{arguments[0]}, {count:,} texts: {measure_command(*arguments)}", flush=True)


CASES = {
    "long": measure_long_texts,
    "repetitions": measure_repetitions,
    "stream": measure_stream,
    "commands": measure_commands,
}


def measure_growth(
    data_directory: Path,
    cases: Annotated[list[str] | None, typer.Argument(help=", ".join(CASES))] = None,
) -> None:
    for name in cases or CASES:
        CASES[name](data_directory)


if __name__ == "__main__":
    typer.run(measure_growth)
