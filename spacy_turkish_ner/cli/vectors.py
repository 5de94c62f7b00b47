"""`vectors`: train, load, compress and inspect word vectors."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import srsly
import typer

from ..errors import import_optional_module
from ..io.output import stage_output_directory
from ..vectors.options import KeyNormalization, VectorAlgorithm, VectorFormat
from .options import UTF8, Encoding, Texts

if TYPE_CHECKING:
    from ..vectors.base import WordVectors

app = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    help="Train, load, compress and inspect word vectors.",
)

OutputDirectory = Annotated[Path, typer.Option("--output", "-o", help="The directory to write.")]
Keys = Annotated[KeyNormalization, typer.Option(help="How words are normalized for lookup.")]
VectorsDirectory = Annotated[Path, typer.Argument(help="A directory that `vectors` wrote.")]
MinCount = Annotated[int, typer.Option(min=1, help="The minimum frequency of a word.")]


@app.command("train")
def train_cli(
    algorithm: VectorAlgorithm,
    texts: Texts,
    output: OutputDirectory,
    width: Annotated[int | None, typer.Option(min=1, help="By default the thesis's.")] = None,
    window: Annotated[int, typer.Option(min=1, help="Context words on each side.")] = 5,
    epochs: Annotated[int, typer.Option(min=1, help="Passes over the text.")] = 4,
    min_count: MinCount = 5,
    keys: Keys = KeyNormalization.FOLDED,
    learn_rate: Annotated[
        float | None, typer.Option(min=0, help="By default the library's.")
    ] = None,
    buckets: Annotated[int, typer.Option(min=1, help="fastText's n-gram rows.")] = 500_000,
    morph_words: Annotated[
        int, typer.Option(min=1, help="morph2vec trains on this many words.")
    ] = 20_000,
    threads: Annotated[int, typer.Option(min=1)] = os.cpu_count() or 1,
    encoding: Encoding = UTF8,
) -> None:
    """Train vectors on raw text."""
    from ..training.vectors.skipgram import SkipGramTrainer
    from ..training.vectors.training_text import read_tokenized_lines

    trainer = SkipGramTrainer(
        algorithm=algorithm,
        keys=keys.value,
        width=width,
        window=window,
        epochs=epochs,
        min_count=min_count,
        threads=threads,
        learn_rate=learn_rate,
        buckets=buckets,
        morph_words=morph_words,
    )
    with stage_output_directory(output, command="vectors train", inputs=texts) as directory:
        _save_vectors(trainer.train_vectors(read_tokenized_lines(texts, encoding)), directory)


@app.command("load")
def load_cli(
    source: Annotated[
        str, typer.Argument(help="A local file, or a spaCy pipeline's name or directory.")
    ],
    output: OutputDirectory,
    file_format: Annotated[
        VectorFormat | None, typer.Option("--format", help="Detected by default.")
    ] = None,
    keys: Keys = KeyNormalization.CASED,
) -> None:
    """Convert vectors that another tool saved."""
    from ..vectors.importers import import_vectors

    with stage_output_directory(output, command="vectors load", inputs=[Path(source)]) as directory:
        _save_vectors(import_vectors(source, file_format=file_format, keys=keys.value), directory)


@app.command("pieces")
def extract_subwords_cli(
    encoder: Annotated[str, typer.Argument(help="A Hugging Face model's name or directory.")],
    output: OutputDirectory,
    width: Annotated[
        int, typer.Option(min=1, help="Dimensions for each of two letter cases.")
    ] = 256,
    language: Annotated[str, typer.Option(help="The language code for the casing rules.")] = "tr",
) -> None:
    """Extract the sub-word table of a pretrained encoder."""
    from ..vectors.pieces import PieceVectors

    with stage_output_directory(
        output, command="vectors pieces", inputs=[Path(encoder)]
    ) as directory:
        _save_vectors(PieceVectors.from_encoder(encoder, width=width, language=language), directory)


@app.command("count")
def count_words_cli(
    texts: Texts, output: OutputDirectory, min_count: MinCount = 5, encoding: Encoding = UTF8
) -> None:
    """Count words. Writes the directories `typed`, `lexicon` and `capitals` (vectors)."""
    from ..training.vectors.counts import save_word_counts
    from ..training.vectors.training_text import read_tokenized_lines

    with stage_output_directory(output, command="vectors count", inputs=texts) as directory:
        _print_shape(save_word_counts(read_tokenized_lines(texts, encoding), directory, min_count))


@app.command("shares")
def count_labels_cli(
    texts: Texts,
    output: OutputDirectory,
    model: Annotated[str, typer.Option(help="The pipeline that tags the texts.")] = "bundled",
    excluded_corpus: Annotated[
        Path | None, typer.Option("--without", help="A labelled corpus among the texts to exclude.")
    ] = None,
    encoding: Encoding = UTF8,
) -> None:
    """Tag raw text, and make vectors of how often each word gets each label."""
    from ..io.corpora.formats import read_records
    from ..io.corpora.record import ConversionLog
    from ..pipeline.loading import load_pipeline
    from ..training.vectors.label_shares import build_label_share_vectors, count_tags
    from ..training.vectors.training_text import read_text_lines

    with stage_output_directory(
        output, command="vectors shares", inputs=[*texts, excluded_corpus, Path(model)]
    ) as directory:
        records = read_records(ConversionLog(excluded_corpus)) if excluded_corpus else []
        nlp = load_pipeline(model)
        counts = count_tags(nlp, read_text_lines(texts, encoding))
        counts -= count_tags(nlp, (record.text for record in records))
        _save_vectors(build_label_share_vectors(counts), directory)


@app.command("compress")
def compress_cli(
    sources: Annotated[
        list[str], typer.Argument(help="Vectors or trained pipelines, each as PATH or PATH=WEIGHT.")
    ],
    output: OutputDirectory,
    megabytes: Annotated[float, typer.Option(help="The size of the result.")],
    width: Annotated[int, typer.Option(min=1, help="The maximum number of dimensions.")] = 128,
    counts: Annotated[
        Path | None, typer.Option(help="From `count`: use its words, not the first source's.")
    ] = None,
) -> None:
    """Fit one int8 table of a given size to one or more sources."""
    import_optional_module("torch", "train")
    from ..training.vectors.compress import compress_vectors

    weighted_paths = list(map(_parse_weighted_path, sources))
    with stage_output_directory(
        output, command="vectors compress", inputs=[counts, *(path for path, _ in weighted_paths)]
    ) as directory:
        vectors = compress_vectors(
            weighted_paths, megabytes=megabytes, width=width, counts_directory=counts
        )
        _save_vectors(vectors, directory)


@app.command("neighbours")
def find_neighbours_cli(
    vectors: VectorsDirectory,
    word: str,
    top: Annotated[int, typer.Option(min=1, help="The number of words to list.")] = 10,
) -> None:
    """List the words nearest to a word."""
    from ..evaluation.vectors import find_neighbours
    from ..vectors.storage import load_vectors

    for neighbour, similarity in find_neighbours(load_vectors(vectors), word, top):
        print(f"{neighbour}\t{similarity:.3f}")


@app.command("score")
def score_cli(
    vectors: VectorsDirectory,
    similarity: Annotated[
        list[Path] | None, typer.Option(help="Lines of two words and a rating.")
    ] = None,
    segmentation: Annotated[
        Path | None, typer.Option(help="Morpho Challenge analyses; for morph2vec.")
    ] = None,
) -> None:
    """Score vectors against human judgements."""
    from ..evaluation.vectors import score_segmentation, score_similarity
    from ..vectors.storage import load_vectors

    table = load_vectors(vectors)
    scores = {path.name: score_similarity(table, path) for path in similarity or ()}
    if segmentation is not None:
        scores[segmentation.name] = score_segmentation(table, segmentation)
    print(srsly.json_dumps(scores, indent=2))


def _parse_weighted_path(argument: str) -> tuple[Path, float]:
    path, separator, weight = argument.rpartition("=")
    if not separator or Path(argument).exists():
        return Path(argument), 1.0
    try:
        return Path(path), float(weight)
    except ValueError:
        raise typer.BadParameter(
            f"expected PATH or PATH=NUMBER, got {argument!r}", param_hint="SOURCES"
        ) from None


def _save_vectors(vectors: "WordVectors", directory: Path) -> None:
    vectors.to_archive().to_disk(directory)
    _print_shape(vectors)


def _print_shape(vectors: "WordVectors") -> None:
    print(f"{len(vectors.words)} words, {vectors.width} dimensions")
