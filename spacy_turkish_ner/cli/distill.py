"""`teacher`, `label` and `fill`: the steps of distillation that `spacy train` does not cover."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import import_attribute
from ..io.files import UTF8
from .options import Encoding, GpuId, Texts, activate_gpu, split_list

Teachers = Annotated[
    list[str], typer.Option("--teacher", help="A trained pipeline; repeat for an ensemble.")
]
OutputFile = Annotated[Path, typer.Option("--output", "-o", help="The .spacy file to write.")]


def train_teacher(
    encoder: Annotated[str, typer.Argument(help="A Hugging Face model's name or directory.")],
    corpora: Annotated[list[Path], typer.Argument(help="Labelled corpora.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The directory to write.")],
    epochs: Annotated[float, typer.Option(min=0)] = 3.0,
    learn_rate: float = 5e-5,
    batch_words: Annotated[int, typer.Option(min=1, help="Words in a batch, with padding.")] = 300,
    noise_rate: Annotated[
        float, typer.Option(min=0, max=1, help="The share of texts that lose case or diacritics.")
    ] = 0.0,
    gpu_id: GpuId = -1,
) -> None:
    """Fine-tune a Hugging Face encoder, to use with `label` and `evaluate`."""
    activate_gpu(gpu_id)
    import_attribute("spacy_turkish_ner.training.transformer:train_teacher", "transformers")(
        encoder,
        corpora,
        output,
        epochs=epochs,
        learn_rate=learn_rate,
        batch_words=batch_words,
        noise_rate=noise_rate,
    )


def label_texts(
    texts: Texts,
    teachers: Teachers,
    output: OutputFile,
    word_count: Annotated[
        int, typer.Option("--words", min=1, help="Read a sample of this many words.")
    ] = 4_000_000,
    encoding: Encoding = UTF8,
    gpu_id: GpuId = -1,
) -> None:
    """Label raw text with one or more teachers, for a student to learn from."""
    from ..training.distillation import write_silver_corpus

    activate_gpu(gpu_id)
    write_silver_corpus(texts, teachers, output, word_count=word_count, encoding=encoding)


def fill_annotations(
    corpus: Annotated[Path, typer.Argument(help="A labelled corpus.")],
    teachers: Teachers,
    output: OutputFile,
    min_confidence: Annotated[float, typer.Option(min=0, max=1)] = 0.9,
    exclude_labels: Annotated[str, typer.Option(help="Labels that the corpus never misses.")] = "",
) -> None:
    """Add the entities that teachers find where a corpus has none."""
    from ..training.distillation import fill_corpus

    excluded_labels = split_list(exclude_labels)
    added_count = fill_corpus(
        corpus, teachers, output, min_confidence=min_confidence, excluded_labels=excluded_labels
    )
    print(f"{output}: added {added_count} entities")
