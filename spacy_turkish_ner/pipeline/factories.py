"""The component factories.

Every `Language()` imports this module, also in programs that never use these components. So it
imports only spaCy, and changes nothing but the factory registry.
"""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from thinc.api import Model

from .. import architecture_names as names
from ..annotations import DEFAULT_HEAD

_DEFAULT_SETTINGS = {
    "head": DEFAULT_HEAD,
    "threshold": 0.0,
    "spans_key": None,
    "scorer": {"@scorers": "spacy_turkish_ner.ner_scorer.v1"},
}
# Chosen on dev documents, for the scale of the bundled model's scores.
_BUNDLED_MENTION_BONUS = 3.0
_FACTORY_META: dict[str, Any] = {
    "assigns": ["doc.ents", "token.ent_iob", "token.ent_type", "span._.confidence"],
    "default_score_weights": {
        "ents_f": 1.0,
        "ents_p": 0.0,
        "ents_r": 0.0,
        "surface_f": 0.0,
        "ents_per_type": None,
    },
}
_MODEL_WITHOUT_VECTORS = {
    "@architectures": names.TAGGER,
    "encoder": {"@architectures": names.HASHED_AFFIXES},
    "context": {"@architectures": names.BILSTM, "hidden": 128},
}


@Language.factory(
    "bilstm_crf_ner",
    default_config={**_DEFAULT_SETTINGS, "mention_bonus": 0.0, "model": _MODEL_WITHOUT_VECTORS},
    **_FACTORY_META,
)
def make_bilstm_crf_ner(
    nlp: Language,
    name: str,
    model: Model,
    head: str,
    threshold: float,
    mention_bonus: float,
    spans_key: str | None,
    scorer: Callable | None,
) -> Any:
    """Create an untrained `CRFEntityRecognizer`, which documents the settings."""
    from .recognizer import CRFEntityRecognizer

    return CRFEntityRecognizer(
        nlp.vocab,
        model,  # type: ignore[arg-type]
        name,
        head=head,
        threshold=threshold,
        mention_bonus=mention_bonus,
        spans_key=spans_key,
        scorer=scorer,
    )


@Language.factory(
    "turkish_ner",
    default_config={**_DEFAULT_SETTINGS, "mention_bonus": _BUNDLED_MENTION_BONUS},
    **_FACTORY_META,
)
def make_turkish_ner(
    nlp: Language,
    name: str,
    head: str,
    threshold: float,
    mention_bonus: float,
    spans_key: str | None,
    scorer: Callable | None,
) -> Any:
    """Create a `CRFEntityRecognizer` with the bundled weights.

    It has no `model` setting. Weights carry their own architecture, so a saved pipeline still
    opens when a later release bundles another one.
    """
    from ..archive import PRETRAINED_DIRECTORY
    from ..models.architectures import build_bilstm, build_hashed_affixes, build_tagger

    placeholder = build_tagger(encoder=build_hashed_affixes(), context=build_bilstm(hidden=1))
    recognizer = make_bilstm_crf_ner(
        nlp, name, placeholder, head, threshold, mention_bonus, spans_key, scorer
    )
    return recognizer.from_disk(PRETRAINED_DIRECTORY / "turkish_ner")


@Language.factory("hashtag_splitter", default_config={"mentions": False}, retokenizes=True)
def make_hashtag_splitter(nlp: Language, name: str, mentions: bool) -> Any:
    """Create a `HashtagSplitter`, which documents the settings."""
    from .hashtag_splitter import HashtagSplitter

    return HashtagSplitter(mentions=mentions)
