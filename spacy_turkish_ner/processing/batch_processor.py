"""The work of `tag` on one batch of rows, which a worker process can do alone."""

from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from spacy.language import Language

from ..io.tables.table import NumberedRow, Table
from .posts import Post, build_posts, tag_posts
from .text_formats import TextFormat

if TYPE_CHECKING:
    from .copies.rows import RowRedactor


class BatchResult(NamedTuple):
    """What the main process needs of a batch.

    row_count (int): The number of rows.
    posts (list[Post]): The posts, if they were requested.
    serialized_posts (str): The posts in the text format, if there is one.
    replacement_counts (Counter[str]): The number of redacted ranges by label.
    """

    row_count: int
    posts: list[Post]
    serialized_posts: str
    replacement_counts: Counter[str]


@dataclass(frozen=True, kw_only=True)
class BatchProcessor:
    """Tags, redacts and serializes rows.

    nlp (Language): The pipeline.
    table (Table): The input's layout, without its rows, so that it can be pickled.
    needs_posts (bool): Whether to return the posts.
    text_format (TextFormat | None): The format to serialize the posts in.
    row_redactor (RowRedactor | None): The redactor, if any. It also finds the entities.
    is_document (bool): Whether a batch is redacted as the lines of one document.
    """

    nlp: Language
    table: Table
    needs_posts: bool
    text_format: TextFormat | None
    row_redactor: "RowRedactor | None"
    is_document: bool

    def __call__(self, rows: list[NumberedRow]) -> BatchResult:
        """Process one batch.

        rows (list[NumberedRow]): The rows.
        RETURNS (BatchResult): The results.
        """
        posts = build_posts(self.table, rows, self.nlp.max_length)
        counts: Counter[str] = Counter()
        if (redactor := self.row_redactor) is None:
            tag_posts(self.nlp, self.table, posts)
        else:
            redact_posts = redactor.redact_lines if self.is_document else redactor.redact_rows
            with self.nlp.memory_zone():
                posts, counts = redact_posts(posts)
        serialized_posts = ""
        if self.text_format:
            serialize_post = self.text_format.serialize_post
            serialized_posts = "".join([serialize_post(self.table, post) for post in posts])
        return BatchResult(len(rows), posts if self.needs_posts else [], serialized_posts, counts)
