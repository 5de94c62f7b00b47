"""The options that settle how a corpus is read."""

from dataclasses import dataclass, field
from enum import StrEnum


class FileFormat(StrEnum):
    """The values of `--format`. JSON stands for any of the formats below it."""

    CONLL = "conll"
    CONLLU = "conllu"
    MUC = "muc"
    BRACKETS = "brackets"
    MSM = "msm"
    JSON = "json"
    SPANS = "spans"
    DOCCANO = "doccano"
    LABEL_STUDIO = "label-studio"
    LABEL_STUDIO_MIN = "label-studio-min"
    PRODIGY = "prodigy"
    HUGGING_FACE = "hugging-face"
    SPACY_PAIRS = "spacy-pairs"


@dataclass(frozen=True)
class ReadOptions:
    """What a reader is told about a file.

    text_column (str | None): The key of the text, or the name or number of the token column.
    label_column (str | None): The key of the spans, or the name or number of the tag column.
    tag_names (dict[str, str]): The names of integer tags and labels, by their decimal strings.
    is_prediction (bool): Whether a model's output is expected. If a file holds gold annotation
        as well, the model's is read, and a text without annotation has no entity.
    """

    text_column: str | None = None
    label_column: str | None = None
    tag_names: dict[str, str] = field(default_factory=dict)
    is_prediction: bool = False
