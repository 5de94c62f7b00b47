"""Redacts a Word document and keeps its formatting."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

from ...errors import InputError
from ...io.documents import Passage, WordDocument
from ..redaction.redactor import RedactionRecord, Redactor
from ..redaction.replacements import Replacement, apply_replacements


def _apply_to_passage(passage: Passage, replacements: Sequence[Replacement]) -> None:
    """Put each placeholder into the node where its range starts, and trim the following nodes."""
    node_ends = list(accumulate(len(node.text) for node in passage.nodes))
    node_replacements: list[list[Replacement]] = [[] for _ in passage.nodes]
    for replacement in replacements:
        start, placeholder = replacement.start, replacement.placeholder
        while start < replacement.end:
            index = bisect_right(node_ends, start)
            node_start = node_ends[index] - len(passage.nodes[index].text)
            end = min(replacement.end, node_ends[index])
            node_replacements[index].append(
                replacement._replace(
                    start=start - node_start, end=end - node_start, placeholder=placeholder
                )
            )
            start, placeholder = end, ""
    for node, local_replacements in zip(passage.nodes, node_replacements, strict=True):
        if local_replacements:
            node.set_text(apply_replacements(node.text, local_replacements))


def redact_word_document(
    redactor: Redactor, input_path: Path, output_path: Path, *, keep_images: bool, max_length: int
) -> Counter[str]:
    """Write a redacted copy of a .docx file. Names carry across all of its parts.

    redactor (Redactor): Finds the replacements.
    input_path (Path): The document.
    output_path (Path): The copy.
    keep_images (bool): Whether images are copied. If False, a document with one is refused.
    max_length (int): The maximum number of characters in a paragraph.
    RETURNS (Counter[str]): The number of replacements by label.
    """
    document = WordDocument(input_path)
    document.remove_hidden_data(keep_images=keep_images)
    passages = list(document.find_passages())
    prose = [passage for passage in passages if passage.is_prose]
    references = [passage for passage in passages if not passage.is_prose]
    texts = [passage.text for passage in prose]
    if (length := max(map(len, texts), default=0)) > max_length:
        raise InputError(
            f"{input_path}: expected a paragraph of at most {max_length:,} characters, "
            f"got {length:,}."
        )
    record = RedactionRecord(texts, [passage.text for passage in references])
    (result,) = redactor.redact_records([record])
    for passage, replacements in zip(
        [*prose, *references], [*result.texts, *result.other_strings], strict=True
    ):
        _apply_to_passage(passage, replacements)
    document.save(output_path)
    return result.counts
