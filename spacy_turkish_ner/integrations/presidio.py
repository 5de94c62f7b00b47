"""Gives Microsoft Presidio the finds of redaction. Needs the extra `presidio`."""

from typing import Any

from presidio_analyzer import AnalyzerEngine, EntityRecognizer, RecognizerResult
from presidio_analyzer.nlp_engine import NerModelConfiguration, NlpArtifacts, SpacyNlpEngine
from spacy.language import Language
from spacy.tokens import Doc

from .. import load
from ..pipeline.extensions import get_confidence
from ..processing.redaction.labels import ALL, resolve_labels
from ..processing.redaction.redactor import RedactionRecord, Redactor

_LANGUAGE = "tr"
_PRESIDIO_TYPES = {
    **dict.fromkeys(["PERSON", "PER"], "PERSON"),
    **dict.fromkeys(["LOC", "GPE", "LOCATION", "ADDRESS"], "LOCATION"),
    **dict.fromkeys(["ORG", "ORGANIZATION"], "ORGANIZATION"),
    **dict.fromkeys(["DATE", "TIME"], "DATE_TIME"),
    "NATIONAL_ID": "TR_NATIONAL_ID",
    "TAX_ID": "TR_TAX_ID",
    "IBAN": "IBAN_CODE",
    "CARD": "CREDIT_CARD",
    "PHONE": "PHONE_NUMBER",
    "EMAIL": "EMAIL_ADDRESS",
    "URL": "URL",
    "HANDLE": "HANDLE",
    "PLATE": "TR_LICENSE_PLATE",
    "IP": "IP_ADDRESS",
}
_IGNORED_LABELS = ["MONEY", "PERCENT", "PRODUCT", "WORK_OF_ART", "EVENT"]
# TurkishRecognizer finds the same types. Presidio's phone recognizer also matches timestamps.
_REPLACED_RECOGNIZERS = (
    "SpacyRecognizer",
    "PhoneRecognizer",
    "EmailRecognizer",
    "UrlRecognizer",
    "IbanRecognizer",
    "IpRecognizer",
)


class TurkishNlpEngine(SpacyNlpEngine):
    """Presidio's NLP engine around a loaded pipeline.

    nlp (Language | None): The pipeline. None loads the bundled one, which then reads names inside
        mentions too.
    """

    def __init__(self, nlp: Language | None = None) -> None:
        configuration = NerModelConfiguration(
            model_to_presidio_entity_mapping=_PRESIDIO_TYPES,
            labels_to_ignore=_IGNORED_LABELS,
            low_score_entity_names=[],
        )
        models = [{"lang_code": _LANGUAGE, "model_name": "spacy_turkish_ner"}]
        super().__init__(models, configuration)
        self.nlp: Any = {_LANGUAGE: nlp or load(mentions=True)}

    def load(self) -> None:
        """Do nothing: the pipeline is loaded, and Presidio must not download another."""

    def _get_scores_for_entities(self, doc: Doc) -> list[float]:
        return list(map(get_confidence, doc.ents))


class TurkishRecognizer(EntityRecognizer):
    """Finds what `redact_text` removes, under Presidio's type names.

    nlp (Language): The pipeline that finds the names.
    """

    def __init__(self, nlp: Language) -> None:
        self._nlp = nlp
        self._labels = resolve_labels(nlp, ALL).intersection(_PRESIDIO_TYPES)
        entity_types = sorted({_PRESIDIO_TYPES[label] for label in self._labels})
        super().__init__(entity_types, supported_language=_LANGUAGE)

    def load(self) -> None:
        """Do nothing: the pipeline is loaded."""

    def analyze(
        self, text: str, entities: list[str], nlp_artifacts: NlpArtifacts | None = None
    ) -> list[RecognizerResult]:
        """Find names, their other mentions, and identifiers.

        text (str): The document.
        entities (list[str]): The Presidio types to find.
        nlp_artifacts (NlpArtifacts | None): Unused: they hold no marginal probabilities.
        RETURNS (list[RecognizerResult]): Disjoint results in order, with confidences as scores.
        """
        labels = [label for label in self._labels if _PRESIDIO_TYPES[label] in entities]
        if not labels:
            return []
        (record,) = Redactor(self._nlp, labels).redact_records([RedactionRecord([text])])
        return [
            RecognizerResult(_PRESIDIO_TYPES[label], start, end, confidence)
            for start, end, label, _, confidence in record.texts[0]
        ]


def create_analyzer(nlp: Language | None = None) -> AnalyzerEngine:
    """Create an analyzer for Turkish. Call its `analyze` method with `language="tr"`.

    nlp (Language | None): The pipeline that finds the names. None loads the bundled one.
    RETURNS (AnalyzerEngine): The analyzer.
    RAISES (InputError): If `nlp` has no component that finds entities.
    """
    nlp_engine = TurkishNlpEngine(nlp)
    engine = AnalyzerEngine(nlp_engine=nlp_engine, supported_languages=[_LANGUAGE])
    for name in _REPLACED_RECOGNIZERS:
        engine.registry.remove_recognizer(name)
    engine.registry.add_recognizer(TurkishRecognizer(nlp_engine.get_nlp(_LANGUAGE)))
    return engine
