"""Writes posts as a DocBin."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..entity import Entity
from ..io.corpora.docs import record_to_doc, serialize_docs
from ..io.corpora.record import ConversionLog, Record
from ..io.tables.cells import encode_json
from ..io.tables.table import Table
from ..pipeline.extensions import set_confidence
from .posts import Post


def _parse_integer(digits: str) -> int | str:
    """Keep an integer that MessagePack cannot store as a string."""
    return value if -(2**63) <= (value := int(digits)) < 2**64 else digits


def write_doc_bin(path: Path, table: Table, batches: Iterable[list[Post]]) -> None:
    """Write a Doc for each text, with confidences and with the other columns as its metadata.

    path (Path): The output file.
    table (Table): The input.
    batches (Iterable[list[Post]]): The tagged posts.
    """
    vocab, log = Vocab(), ConversionLog(path)

    def generate_docs(post: Post) -> Iterator[Doc]:
        other_cells = {
            name: cell for name, cell in post.row.items() if (name,) not in table.text_paths
        }
        meta = json.loads(encode_json(other_cells), parse_int=_parse_integer)
        for text, spans in zip(post.texts, post.span_lists, strict=True):
            entities = [Entity(span["start"], span["end"], span["label"]) for span in spans]
            doc = record_to_doc(vocab, Record(text, entities, 0, meta=meta), log)
            for entity, span in zip(doc.ents, spans, strict=True):
                set_confidence(entity, span["confidence"])
            yield doc

    docs = (doc for posts in batches for post in posts for doc in generate_docs(post))
    path.write_bytes(serialize_docs(docs))
