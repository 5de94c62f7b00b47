import pytest
import spacy
from presidio_anonymizer import AnonymizerEngine

from spacy_turkish_ner.presidio import analyzer


@pytest.fixture(scope="module")
def engine(nlp):
    return analyzer(nlp)


def anonymize_text(engine, text, **options):
    return AnonymizerEngine().anonymize(text, engine.analyze(text, "tr", **options)).text


def test_analyzer_scores_entities_with_their_confidences(nlp):
    text = "yarin ayseyle trabzona gidiyom"
    results = analyzer().analyze(text, language="tr", entities=["PERSON", "LOCATION"])
    assert AnonymizerEngine().anonymize(text, results).text == "yarin <PERSON> <LOCATION> gidiyom"
    scores = {result.start: result.score for result in results}
    assert scores == pytest.approx({span.start_char: span._.confidence for span in nlp(text).ents})


def test_analyzer_finds_identifiers(engine):
    text = "numaram 10000000146, kartım 4111 1111 1111 1111, plakam 34 ABC 123"
    expected = "numaram <TR_NATIONAL_ID>, kartım <CREDIT_CARD>, plakam <TR_LICENSE_PLATE>"
    assert anonymize_text(engine, text) == expected


def test_analyzer_reports_timestamp_as_date_only(engine):
    results = engine.analyze("[12.03.2025 14:02]", "tr")
    assert {result.entity_type for result in results} == {"DATE_TIME"}


def test_analyzer_finds_per_of_earlier_component_and_its_mentions():
    nlp = spacy.blank("tr")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "PER", "pattern": "Mavi Masa"}])
    nlp.add_pipe("turkish_ner")
    anonymized = anonymize_text(analyzer(nlp), "Mavi Masa geldi, maviye sor", entities=["PERSON"])
    assert anonymized == "<PERSON> geldi, <PERSON> sor"
