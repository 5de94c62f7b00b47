"""A Hugging Face token classifier that reads this package's batches."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from cachetools import LRUCache
from thinc.api import get_torch_default_device
from transformers import AutoModelForTokenClassification, AutoTokenizer

from ...errors import InputError
from ...inference.tags import TagScheme
from ...inference.words import Batch

_MAX_WORD_PIECES = 16
_MAX_CACHED_WORDS = 500_000
_MAX_BATCH_PIECES = {"cpu": 2000, "cuda": 8000}
# RoBERTa models reserve two positions.
_RESERVED_POSITIONS = 2


class PieceSequence(NamedTuple):
    """One input of the encoder.

    piece_ids (list[int]): The pieces, with the special ones.
    first_pieces (list[int]): The index of each word's first piece.
    first_word (int): The index in the batch of the first word.
    """

    piece_ids: list[int]
    first_pieces: list[int]
    first_word: int


class TransformerEncoder:
    """A pretrained encoder with a linear layer over BILUO tags.

    source (str): A Hugging Face model's name or directory.
    labels (Sequence[str] | None): The entity types of a new output layer. Without them, `source`
        must be a directory that `to_disk` wrote.
    """

    def __init__(self, source: str, labels: Sequence[str] | None = None) -> None:
        self.device = get_torch_default_device()
        settings: dict[str, Any] = {
            "dtype": torch.bfloat16 if self.device.type == "cuda" else torch.float32
        }
        if labels:
            names = dict(enumerate(TagScheme(labels).names))
            settings = {
                "dtype": torch.float32,  # whatever the checkpoint's precision
                "id2label": names,
                "label2id": {name: tag for tag, name in names.items()},
                "ignore_mismatched_sizes": True,
            }
        self.tokenizer = AutoTokenizer.from_pretrained(source, add_prefix_space=True)
        self.network = AutoModelForTokenClassification.from_pretrained(source, **settings)
        self.network.to(self.device)
        config = self.network.config
        tag_names = [config.id2label[tag] for tag in range(config.num_labels)]
        self.scheme = TagScheme([name[2:] for name in tag_names[: len(tag_names) // 4]])
        if self.scheme.names != tag_names:
            raise InputError(
                f"Expected the tags that `teacher` writes in {source}, got {tag_names}. Fine-tune "
                "it with `spacy-turkish-ner teacher`."
            )
        self._max_pieces = getattr(config, "max_position_embeddings", 512) - _RESERVED_POSITIONS
        sample = self.tokenizer("a", return_special_tokens_mask=True)
        mask = sample["special_tokens_mask"]
        self._prefix = sample["input_ids"][: mask.index(0)]
        self._suffix = sample["input_ids"][len(mask) - mask[::-1].index(0) :]
        self._word_pieces: LRUCache[str, list[int]] = LRUCache(_MAX_CACHED_WORDS)

    def to_disk(self, directory: Path) -> None:
        """Save the encoder and its tokenizer.

        directory (Path): The output directory.
        """
        self.network.save_pretrained(directory)
        self.tokenizer.save_pretrained(directory)

    def split_pieces(self, batch: Batch) -> Iterator[PieceSequence]:
        """Convert words to pieces. A sequence that exceeds the encoder's limit is cut in parts.

        batch (Batch): The sequences.
        YIELDS (PieceSequence): The encoder's inputs, which cover every word once.
        """
        word_pieces = self._get_word_pieces(batch.words)
        limit, end = self._max_pieces - len(self._suffix), 0
        for length in batch.lengths.tolist():
            start, end = end, end + length
            sequence = PieceSequence([*self._prefix], [], start)
            for index in range(start, end):
                pieces = word_pieces[batch.words[index]]
                if len(sequence.piece_ids) + len(pieces) > limit and sequence.first_pieces:
                    yield sequence._replace(piece_ids=sequence.piece_ids + self._suffix)
                    sequence = PieceSequence([*self._prefix], [], index)
                sequence.first_pieces.append(len(sequence.piece_ids))
                sequence.piece_ids.extend(pieces)
            yield sequence._replace(piece_ids=sequence.piece_ids + self._suffix)

    def pad_pieces(self, sequences: Sequence[PieceSequence]) -> dict[str, torch.Tensor]:
        """Build the encoder's arguments.

        sequences (Sequence[PieceSequence]): The inputs.
        RETURNS (dict[str, torch.Tensor]): `input_ids` and `attention_mask` on the CPU.
        """
        lengths = np.array([len(sequence.piece_ids) for sequence in sequences])
        mask = np.arange(lengths.max()) < lengths[:, None]
        piece_ids = np.full(mask.shape, self.tokenizer.pad_token_id or 0)
        piece_ids[mask] = list(chain.from_iterable(sequence.piece_ids for sequence in sequences))
        return {"input_ids": torch.from_numpy(piece_ids), "attention_mask": torch.from_numpy(mask)}

    @torch.inference_mode()
    def compute_emissions(self, batch: Batch) -> np.ndarray:
        """Run the encoder on groups of sequences of similar length.

        batch (Batch): The sequences.
        RETURNS (np.ndarray): [words, tags] in float32.
        """
        emissions = np.empty((len(batch.words), self.scheme.size), np.float32)
        pending = sorted(self.split_pieces(batch), key=lambda sequence: -len(sequence.piece_ids))
        max_pieces = _MAX_BATCH_PIECES.get(self.device.type, _MAX_BATCH_PIECES["cpu"])
        while pending:
            count = max(1, max_pieces // len(pending[0].piece_ids))
            group, pending = pending[:count], pending[count:]
            inputs = {name: one.to(self.device) for name, one in self.pad_pieces(group).items()}
            logits = self.network(**inputs).logits.float().cpu().numpy()
            for (_, first_pieces, first_word), rows in zip(group, logits, strict=True):
                emissions[first_word : first_word + len(first_pieces)] = rows[first_pieces]
        return emissions

    def _get_word_pieces(self, words: Sequence[str]) -> dict[str, list[int]]:
        cache, distinct = self._word_pieces, set(words)
        word_pieces = {word: cache[word] for word in distinct if word in cache}
        if new_words := list(distinct - word_pieces.keys()):
            encodings = self.tokenizer(new_words, add_special_tokens=False)["input_ids"]
            for word, pieces in zip(new_words, encodings, strict=True):
                pieces = pieces[:_MAX_WORD_PIECES] or [self.tokenizer.unk_token_id or 0]
                word_pieces[word] = cache[word] = pieces
        return word_pieces
