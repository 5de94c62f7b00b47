import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_turkish_ner.text.base_names import get_base_name
from spacy_turkish_ner.text.harmony import harmonize_suffix


@pytest.mark.parametrize(
    ("name", "base"),
    [
        ("İzmir'den", "İzmir"),
        ("İzmir’Den", "İzmir"),
        ("İZMİRDEN", "İZMİR"),
        ("izmirden", "izmir"),
        ("izmire", "izmir"),
        ("ayşeyle", "ayşe"),
        ("ays\u0327eyle", "ays\u0327e"),
        ("melisayla", "melisa"),
        ("miraycım", "miray"),
        ("zonguldağa", "zonguldak"),
        ("Gaziantebe", "Gaziantep"),
        ("O'Neal'ın", "O'Neal"),
        ("Sağlık Bakanlığı'na", "Sağlık Bakanlığı"),
        ("sağlık bakanlığına", "sağlık bakanlığı"),
        ("2012de", "2012"),
        ("9.30'da", "9.30"),
    ],
)
def test_base_name_removes_inflection(name, base):
    assert get_base_name(name) == base


@pytest.mark.parametrize(
    "name",
    [
        "Adana",
        "Kanada",
        "O'Neal",
        "Sağlık Bakanlığı",
        "McDonald's",
        "Kur'an",
        "Elazığ",
        "Moda Sahili",
        "Türkiye",
        "iphone 5s",
        "ÖğretmenlerGünü",
        "Nurdan",
        "Naciye",
    ],
)
def test_base_name_keeps_uninflected_name(name):
    assert get_base_name(name) == name


@given(st.text() | st.text("adeinğ1' \u0306\u200b"))
def test_base_name_is_a_nonempty_prefix_of_any_text(name):
    base_name = get_base_name(name)
    assert name.startswith(base_name[:-1]) and bool(base_name) == bool(name)
    assert len(name.split()) == len(base_name.split())


@pytest.mark.parametrize(
    ("name", "suffix", "attached"),
    [
        ("Ayşe", "la", "yle"),
        ("Murat", "de", "ta"),
        ("Ömür", "nın", "ün"),
        ("Bursa", "in", "nın"),
        ("Bolu", "teki", "daki"),
        ("Can", "ye", "a"),
    ],
)
def test_suffixes_follow_harmony(name, suffix, attached):
    assert harmonize_suffix(name, suffix) == attached
