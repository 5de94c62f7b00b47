"""Converts records to spaCy's documents and DocBins, and back."""

import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import cast

import numpy as np
import srsly
from spacy.strings import get_string_id
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab
from thinc.types import Ints2d

from ...annotations import IOB_BEGIN, IOB_INSIDE, META
from ...entity import Entity
from ...errors import InputError
from ...text.tokens import split_at_spaces, split_with_spaces
from ..files import list_files
from .record import UNANNOTATED, ConversionLog, Record, select_valid_entities

_ENTITY_ATTRIBUTES = ["ENT_IOB", "ENT_TYPE"]
_IOB_MISSING, _IOB_OUTSIDE = 0, 2
_EMPTY_MAP, _ARRAY_HEADER = b"\x80", b"\xdd"  # in MessagePack


def _tokenize_record(
    record: Record, entities: Sequence[Entity], log: ConversionLog
) -> tuple[list[str], list[bool], list[int]]:
    """Get the words, their trailing spaces and their offsets, splitting at entity boundaries."""
    boundaries = sorted({offset for entity in entities for offset in entity[:2]}, reverse=True)
    split_text = split_at_spaces if record.pretokenized else split_with_spaces
    words, spaces, starts = [], [], []
    offset = 0
    for word, space in zip(*split_text(record.text), strict=True):
        start, end = offset, offset + len(word)
        while boundaries and boundaries[-1] < end:
            if (boundary := boundaries.pop()) > offset:
                if offset == start and word[0] not in "#@" and not record.pretokenized:
                    message = f"cut the token {word[:60]!r} at an entity's edge; tagging cannot"
                    log.add_message(record.line, message)
                words.append(record.text[offset:boundary])
                spaces.append(False)
                starts.append(offset)
                offset = boundary
        words.append(record.text[offset:end])
        spaces.append(bool(space))
        starts.append(offset)
        offset = end + len(space)
    return words, spaces, starts


def _encode_record(record: Record, log: ConversionLog) -> tuple[list[str], list[bool], np.ndarray]:
    """Get the words, their trailing spaces, and an array of _ENTITY_ATTRIBUTES."""
    entities = select_valid_entities(record, log)
    words, spaces, starts = _tokenize_record(record, entities, log)
    array = np.zeros((len(words), len(_ENTITY_ATTRIBUTES)), dtype=np.uint64)
    array[:, 0] = _IOB_OUTSIDE
    for start, end, _ in record.unannotated:
        first = bisect_right(starts, start) - 1
        first += start >= starts[first] + len(words[first])  # It starts at a trailing space.
        array[first : bisect_left(starts, end), 0] = _IOB_MISSING
    for start, end, label in entities:
        first, last = bisect_left(starts, start), bisect_left(starts, end)
        array[first:last, 0] = IOB_INSIDE
        array[first, 0] = IOB_BEGIN
        array[first:last, 1] = get_string_id(label)
    return words, spaces, array


def record_to_doc(vocab: Vocab, record: Record, log: ConversionLog) -> Doc:
    """Tokenize a record. A token is split where an entity starts or ends inside it.

    vocab (Vocab): The document's vocabulary.
    record (Record): The labelled text.
    log (ConversionLog): Receives the entities that are left out, and the split tokens.
    RETURNS (Doc): The document. Unannotated tokens have a missing tag (ENT_IOB 0), not `O`.
    """
    words, spaces, array = _encode_record(record, log)
    for entity in record.entities:
        vocab.strings.add(entity.label)
    doc = Doc(vocab, words, spaces, user_data={META: record.meta} if record.meta else None)
    return doc.from_array([*_ENTITY_ATTRIBUTES], cast(Ints2d, array))


def find_unannotated_ranges(doc: Doc) -> list[Entity]:
    """Find the runs of tokens whose entity tag is missing, as opposed to `O`.

    doc (Doc): A gold document.
    RETURNS (list[Entity]): Their character ranges, with the label UNANNOTATED.
    """
    if doc.has_annotation("ENT_IOB", require_complete=True):
        return []
    runs = (list(run) for is_missing, run in groupby(doc, lambda t: not t.ent_iob) if is_missing)
    return [Entity(run[0].idx, run[-1].idx + len(run[-1]), UNANNOTATED) for run in runs]


