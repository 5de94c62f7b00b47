import pickle
import shutil
import subprocess
import sys
from importlib.metadata import distribution

import numpy as np
import pytest
import spacy
import srsly
from spacy.tokens import Doc, DocBin

from spacy_turkish_ner.archive import Archive
from spacy_turkish_ner.errors import InputError
from spacy_turkish_ner.pipeline.tokenizer import create_social_pipeline

TEXT = "yarin ayseyle trabzona gidiyom #izmirdeprem"


def describe_entities(doc):
    return [(e.text, e.label_, e._.base_name, round(e._.confidence, 4)) for e in doc.ents]


@pytest.fixture
def saved_path(nlp, tmp_path):
    nlp.to_disk(tmp_path / "nlp")
    return tmp_path / "nlp"


def test_pipelines_survive_every_kind_of_copy(nlp, saved_path):
    sourced = spacy.blank("tr")
    for name in nlp.pipe_names:
        sourced.add_pipe(name, source=spacy.load(saved_path))
    untrained = create_social_pipeline()
    untrained.add_pipe("bilstm_crf_ner", "turkish_ner")
    from_bytes = untrained.from_bytes(nlp.to_bytes())
    assert len(nlp(TEXT).ents) == 3
    for copy in (spacy.load(saved_path), sourced, from_bytes, pickle.loads(pickle.dumps(nlp))):
        assert describe_entities(copy(TEXT)) == describe_entities(nlp(TEXT))


def test_documents_keep_confidences_and_base_names(nlp):
    doc, vocab = nlp(TEXT), spacy.blank("tr").vocab
    data = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    (from_bin,) = DocBin().from_bytes(data).get_docs(vocab)
    assert (
        describe_entities(from_bin)
        == describe_entities(Doc(vocab).from_bytes(doc.to_bytes()))
        == describe_entities(doc)
    )


def test_format_version_1_opens(root):
    """The fixture was saved by the first release. Never regenerate it."""
    directory = root / "tests/fixtures/format-1"
    expected = srsly.read_json(directory / "expected.json")
    doc = spacy.load(directory / "pipeline")(expected["text"])
    assert [[e.text, e.label_] for e in doc.ents] == expected["entities"]
    assert [e._.confidence for e in doc.ents] == pytest.approx(expected["confidences"], abs=1e-3)


def test_load_rejects_truncated_weights(saved_path):
    weights = saved_path / "turkish_ner/arrays.safetensors"
    weights.write_bytes(weights.read_bytes()[:100_000])
    with pytest.raises(InputError, match=r"truncated.*again"):
        spacy.load(saved_path)


def zero_second_half(directory, root):
    file = directory / "turkish_ner/arrays.safetensors"
    content = file.read_bytes()
    file.write_bytes(content[: len(content) // 2].ljust(len(content), b"\0"))


def write_array_as_meta(directory, root):
    (directory / "turkish_ner/archive.json").write_text("[]")


def copy_foreign_arrays(directory, root):
    source = root / "tests/fixtures/format-1/pipeline/turkish_ner/arrays.safetensors"
    shutil.copy(source, directory / "turkish_ner")


def truncate_config(directory, root):
    (directory / "config.cfg").write_text((directory / "config.cfg").read_text()[:400])


def leave_stray_json_config(directory, root):
    (directory / "config.cfg").rename(directory / "config.json")


@pytest.mark.parametrize(
    "damage",
    [
        zero_second_half,
        write_array_as_meta,
        copy_foreign_arrays,
        truncate_config,
        leave_stray_json_config,
    ],
)
def test_damaged_pipeline_gives_a_message(damage, saved_path, root, run_cli):
    damage(saved_path, root)
    with pytest.raises(InputError, match=r"damaged|Expected `bundled`"):
        run_cli("tag", "Ali", "--model", saved_path)


def test_format_version_1_survives_a_round_trip_through_torch(root):
    original = Archive.from_disk(root / "tests/fixtures/format-1/pipeline/turkish_ner")
    recognizer = spacy.load(root / "tests/fixtures/format-1/pipeline").get_pipe("turkish_ner")
    recognizer.model.get_tagger()
    np.testing.assert_equal(recognizer.to_archive().arrays, original.arrays)


def test_load_rejects_unknown_format_version(saved_path):
    srsly.write_json(saved_path / "turkish_ner/archive.json", {"format": 99})
    with pytest.raises(InputError, match=r"version 99.*Upgrade"):
        spacy.load(saved_path)


def test_an_untrained_component_saves_but_does_not_tag(tmp_path):
    nlp = spacy.blank("tr")
    nlp.add_pipe("bilstm_crf_ner")
    nlp.to_disk(tmp_path)
    with pytest.raises(InputError, match=r"untrained.*spacy train"):
        spacy.load(tmp_path)(TEXT)


def test_every_entry_point_resolves():
    points = [
        point
        for point in distribution("spacy-turkish-ner").entry_points
        if point.group.startswith("spacy_")
    ]
    assert len(points) > 15
    for point in points:
        assert callable(spacy.registry.get(point.group.removeprefix("spacy_"), point.name))


def test_a_fresh_process_needs_no_import_and_loads_no_heavy_library():
    script = (
        "import sys, spacy; nlp = spacy.blank('tr'); nlp.add_pipe('turkish_ner');"
        "print(*nlp('yarin ayseyle trabzona gidiyom').ents,"
        "*{'gensim', 'fasttext', 'morfessor', 'openpyxl'} & set(sys.modules))"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", script], text=True).strip()
        == "ayseyle trabzona"
    )
