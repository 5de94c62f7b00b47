import csv

import openpyxl
import pytest

from spacy_turkish_ner.errors import InputError
from spacy_turkish_ner.pipeline.name_ruler import NameEntry
from spacy_turkish_ner.processing.names.aliases import read_aliases
from spacy_turkish_ner.processing.names.counting import NameCounter
from spacy_turkish_ner.processing.names.output import format_summary, get_names_writer
from spacy_turkish_ner.text.base_names import get_base_name


def make_span(text, label, start=0):
    span = {"start": start, "end": start + len(text), "label": label, "text": text}
    return {**span, "base_name": get_base_name(text, label)}


def build_table(counts_by_label, entries=()):
    counter = NameCounter(entries)
    for label, post_counts in counts_by_label.items():
        for text, post_count in post_counts.items():
            for _ in range(post_count):
                counter.add_post(text, [make_span(text, label)])
    return counter.build_table()


def get_post_counts(table):
    return {group.name: group.post_count for group in table.groups}


@pytest.mark.parametrize(
    "spelling",
    [
        "türktelekom",
        "#TürkTelekom",
        "TURK TELEKOM'dan",
        "turk telekoma",
        "Türk Telekomm",
        "turktelkom",
    ],
)
def test_name_counter_joins_spellings_of_one_name(spelling):
    table = build_table({"ORG": {"Türk Telekom": 5, spelling: 1}})
    assert get_post_counts(table) == {"Türk Telekom": 6}
    assert table.get_group_name(make_span(spelling, "ORG")) == "Türk Telekom"


@pytest.mark.parametrize(
    "post_counts",
    [
        {"Ekrem İmamoğlu": 1, "imamoğluna": 2},
        {"Recep Tayyip Erdoğan": 2, "Tayyip Erdoğan": 1, "Erdoğan": 6},
    ],
)
def test_name_counter_joins_surname_to_its_clear_owner(post_counts):
    expected = {next(iter(post_counts)): sum(post_counts.values())}
    assert get_post_counts(build_table({"PERSON": post_counts})) == expected


@pytest.mark.parametrize(
    ("label", "post_counts"),
    [
        ("LOC", {"İrlanda": 20, "İzlanda": 1}),
        ("ORG", {"CHP": 20, "MHP": 1}),
        ("PRODUCT", {"iPhone 11": 20, "iPhone 12": 1}),
        ("MONEY", {"15 TL": 20, "1,5 TL": 1}),
        ("PERSON", {"Ahmet Kaya": 20, "Ahmet Kara": 1}),
        ("PERSON", {"Emin": 20, "Emine": 1}),
        ("PERSON", {"Ahmet Kaya": 3, "Ayşe Kaya": 2, "Kaya": 2}),
        ("PERSON", {"Bilal Erdoğan": 1, "Erdoğan": 20}),
        ("PERSON", {"Muhammed Ali": 5, "Ali": 2}),
    ],
)
def test_name_counter_keeps_similar_names_apart(label, post_counts):
    assert get_post_counts(build_table({label: post_counts})) == post_counts


def test_name_counter_corrects_rare_label_except_for_namesakes():
    table = build_table(
        {"ORG": {"Turkcell": 9}, "LOC": {"Fatih": 8}, "PERSON": {"Turkcell": 1, "Fatih": 1}}
    )
    assert [(group.name, group.label, group.post_count) for group in table.groups] == [
        ("Turkcell", "ORG", 10),
        ("Fatih", "LOC", 8),
        ("Fatih", "PERSON", 1),
    ]


def test_name_counter_groups_aliases_under_listed_name():
    entries = [NameEntry("Galatasaray SK", "ORG", ["cimbom", "gs"])]
    table = build_table({"ORG": {"cimboma": 2, "GS": 1}}, entries)
    assert get_post_counts(table) == {"Galatasaray SK": 3}


def test_name_counter_counts_post_once_for_two_spellings():
    counter = NameCounter()
    counter.add_post("İzmir izmire", [make_span("İzmir", "LOC"), make_span("izmire", "LOC", 6)])
    (group,) = counter.build_table().groups
    assert (group.post_count, group.mention_count, len(group.examples)) == (1, 2, 1)


@pytest.fixture
def table():
    return build_table(
        {"LOC": {"İzmir": 2, "izmir": 1}, "ORG": {"=1+1<script>": 1}, "DATE": {"cuma": 5}}
    )


def write_names(table, path):
    get_names_writer(path)(table, path)
    return path


def test_names_writer_ranks_csv_rows_without_dates(table, tmp_path):
    lines = write_names(table, tmp_path / "names.csv").read_text("utf-8-sig").splitlines()
    header, first_row, second_row = csv.reader(lines)
    assert header == ["name", "label", "posts", "mentions", "spellings"]
    assert first_row == ["İzmir", "LOC", "3", "3", "İzmir; izmir"]
    assert not second_row[0].startswith("=")


def test_names_writer_stores_xlsx_names_as_text(table, tmp_path):
    sheet = openpyxl.load_workbook(write_names(table, tmp_path / "names.XLSX")).active
    assert (sheet["C2"].value, sheet["A3"].value, sheet["A3"].data_type) == (3, "=1+1<script>", "s")


def test_names_writer_escapes_html(table, tmp_path):
    page = write_names(table, tmp_path / "names.html").read_text("utf-8")
    assert "<mark>İzmir</mark>" in page
    assert "&lt;script&gt;" in page and "<script>" not in page


def test_get_names_writer_rejects_unknown_extension(tmp_path):
    with pytest.raises(InputError, match=r"names\.txt"):
        get_names_writer(tmp_path / "names.txt")


def test_format_summary_filters_labels_in_any_case(table):
    assert list(format_summary(table, 1, ["loc"])) == ["LOC", "       3  İzmir"]


def test_read_aliases_joins_several_alias_columns(write_file):
    path = write_file("aliases.csv", "name,label,alias 1,alias 2\nGalatasaray,ORG,gs,cimbom\n")
    assert read_aliases(path) == [("Galatasaray", "ORG", ["gs", "cimbom"])]


def test_read_aliases_accepts_spreadsheet_export(write_file):
    content = (
        'Markalar\r\n\r\nName;Label;Aliases\r\nTürk Telekom;org;"tt; ttnet"\r\n;;\r\nBİM;ORG;\r\n'
    )
    assert read_aliases(write_file("aliases.csv", content, "utf-8-sig")) == [
        ("Türk Telekom", "ORG", ["tt", "ttnet"]),
        ("BİM", "ORG", []),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Turkcell,ORG\n", r"\]\. A list of names has the header"),
        ("name,label\n", "at least one name"),
        ("name,label\nTurkcell,\n", "line 2: Expected a `label`"),
        ("name,label,aliases\nFenerbahçe,ORG,fb\nFacebook,ORG,FB\n", "line 3: .*one name"),
    ],
)
def test_read_aliases_rejects_invalid_list(write_file, content, message):
    with pytest.raises(InputError, match=message):
        read_aliases(write_file("aliases.csv", content))
