"""The teacher labels all raw text. Each subdirectory becomes a file of tokenized passages."""

import json
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from itertools import chain
from pathlib import Path

import typer
from spacy.language import Language
from thinc.api import require_gpu

from spacy_turkish_ner.io.files import UTF8, list_files
from spacy_turkish_ner.io.output import stage_output_directory
from spacy_turkish_ner.pipeline.loading import load_pipeline
from spacy_turkish_ner.training.distillation import label_passages, read_passages
from spacy_turkish_ner.training.labelled_tokens import LabelledTokens

CHUNK_SIZE = 5000


@cache
def load_teacher(name: str, gpu_id: int) -> Language:
    if gpu_id >= 0:
        require_gpu(gpu_id)
    return load_pipeline(name)


def label_chunk(teacher: str, gpu_id: int, passages: list[str]) -> str:
    nlp, lines = load_teacher(teacher, gpu_id), []
    for record in label_passages([nlp], passages):
        tokens = LabelledTokens.from_text(nlp, record.text, record.entities + record.unannotated)
        lines.append(json.dumps(vars(tokens), ensure_ascii=False) + "\n")
    return "".join(lines)


def label_directories(
    raw_directory: Path, teacher: str, output_directory: Path, gpu_id: int = -1, processes: int = 1
) -> None:
    """Several processes keep one GPU busy, since each also tokenizes and decodes."""
    context = multiprocessing.get_context("spawn")
    with (
        stage_output_directory(output_directory, command="label_text", inputs=[teacher]) as staged,
        ProcessPoolExecutor(processes, context) as pool,
    ):
        sources = {
            source.name: pool.map(
                partial(read_passages, encoding=UTF8), [[file] for file in list_files([source])]
            )
            for source in sorted(raw_directory.iterdir())
        }
        results = {}
        for name, files in sources.items():
            passages = sorted(dict.fromkeys(chain.from_iterable(files)), key=len)
            chunks = [passages[i : i + CHUNK_SIZE] for i in range(0, len(passages), CHUNK_SIZE)]
            results[name] = pool.map(partial(label_chunk, teacher, gpu_id), chunks)
        for name, lines in results.items():
            with (staged / f"{name}.jsonl").open("w", encoding="utf-8") as file:
                file.writelines(lines)
            print(f"Labelled {name}", flush=True)


if __name__ == "__main__":
    typer.run(label_directories)
