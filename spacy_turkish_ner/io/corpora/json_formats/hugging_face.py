"""The rows of a Hugging Face dataset: a list of tokens and a list of tags."""

from collections.abc import Iterator, Sequence

from ..options import ReadOptions
from ..record import Record
from ..tags import TaggedToken, decode_sentences
from .node import Node

_TOKEN_KEYS = ("tokens", "words")
_TAG_KEYS = ("ner_tags", "ner", "tags", "labels", "label")
# The index that PyTorch's losses ignore.
_MISSING_VALUES = (None, -100)


def find_token_keys(row: Node, options: ReadOptions) -> tuple[str, str] | None:
    """Find the fields of tokens and tags.

    row (Node): An item of the file.
    options (ReadOptions): The keys that the user has named.
    RETURNS (tuple[str, str] | None): The two keys, or None if the row lacks such arrays.
    """

    def find_key(requested_key: str | None, default_keys: Sequence[str]) -> str | None:
        for key in [requested_key] if requested_key else default_keys:
            values = row.get_optional(key)
            if isinstance(values, list) and values and not isinstance(values[0], dict | list):
                return key
        return None

    token_key = find_key(options.text_column, _TOKEN_KEYS)
    tag_key = token_key and find_key(options.label_column, _TAG_KEYS)
    return (token_key, tag_key) if token_key and tag_key else None


def _infer_tag_names(rows: Sequence[Node], tag_key: str) -> dict[str, str]:
    """WikiANN numbers B-X as an odd id and I-X as the next, and lists `X: name` in `spans`."""
    names = {"0": "O"}
    for row in rows:
        begin_ids = [
            tag for tag in row.get_field(tag_key, list, ()) if type(tag) is int and tag % 2
        ]
        spans = row.get_optional("spans")
        if not isinstance(spans, list) or len(spans) != len(begin_ids):
            return {}
        for tag_id, span in zip(begin_ids, spans, strict=True):
            label, separator, _ = str(span).partition(": ")
            if not separator or names.setdefault(str(tag_id), f"B-{label}") != f"B-{label}":
                return {}
            names[str(tag_id + 1)] = f"I-{label}"
    return names


def read_hugging_face(rows: Sequence[Node], options: ReadOptions) -> Iterator[Record]:
    """Read what `Dataset.to_json` writes for a token classification dataset.

    rows (Sequence[Node]): The file's items.
    options (ReadOptions): The keys and tag names that the user has given.
    RETURNS (Iterator[Record]): One record for each row.
    """
    default_keys = (options.text_column or _TOKEN_KEYS[0], options.label_column or _TAG_KEYS[0])
    token_key, tag_key = next(
        filter(None, (find_token_keys(r, options) for r in rows)), default_keys
    )
    tag_names = options.tag_names or _infer_tag_names(rows, tag_key)
    sentences = []
    for row in rows:
        tokens = row.get_field(token_key, list)
        tags = row.get_field(tag_key, list, [None] * len(tokens))
        if len(tags) != len(tokens):
            raise row.make_error(f"{len(tokens)} `{tag_key}`, one for each token", len(tags))
        sentence = []
        for token, tag in zip(tokens, tags, strict=True):
            if not isinstance(token, str):
                raise row.make_error(f"each of `{token_key}` to be a string", token)
            if tag in _MISSING_VALUES:
                tag = "_"
            elif not isinstance(tag, str) and str(tag) not in tag_names:
                raise row.make_error(
                    "a tag's name (list them, as in --tag-names O,B-PER,I-PER)", tag
                )
            if token.strip():
                sentence.append(TaggedToken(token.strip(), str(tag), row.line))
        sentences.append(sentence)
    return decode_sentences(sentences, rows[0].log, tag_names)
