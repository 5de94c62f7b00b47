"""Tags a Spark DataFrame. Needs the extra `spark`."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

from spacy.language import Language

from ..errors import InputError, import_optional_module
from ..pipeline.loading import BUNDLED, load_pipeline
from ..processing.batching import BATCH_LENGTH, batch_by_length
from ..processing.span_records import SpanRecord, predict_span_records

if TYPE_CHECKING:
    from pyspark.sql import Column

SCHEMA = (
    "array<struct<start:int,end:int,label:string,text:string,base_name:string,confidence:double>>"
)

# Spark reuses a Python worker across tasks, so each worker loads a model once.
_load_cached_pipeline = cache(load_pipeline)


def _validate_text(nlp: Language, text: object) -> str:
    if not isinstance(text, str):
        raise InputError(f"Expected `column` to hold strings, got {type(text).__name__}.")
    if len(text) > nlp.max_length:
        raise InputError(
            f"Expected each text in `column` to have at most {nlp.max_length:,} characters, got "
            f"{len(text):,} in the text that starts with {text[:40]!r}. Filter or split it."
        )
    return text


def _tag_series(model: str, series: Any) -> list[list[SpanRecord] | None]:
    nlp = _load_cached_pipeline(model)
    texts = (_validate_text(nlp, text) for text in series.dropna())
    span_lists = (
        spans
        for batch in batch_by_length(texts, len, BATCH_LENGTH)
        for spans in predict_span_records(nlp, batch)
    )
    return [None if is_null else next(span_lists) for is_null in series.isna()]


def extract_entities(column: "Column | str", *, model: str | None = None) -> "Column":
    """Tag a column of texts.

    column (Column | str): A string column, or its name.
    model (str | None): A pipeline that every executor can load. None is the bundled one.
    RETURNS (Column): An array of SCHEMA's structs for each text, and null for null.
    """
    pandas = import_optional_module("pandas", "spark")

    def tag_batches(batches: Iterator[Any]) -> Iterator[Any]:
        for series in batches:
            yield pandas.Series(_tag_series(model or BUNDLED, series), dtype=object)

    # Spark infers the kind of UDF from its annotations, which cannot name the optional pandas.
    tag_batches.__annotations__ = dict.fromkeys(["batches", "return"], Iterator[pandas.Series])  # type: ignore[name-defined]
    functions = import_optional_module("pyspark.sql.functions", "spark")
    return functions.pandas_udf(tag_batches, SCHEMA)(column)