def doc_to_record(doc: Doc, line: int) -> Record:
    """Convert a gold document.

    doc (Doc): The document.
    line (int): Its position in the file.
    RETURNS (Record): Its text, entities, metadata and unannotated ranges.
    """
    entities = [Entity(span.start_char, span.end_char, span.label_) for span in doc.ents]
    pretokenized = all(token.whitespace_ for token in doc[:-1])
    meta = doc.user_data.get(META)
    meta = meta if isinstance(meta, dict) else {}
    return Record(doc.text, entities, line, pretokenized, meta, find_unannotated_ranges(doc))


def load_docs(vocab: Vocab, path: Path) -> Iterator[Doc]:
    """Read a DocBin, or all `.spacy` files below a directory.

    vocab (Vocab): The documents' vocabulary.
    path (Path): The file or directory.
    YIELDS (Doc): The documents, with their user data.
    """
    for file in list_files([path]):
        if file != path and file.suffix.lower() != ".spacy":
            continue
        try:
            doc_bin = DocBin(store_user_data=True).from_disk(file)
            # srsly searches the entry points on every call, which takes longer than creating a
            # document, so all user data is unpacked as one array.
            packed, doc_bin.user_data = [data or _EMPTY_MAP for data in doc_bin.user_data], []
            array = _ARRAY_HEADER + len(packed).to_bytes(4) + b"".join(packed)
            all_user_data = iter(srsly.msgpack_loads(array, use_list=False))
        except (ValueError, KeyError, TypeError, zlib.error) as error:
            raise InputError(
                f"{file} is not a DocBin. Make one with `spacy-turkish-ner convert`."
            ) from error
        for doc in doc_bin.get_docs(vocab):
            doc.user_data.update(next(all_user_data, {}))
            yield doc


def read_doc_bin(log: ConversionLog) -> Iterator[Record]:
    """Read DocBins as a corpus.

    log (ConversionLog): Names the file or directory.
    YIELDS (Record): One record for each document.
    """
    log.unit = "document"
    for number, doc in enumerate(load_docs(Vocab(), log.path), start=1):
        yield doc_to_record(doc, number)


def serialize_docs(docs: Iterable[Doc], *, with_meta: bool = True) -> bytes:
    """Build a DocBin of tokens and entities.

    docs (Iterable[Doc]): The documents.
    with_meta (bool): Whether to store `doc.user_data`.
    RETURNS (bytes): The content of a `.spacy` file.
    """
    return DocBin(attrs=_ENTITY_ATTRIBUTES, store_user_data=with_meta, docs=docs).to_bytes()


def serialize_records(records: Iterable[Record], log: ConversionLog) -> bytes:
    """Build the DocBin that `record_to_doc` and `serialize_docs` give, without any Doc.

    `DocBin.add` reads nine strings from every token, and searches the entry points for every
    document's user data. Filling the DocBin's lists directly is several times faster.

    records (Iterable[Record]): The labelled texts.
    log (ConversionLog): As for `record_to_doc`.
    RETURNS (bytes): The content of a `.spacy` file.
    """
    doc_bin = DocBin(attrs=_ENTITY_ATTRIBUTES, store_user_data=True)
    packer = srsly.msgpack.Packer(use_bin_type=True)
    for record in records:
        words, spaces, array = _encode_record(record, log)
        word_ids = np.fromiter(map(get_string_id, words), np.uint64, len(words))
        doc_bin.tokens.append(np.column_stack([word_ids, array]))
        doc_bin.spaces.append(np.array(spaces, dtype=bool).reshape(-1, 1))
        doc_bin.strings.update(words, [entity.label for entity in record.entities])
        doc_bin.cats.append({})
        doc_bin.flags.append({"has_unknown_spaces": False})
        doc_bin.span_groups.append(b"")
        try:
            doc_bin.user_data.append(packer.pack({META: record.meta} if record.meta else {}))
        except (OverflowError, TypeError) as error:
            cause = f"expected the integers in `meta` to fit in 64 bits ({error})."
            raise log.make_error(record.line, cause) from error
    return doc_bin.to_bytes()
