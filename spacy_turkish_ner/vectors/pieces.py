"""The input embeddings of a pretrained encoder, used as static sub-word vectors."""

from itertools import chain

import numpy as np

from ..archive import Archive
from ..errors import import_optional_module
from ..text.casing import get_casing
from .base import ComputedVectors
from .reduction import reduce_dimensions
from .rows import EmbeddingMatrix

_MAX_WORD_LENGTH = 50


class PieceVectors(ComputedVectors):
    """The mean of a word's pieces in lower case, concatenated with the same in title case.

    The table has `▁Trabzon` but not `▁trabzon`, and the letter case of a post is unreliable.

    tokenizer_json (str): A serialized `tokenizers.Tokenizer`.
    rows (EmbeddingMatrix): A row for each piece id.
    language (str): The language code that selects the casing rules.
    prefix (str): The text to put before each word when it is tokenized.
    """

    kind = "pieces"

    def __init__(
        self, *, tokenizer_json: str, rows: EmbeddingMatrix, language: str, prefix: str
    ) -> None:
        super().__init__(keys="cased", words=[], width=2 * rows.width)
        self.rows = rows
        self.language = language
        self.prefix = prefix
        tokenizers = import_optional_module("tokenizers", "transformers")
        self.tokenizer = tokenizers.Tokenizer.from_str(tokenizer_json)

    @classmethod
    def from_encoder(cls, name: str, *, width: int, language: str) -> "PieceVectors":
        """Extract the input embeddings of a Hugging Face model.

        name (str): The model's name or directory.
        width (int): The number of dimensions for each of the two letter cases.
        language (str): The language code that selects the casing rules.
        RETURNS (PieceVectors): The reduced int8 table with its tokenizer.
        """
        transformers = import_optional_module("transformers", "transformers")
        tokenizer = transformers.AutoTokenizer.from_pretrained(name).backend_tokenizer
        tokenizer.no_padding()
        tokenizer.no_truncation()
        # Byte-level BPE marks the start of a word (`Ġa`) only after a space.
        first_pieces, both_pieces = (
            tokenizer.encode(text, add_special_tokens=False).ids for text in ("a", "a a")
        )
        embeddings = transformers.AutoModel.from_pretrained(name).get_input_embeddings()
        matrix = embeddings.weight.detach().float().numpy()
        matrix -= matrix.mean(axis=0)
        return cls(
            tokenizer_json=tokenizer.to_str(),
            rows=EmbeddingMatrix.quantize_rows(reduce_dimensions(matrix, width)),
            language=language,
            prefix="" if both_pieces == 2 * first_pieces else " ",
        )

    def _compute_vectors(self, keys: list[str]) -> np.ndarray:
        lower, _, capitalize = get_casing(self.language)
        texts = [
            self.prefix + convert_case(key[:_MAX_WORD_LENGTH])
            for key in keys
            for convert_case in (lower, capitalize)
        ]
        pieces = [self.tokenizer.encode(text, add_special_tokens=False).ids for text in texts]
        ids = np.fromiter(chain.from_iterable(pieces), dtype=np.int64)
        return self.rows.average_rows(ids, np.array(list(map(len, pieces)))).reshape(len(keys), -1)

    def _build_archive(self) -> Archive:
        return Archive(
            {
                "tokenizer": self.tokenizer.to_str(),
                "language": self.language,
                "prefix": self.prefix,
            },
            self.rows.to_archive().arrays,
        )

    @classmethod
    def from_archive(cls, archive: Archive) -> "PieceVectors":
        return cls(
            tokenizer_json=archive.meta["tokenizer"],
            rows=EmbeddingMatrix.from_archive(archive),
            language=archive.meta["language"],
            prefix=archive.meta.get("prefix", ""),
        )
