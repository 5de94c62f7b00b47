"""Options that several commands share."""

import codecs
from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError
from ..io.corpora.options import FileFormat
from ..io.files import UTF8


def _normalize_encoding(name: str) -> str:
    try:
        "a".encode(name)  # Unlike `codecs.lookup`, this rejects binary codecs such as hex.
    except (LookupError, ValueError) as error:
        message = f"expected a text encoding such as utf-8 or cp1254, got {name!r}"
        raise typer.BadParameter(message) from error
    canonical_name = codecs.lookup(name).name
    return UTF8 if canonical_name == "utf-8" else canonical_name


def split_list(text: str) -> list[str]:
    """Parse a comma-separated option.

    text (str): The option's value.
    RETURNS (list[str]): The non-empty items, without outer whitespace.
    """
    return [item.strip() for item in text.split(",") if item.strip()]


def activate_gpu(gpu_id: int) -> None:
    """Apply `--gpu-id`. Call this before a pipeline is loaded.

    gpu_id (int): The CUDA device's index. For -1 nothing is imported or changed.
    """
    if gpu_id < 0:
        return
    from thinc.api import require_gpu

    try:
        require_gpu(gpu_id)
    except (ValueError, RuntimeError) as error:
        raise InputError(
            f"--gpu-id {gpu_id} needs that GPU, CuPy and a CUDA build of torch: {error}"
        ) from error


Encoding = Annotated[
    str, typer.Option(callback=_normalize_encoding, help="Turkish Windows writes cp1254.")
]
CorpusFormat = Annotated[
    FileFormat | None,
    typer.Option("--format", case_sensitive=False, help="By default, detected from the content."),
]
TextColumn = Annotated[
    str | None,
    typer.Option("--column", help="The key of the text, or the token column's name or number."),
]
LabelColumn = Annotated[
    str | None, typer.Option(help="The key of the spans, or the tag column's name or number.")
]
TagNames = Annotated[
    str, typer.Option(help="The names of integer tags in order (O,B-PER,...), or ID=NAME pairs.")
]
LabelMap = Annotated[
    str, typer.Option("--labels", help="Renames: OLD=NEW pairs or a preset (social, conll).")
]
GpuId = Annotated[int, typer.Option(min=-1, help="The GPU to use, or -1 for the CPU.")]
Texts = Annotated[
    list[Path],
    typer.Argument(help="Files or directories, one text a line; plain, .gz, .bz2 or .xz."),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
