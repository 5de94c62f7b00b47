"""Redacts the rows of a table or the lines of a text file."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate

from ...entity import Entity, ScoredEntities
from ...io.tables.table import InputFormat, Table
from ..batching import batch_by_length
from ..posts import Post, restore_line_breaks
from ..redaction.redactor import RedactionRecord, Redactor
from ..redaction.replacements import Replacement
from ..span_records import CONFIDENCE_DIGITS, SpanRecord, build_span_records
from ..text_formats import COLUMN_SPANS_KEY, INPUT_KEY_PREFIX, SPANS_KEY
from .fields import FieldRewriter, find_strings, is_text_key
from .offsets import RedactedText

# Characters of a document that the model reads as one text. Well below `nlp.max_length`.
_PASSAGE_LENGTH = 50_000
# The entities of an earlier run, which this run's entities replace.
_EARLIER_SPAN_KEYS = (SPANS_KEY, INPUT_KEY_PREFIX + SPANS_KEY, COLUMN_SPANS_KEY)


def _build_record(post: Post) -> RedactionRecord:
    """List each distinct string once, so that copies of a text are redacted alike."""
    texts = dict.fromkeys(post.texts)
    fields = dict.fromkeys(find_strings(post.row))
    texts |= {string: None for string, key in fields if is_text_key(key)}
    other_fields = [(string, key) for string, key in fields if string not in texts]
    return RedactionRecord(
        list(texts), [string for string, _ in other_fields], [key for _, key in other_fields]
    )


def _redact_spans(spans: Sequence[SpanRecord], redacted: RedactedText) -> list[SpanRecord]:
    new_spans = [
        span.copy() for span in spans if not redacted.is_replaced(span["start"], span["end"])
    ]
    new_spans += [
        SpanRecord(
            start=start,
            end=end,
            label=label,
            text=placeholder,
            base_name=placeholder,
            confidence=round(confidence, CONFIDENCE_DIGITS),
        )
        for start, end, label, placeholder, confidence in redacted.replacements
    ]
    for span in new_spans:
        span["start"], span["end"] = redacted.map_range(span["start"], span["end"])
    return sorted(new_spans, key=lambda span: span["start"])


def _split_at_lines(
    span: Entity | Replacement, offset: int, line_starts: list[int]
) -> Iterator[tuple[int, tuple[int, int]]]:
    """Each line that a span of the passage at `offset` covers, and the span's range within it."""
    start, end = span.start + offset, span.end + offset
    for index in range(bisect_right(line_starts, start) - 1, bisect_left(line_starts, end)):
        line_start, line_end = line_starts[index], line_starts[index + 1] - 1
        if max(start, line_start) < min(end, line_end):
            yield index, (max(start, line_start) - line_start, min(end, line_end) - line_start)


class RowRedactor:
    """Applies a Redactor to posts. Each method returns the numbers of replacements by label too."""

    def __init__(self, redactor: Redactor, table: Table, *, needs_spans: bool) -> None:
        """Bind a redactor to an input.

        redactor (Redactor): Finds the replacements.
        table (Table): The table that the posts come from.
        needs_spans (bool): Whether to list each text's placeholders and remaining entities.
        """
        self.redactor = redactor
        self.table = table
        self.needs_spans = needs_spans

    def redact_rows(self, posts: Sequence[Post]) -> tuple[list[Post], Counter[str]]:
        """Redact each post on its own, in all of its fields.

        posts (Sequence[Post]): The result of `build_posts`.
        RETURNS (tuple[list[Post], Counter[str]]): The redacted posts, and the counts.
        """
        if self.table.input_format is InputFormat.JSON:
            for post in posts:
                for key in _EARLIER_SPAN_KEYS:
                    post.row.pop(key, None)
        records = list(map(_build_record, posts))
        results = self.redactor.redact_records(map(self._restore_line_breaks, records))
        redacted_posts, counts = [], Counter[str]()
        for post, record, result in zip(posts, records, results, strict=True):
            strings = [*record.texts, *record.other_strings]
            replacements = zip(strings, [*result.texts, *result.other_strings], strict=True)
            entities = dict(zip(record.texts, result.entities, strict=True))
            redacted_posts.append(self._apply_to_post(post, replacements, entities))
            if result.counts:
                counts.update(result.counts)
        return redacted_posts, counts

    def redact_lines(self, posts: Sequence[Post]) -> tuple[list[Post], Counter[str]]:
        """Redact posts as the lines of one document, so that names carry across them.

        posts (Sequence[Post]): The lines of a text file, or the paragraphs of a Word document.
        RETURNS (tuple[list[Post], Counter[str]]): The redacted posts, and the counts.
        """
        lines = [post.texts[0].rstrip("\r\n") for post in posts]
        # Joined, so that a name is found when its line is wrapped.
        passages = ["\n".join(batch) for batch in batch_by_length(lines, len, _PASSAGE_LENGTH)]
        (result,) = self.redactor.redact_records([RedactionRecord(passages)])
        replacements: list[list[Replacement]] = [[] for _ in lines]
        entities: list[ScoredEntities] = [{} for _ in lines]
        line_starts, offset = [0, *accumulate(len(line) + 1 for line in lines)], 0
        for passage, items, passage_entities in zip(
            passages, result.texts, result.entities, strict=True
        ):
            for item in items:
                for index, (start, end) in _split_at_lines(item, offset, line_starts):
                    replacements[index].append(item._replace(start=start, end=end))
            for entity, confidence in passage_entities.items():
                for index, bounds in _split_at_lines(entity, offset, line_starts):
                    entities[index][Entity(*bounds, entity.label)] = confidence
            offset += len(passage) + 1
        return [
            self._apply_to_post(post, [(post.texts[0], items)], {post.texts[0]: line_entities})
            for post, items, line_entities in zip(posts, replacements, entities, strict=True)
        ], result.counts

    def redact_title_rows(self) -> tuple[Table, Counter[str]]:
        """Redact the rows above the table's header.

        RETURNS (tuple[Table, Counter[str]]): The table with new `title_rows`, and the counts.
        """
        texts = [text for text, _ in find_strings(self.table.title_rows)]
        if not texts:
            return self.table, Counter()
        (post,), counts = self.redact_rows([Post({"": self.table.title_rows}, texts, [])])
        return replace(self.table, title_rows=post.row[""]), counts

    def _restore_line_breaks(self, record: RedactionRecord) -> RedactionRecord:
        return RedactionRecord(
            [restore_line_breaks(self.table, text) for text in record.texts],
            [restore_line_breaks(self.table, string) for string in record.other_strings],
            record.field_names,
        )

    def _apply_to_post(
        self,
        post: Post,
        replacements_by_string: Iterable[tuple[str, Sequence[Replacement]]],
        entities_by_text: Mapping[str, ScoredEntities],
    ) -> Post:
        redacted_texts = {
            string: RedactedText(string, replacements)
            for string, replacements in replacements_by_string
            if replacements
        }
        row = post.row
        if redacted_texts:
            is_typed = self.table.input_format is InputFormat.PARQUET
            rewriter = FieldRewriter(redacted_texts, is_typed=is_typed)
            row = rewriter.rewrite_value(row, redacted_texts.get(post.texts[0]))
        texts, span_lists = [], []
        for text in post.texts:
            redacted = redacted_texts.get(text)
            texts.append(redacted.text if redacted else text)
            if self.needs_spans:
                spans = build_span_records(self.redactor.nlp, text, entities_by_text[text])
                span_lists.append(_redact_spans(spans, redacted) if redacted else spans)
        return Post(row, texts, span_lists)
