"""Speed as ratios to spaCy's `ner`, on one thread, tokenizing included.

Each timing has a fresh process, so its caches are cold. The kernels are compiled beforehand, and
`installation.py` reports that time. It needs `peers.py --no-accuracy` and a quiet machine.
"""

import multiprocessing
import os
import statistics
import tempfile
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

ARTICLE_WORDS, ARTICLE_COUNT = 2000, 100
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
# Loads every kernel: a name, an unknown word and a hashtag.
WARM_UP_TEXT = "Ayşe dün Ankara'ya gidiyormuşçasınaydı #iyigeceler"
ENCODER = "FacebookAI/xlm-roberta-large"


def measure_seconds(function: Callable[[], object]) -> float:
    start = time.perf_counter()
    function()
    return time.perf_counter() - start


def read_posts(data_directory: Path) -> list[str]:
    return (data_directory / "timing/posts.txt").read_text("utf-8").splitlines()


def count_words(texts: list[str]) -> int:
    return sum(len(text.split()) for text in texts)


def measure_pipe_rate(nlp: Any, texts: list[str], **options: Any) -> list[float]:
    return [count_words(texts) / measure_seconds(lambda: deque(nlp.pipe(texts, **options), 0))]


def time_tag_run(
    input_path: Path,
    output_path: Path | None,
    options: dict[str, Any],
    clock: Callable[[], float] = time.perf_counter,
) -> float:
    from spacy_turkish_ner.processing.options import TagOptions
    from spacy_turkish_ner.processing.tag_run import TagRun

    run = TagRun(TagOptions(input_path=input_path, output_path=output_path, **options))
    [entity._.base_name for entity in run.nlp(WARM_UP_TEXT).ents]
    start = clock()
    run.execute()
    return clock() - start


@dataclass
class Timer:
    data_directory: Path
    work_directory: Path

    def load_system(self, system: str) -> Any:
        from accuracy import load_model

        if system == "xlm-r":
            from spacy_turkish_ner.models.pytorch.transformer import TransformerEncoder

            # Its output layer is untrained, which does not change its speed.
            with tempfile.TemporaryDirectory() as directory:
                TransformerEncoder(ENCODER, ["PERSON", "LOC", "ORG"]).to_disk(Path(directory))
                return load_model(directory)
        peer = self.work_directory / "peers/speed/model-last"
        nlp = load_model(str(peer) if system == "spacy" else system)
        nlp(WARM_UP_TEXT)
        return nlp

    def time_posts(self, system: str) -> list[float]:
        step = {"xlm-r": 400, "spacy": 4}.get(system, 1)
        return measure_pipe_rate(self.load_system(system), read_posts(self.data_directory)[::step])

    def time_articles(self, system: str) -> list[float]:
        text = (self.data_directory / "research/milliyet-train.txt").read_text("utf-8-sig")
        text = " ".join(word for word in text.replace("\n", ". ").split() if word[0] not in "[]")
        words = text.replace(" ,", ",").replace(" .", ".").replace(" '", "'").split()
        starts = range(0, ARTICLE_COUNT * ARTICLE_WORDS, ARTICLE_WORDS)
        articles = [" ".join(words[start : start + ARTICLE_WORDS]) for start in starts]
        return measure_pipe_rate(
            self.load_system(system), articles[:: 4 if system == "spacy" else 1]
        )

    def time_single_posts(self, system: str) -> list[float]:
        """The median and the 99th percentile of the latency, as rates."""
        nlp, posts = self.load_system(system), read_posts(self.data_directory)[::10]
        latencies = [measure_seconds(lambda text=text: nlp(text)) for text in posts]
        percentiles = statistics.quantiles(latencies, n=100)
        return [1 / percentiles[49], 1 / percentiles[98]]

    def time_processes(self, system: str) -> list[float]:
        nlp, posts = self.load_system("bundled"), read_posts(self.data_directory)
        return measure_pipe_rate(nlp, posts, n_process=1 if system == "bundled" else 2)

    def time_tag(self, system: str) -> list[float]:
        """File to file, with confidences and base names, from the loaded pipeline on."""
        if system == "spacy":
            return self.time_posts(system)
        with tempfile.TemporaryDirectory() as directory:
            posts = self.data_directory / "timing/posts.txt"
            seconds = time_tag_run(posts, Path(directory, "out.jsonl"), {})
        return [count_words(read_posts(self.data_directory)) / seconds]


# name: (unit, method, systems). Ratios are of medians, to the first system.
CASES = {
    "posts": ("words/s", Timer.time_posts, ["spacy", "bundled", "add_pipe"]),
    "articles": ("words/s", Timer.time_articles, ["spacy", "bundled"]),
    "single": ("texts/s", Timer.time_single_posts, ["spacy", "bundled"]),
    "tag": ("words/s", Timer.time_tag, ["spacy", "tag"]),
    "processes": ("words/s", Timer.time_processes, ["bundled", "n_process=2"]),
    "xlm-r": ("words/s", Timer.time_posts, ["xlm-r", "bundled"]),
}


def reset_start_method() -> None:
    """A spawned process would spawn its own workers too, and not use the platform's default."""
    multiprocessing.set_start_method(None, force=True)


def run_in_new_process(function: Callable[..., Any], *arguments: Any) -> Any:
    os.environ.update(ONE_THREAD)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), reset_start_method) as pool:
        return pool.submit(function, *arguments).result()


def compare_speeds(
    data_directory: Path,
    work_directory: Path,
    cases: Annotated[list[str] | None, typer.Argument(help=", ".join(CASES))] = None,
    rounds: int = 3,
) -> None:
    import numpy as np

    timer = Timer(data_directory, work_directory)
    for case in cases or CASES:
        unit, method, systems = CASES[case]
        runs = [[run_in_new_process(method, timer, one) for one in systems] for _ in range(rounds)]
        medians = np.median(runs, axis=0)
        for system, rates in zip(systems, medians, strict=True):
            figures = zip(rates, rates / medians[0], strict=True)
            cells = [f"{rate:,.0f} {unit} ({ratio:.2f}x)" for rate, ratio in figures]
            print(f"{case}, {system}:", *cells, flush=True)


if __name__ == "__main__":
    typer.run(compare_speeds)
