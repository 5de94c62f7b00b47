import pickle

import pytest
import spacy

from spacy_turkish_ner import redact_text
from spacy_turkish_ner.errors import InputError
from spacy_turkish_ner.processing.redaction.redactor import RedactionRecord, Redactor
from spacy_turkish_ner.processing.redaction.replacements import apply_replacements, format_counts

PEOPLE = ["Umut Kaya", "Selma Karakurt", "Ali Kaya", "Yasemin Doğru", "Burak"]


@pytest.fixture(scope="module")
def rule_nlp():
    """Finds exactly the listed names, so that all other finds are the redactor's."""
    nlp = spacy.blank("tr")
    patterns = [{"label": "PERSON", "pattern": name} for name in PEOPLE]
    nlp.add_pipe("entity_ruler").add_patterns([*patterns, {"label": "LOC", "pattern": "Bursa"}])
    return nlp


def redact_other_strings(nlp, record, labels="personal"):
    (result,) = Redactor(nlp, labels).redact_records([record])
    return list(map(apply_replacements, record.other_strings, result.other_strings))


def test_redact_text_removes_people_and_identifiers_by_default():
    text = "Ayşe Demir İzmir'de oturuyor, telefonu 0532 000 11 22"
    assert redact_text(text) == "[PERSON] İzmir'de oturuyor, telefonu [PHONE]"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("10000000146", "[NATIONAL_ID]"),
        ("4111 1111 1111 1111", "[CARD]"),
        ("TR33 0006 1005 1978 6457 8413 26", "[IBAN]"),
        ("0532 000 11 22", "[PHONE]"),
        ("34 ABC 123", "[PLATE]"),
        ("No:15 D:4", "[ADDRESS]"),
    ],
)
def test_redact_text_removes_identifier_whole_with_all_labels(text, expected):
    assert redact_text(text, "all") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Umut Kaya aradı. Umut yok", "[PERSON] aradı. [PERSON] yok"),
        ("umutla KAYA'nın evi. Umut Kaya geldi", "[PERSON] [PERSON] evi. [PERSON] geldi"),
        ("Burak geldi, burağa sor", "[PERSON] geldi, [PERSON] sor"),
        ("Selma Karakurt selma.karakurt@example.com", "[PERSON] [PERSON]@example.com"),
        ("Selma Karakurt, @skarakurt, selmakarakurt", "[PERSON], @[PERSON], [PERSON]"),
        ("Yasemin Doğru doğru dedi, Doğru gitti", "[PERSON] doğru dedi, [PERSON] gitti"),
        ("Ad Soyad: Davut J\nÜrün adı: masa", "Ad Soyad: [PERSON]\nÜrün adı: masa"),
        ("Adı: Su Soyadı: Taş", "Adı: [PERSON] Soyadı: [PERSON]"),
        ("12.03.2024 14:06 - Can: geldim", "12.03.2024 14:06 - [PERSON]: geldim"),
    ],
)
def test_redact_text_removes_other_mentions_and_form_fields(rule_nlp, text, expected):
    assert redact_text(text, "PERSON", nlp=rule_nlp) == expected


def test_redact_text_keeps_resident_apart_from_address(rule_nlp):
    text = "Selma Karakurt Çamlık Mah. Lale Sok. No:3"
    assert redact_text(text, nlp=rule_nlp) == "[PERSON] [ADDRESS]"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Selma: selam\nBurak geldi\nSelma Karakurt",
            "[PERSON_1]: selam\n[PERSON_2] geldi\n[PERSON_1]",
        ),
        ("Burak ve burağın oğlu", "[PERSON_1] ve [PERSON_1] oğlu"),
        (
            "Umut Kaya , Ali Kaya , Ali'ye , Kaya",
            "[PERSON_1] , [PERSON_2] , [PERSON_2] , [PERSON_3]",
        ),
        ("0532 000 11 22, 05330001122, +905320001122'yi", "[PHONE_1], [PHONE_2], [PHONE_1]"),
    ],
)
def test_redact_text_numbers_each_entity_once(rule_nlp, text, expected):
    assert redact_text(text, nlp=rule_nlp, numbered=True) == expected


def test_redactor_numbers_people_apart_when_range_covers_words_between(nlp):
    text = "Ayşe Demir ile Mehmet Yılmaz geldi, Ayşe Demir gitti"
    redactor = Redactor(nlp, "PERSON", numbered=True, threshold=1e-30)
    (result,) = redactor.redact_records([RedactionRecord([text])])
    assert apply_replacements(text, result.texts[0]) == "[PERSON_1] [PERSON_2], [PERSON_1]"


def test_redactor_cleans_other_strings_of_same_record_only(rule_nlp):
    others = ["karakurt", "Burak", "1899831234567890123", "05320001122", "bursada"]
    record = RedactionRecord(["Selma Karakurt Bursa yolunda"], others)
    assert redact_other_strings(rule_nlp, record, ["personal", "loc"]) == [
        "[PERSON]",
        "Burak",
        "1899831234567890123",
        "[PHONE]",
        "[LOC]",
    ]
    _, second = Redactor(rule_nlp, "all").redact_records([record, RedactionRecord([], ["Selma"])])
    assert second.other_strings == [[]]


def test_redactor_reads_field_names_as_cues(rule_nlp):
    others = ["4540536920", "4540536920", "Davut Er"]
    record = RedactionRecord([], others, ["vergi_no", "sayac", "adSoyad"])
    assert redact_other_strings(rule_nlp, record) == ["[TAX_ID]", "4540536920", "[PERSON]"]


def test_redactor_counts_replacements_after_pickling(rule_nlp):
    redactor = pickle.loads(pickle.dumps(Redactor(rule_nlp, ["PERSON", "phone,LOC"])))
    (result,) = redactor.redact_records([RedactionRecord(["Burak", "burak 05320001122 @b"])])
    assert format_counts(result.counts) == "Removed 2 PERSON, 1 PHONE."


@pytest.mark.parametrize("labels", ["", ",", [], "PERSON,", "PERSN", ["PERSON", "ORG"]])
def test_redactor_rejects_empty_or_unknown_label(rule_nlp, labels):
    with pytest.raises(InputError, match="Expected each label"):
        Redactor(rule_nlp, labels)


@pytest.mark.parametrize("labels", ["personal", "all", "PERSON"])
def test_redactor_rejects_pipeline_without_recognizer(labels):
    with pytest.raises(InputError, match="expected a model with the label PERSON"):
        Redactor(spacy.blank("tr"), labels)


def test_redact_text_reads_recognizer_with_spans_key():
    nlp = spacy.blank("tr")
    nlp.add_pipe("turkish_ner", config={"spans_key": "sc"})
    assert redact_text("dün Ayşe Demir aradı", nlp=nlp) == "dün [PERSON] aradı"


def test_redactor_takes_words_outside_best_path_at_low_threshold(nlp):
    text = "bugün hava çok güzel"
    (result,) = Redactor(nlp, "PERSON", threshold=1e-30).redact_records([RedactionRecord([text])])
    assert not nlp(text).ents
    assert apply_replacements(text, result.texts[0]) == "[PERSON]"


def test_redact_text_rejects_text_longer_than_max_length():
    with pytest.raises(InputError, match="at most 1,000,000 characters"):
        redact_text("a" * 1_000_001)
