import json
from itertools import product

import pytest
import spacy

from spacy_turkish_ner.entity import Entity
from spacy_turkish_ner.errors import InputError
from spacy_turkish_ner.evaluation.example import EvaluationExample
from spacy_turkish_ner.training.finetuning import trainer
from spacy_turkish_ner.training.finetuning.corpus import find_unlabelled_types

SYMPTOMS = ["ateş", "öksürük", "baş ağrısı", "mide bulantısı", "halsizlik", "kaşıntı", "uykusuzluk"]
SYMPTOM_TEMPLATES = [
    "dünden beri {} var",
    "Ahmet {} yüzünden gelemedi",
    "{} için doktora gittim",
    "Ankara'da {} çok yaygın",
    "bende {} geçmedi",
]
OPERATORS = ["Turkcell", "Vodafone", "Avea"]
OPERATOR_TEMPLATES = ["{} yine çekmiyor", "{} faturam çok yüksek", "dün {} bayisine gittim"]


def make_lines(templates, names, label):
    """With no label, the texts have no entity."""
    for template, name in product(templates, names):
        start = template.index("{")
        spans = [[start, start + len(name), label]] if label else []
        yield json.dumps({"text": template.format(name), "label": spans}) + "\n"


@pytest.fixture
def finetune(run_cli, write_file, tmp_path, monkeypatch):
    def run_finetune(lines, *options, step_count):
        monkeypatch.setattr(trainer, "_MIN_STEPS", step_count)
        corpus = write_file("labels.jsonl", "".join(lines))
        result = run_cli("finetune", corpus, "--output", tmp_path / "my_ner", *options)
        return spacy.load(tmp_path / "my_ner"), result.stdout

    return run_finetune


def test_finetune_adds_labels_and_keeps_bundled_types(
    finetune, nlp, tweets, get_entities, write_file
):
    lines = [
        *make_lines(SYMPTOM_TEMPLATES, SYMPTOMS, "SYMPTOM"),
        *make_lines(OPERATOR_TEMPLATES, OPERATORS, "OPERATOR"),
    ]
    dev = write_file("dev.jsonl", "".join(make_lines(["yine {} var"], SYMPTOMS[:5], "SYMPTOM")))
    tuned, output = finetune(lines, "--dev", dev, step_count=150)
    assert tuned.pipe_names == ["hashtag_splitter", "custom_ner"]
    assert get_entities(tuned("Zeynep öksürük yüzünden İzmir'e gelemedi")) == [
        ("Zeynep", "PERSON"),
        ("öksürük", "SYMPTOM"),
        ("İzmir'e", "LOC"),
    ]
    assert any(
        (name, "SYMPTOM") in get_entities(tuned(template.format(name)))
        for template, name in product(SYMPTOM_TEMPLATES, ["ishal", "nezle", "kusma", "çarpıntı"])
    )
    assert get_entities(tuned("Galatasaray ve Vodafone anlaştı")) == [
        ("Galatasaray", "ORG"),
        ("Vodafone", "OPERATOR"),
    ]
    before, after = (
        {entity for tweet in tweets for entity in get_entities(pipeline(tweet["text"]))}
        for pipeline in (nlp, tuned)
    )
    assert len(before & after) >= 0.9 * len(before)
    assert "F1 on 5 dev texts" in output and "too few texts" in output


def test_finetune_applies_corrections_in_every_fold(finetune, nlp, get_entities):
    templates = ["Dün {} aradı", "{} ile buluştuk", "Bugün {} gelmedi"]
    names = ["Melisa", "Berkay", "Gamze"]
    assert get_entities(nlp("Dün Melisa aradı")) == [("Melisa", "PERSON")]
    corrections = list(make_lines(templates, names, None))
    tuned, _ = finetune(
        [*corrections, *make_lines(templates, ["Ahmet", "Zeynep"], "PERSON")], step_count=80
    )
    assert not any(tuned(json.loads(line)["text"]).ents for line in corrections)
    assert get_entities(tuned("Mehmet Ankara'ya gitti")) == [
        ("Mehmet", "PERSON"),
        ("Ankara'ya", "LOC"),
    ]


def test_finetune_with_replace_keeps_only_the_given_labels(finetune, get_entities):
    tuned, _ = finetune(
        make_lines(SYMPTOM_TEMPLATES, SYMPTOMS, "SYMPTOM"), "--replace", step_count=60
    )
    assert tuned.get_pipe("custom_ner").labels == ("SYMPTOM",)
    assert get_entities(tuned("Ahmet öksürük yüzünden gelemedi")) == [("öksürük", "SYMPTOM")]


def test_finetune_rejects_data_without_entities(finetune):
    with pytest.raises(InputError, match="got none in its 35 texts"):
        finetune(make_lines(SYMPTOM_TEMPLATES, SYMPTOMS, None), step_count=1)


def test_finetune_rejects_output_directory_with_other_files(run_cli, root, write_file, tmp_path):
    notes = write_file("notes.txt", "mine")
    with pytest.raises(InputError, match="did not write"):
        run_cli("finetune", root / "assets/tweets-train.jsonl", "--output", tmp_path)
    assert notes.read_text() == "mine"


@pytest.mark.parametrize(
    ("label", "product_count", "expected"),
    [
        ("PERSON", 1, {"DATE"}),  # the one PRODUCT was a false positive
        ("PERSON", 9, {"DATE", "PRODUCT"}),
        ("AUTHOR", 1, {"DATE", "PRODUCT", "PERSON"}),
    ],
)
def test_find_unlabelled_types_tells_omissions_from_corrections(label, product_count, expected):
    examples = [
        EvaluationExample(f"Ali X{index}", [Entity(0, 3, label)], {Entity(4, 6, "PRODUCT"): 1.0})
        for index in range(product_count)
    ]
    assert find_unlabelled_types(examples, ["PERSON", "PRODUCT", "DATE"]) == expected
