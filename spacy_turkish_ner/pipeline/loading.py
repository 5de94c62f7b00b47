"""Loads the pipeline that a command names."""

import configparser
from pathlib import Path
from typing import Any

import spacy
from confection import ConfigValidationError
from spacy.language import Language

from .. import load
from ..errors import InputError
from .hashtag_splitter import HashtagSplitter
from .tokenizer import create_social_pipeline

BUNDLED = "bundled"


def load_pipeline(name: str, *, mentions: bool = False) -> Language:
    """Load a pipeline, and report a damaged one without a traceback.

    name (str): `bundled`, a spaCy pipeline's name or directory, or the output of `teacher`.
    mentions (bool): Whether names are also read inside `@mentions`.
    RETURNS (Language): The pipeline.
    """
    if name == BUNDLED:
        return load(mentions=mentions)
    try:
        nlp = _load_saved_pipeline(name)
    except InputError:
        raise
    except (ValueError, OSError, KeyError, configparser.Error, ConfigValidationError) as error:
        raise InputError(f"{name} is damaged or is not a pipeline: {error}") from error
    if mentions:
        splitters: list[Any] = [one for _, one in nlp.pipeline if isinstance(one, HashtagSplitter)]
        for splitter in splitters or [nlp.add_pipe("hashtag_splitter", first=True)]:
            splitter.mentions = True
    return nlp


def _load_saved_pipeline(name: str) -> Language:
    if Path(name, "config.cfg").exists() or spacy.util.is_package(name):
        return spacy.load(name)
    if Path(name, "config.json").exists() and Path(name, "tokenizer_config.json").exists():
        from .transformer import FACTORY

        nlp = create_social_pipeline()
        nlp.add_pipe(FACTORY, config={"directory": name})
        return nlp
    raise InputError(
        f"Expected `{BUNDLED}`, an installed pipeline or a pipeline's directory, got {name!r}."
    )
