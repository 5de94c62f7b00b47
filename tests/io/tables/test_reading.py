import csv
import datetime
import gzip
import io
import json
import os
import threading
import zipfile
from contextlib import suppress

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from hypothesis import example, given
from hypothesis import strategies as st

from spacy_turkish_ner.errors import InputError
from spacy_turkish_ner.io import packages
from spacy_turkish_ner.io.tables.columns import get_nested_value
from spacy_turkish_ner.io.tables.delimited import read_delimited
from spacy_turkish_ner.io.tables.json_posts import read_json_posts
from spacy_turkish_ner.io.tables.reading import read_table

TEXT = 'Ayşe, "Van"; geldi'
QUOTED = '"Ayşe, ""Van""; geldi"'


def read_rows(path, **options):
    """Get each row as a tuple that starts with the text."""
    table = read_table(path, **options)
    ((text_key,),) = table.text_paths
    return [(row.pop(text_key), *row.values()) for _, row in table.rows]


def read_texts(path, *columns):
    table = read_table(path, columns=columns)
    return [get_nested_value(row, table.text_paths[0]) for _, row in table.rows]


@pytest.mark.parametrize(
    "content",
    [
        f"id,text\n007,{QUOTED}\n",
        f"\ufeffID;METİN\r\n007;{QUOTED}\r\n;\r\n\r\n",
        f"sep=;\nTweet;\n\n id ; Tweet \n007;{QUOTED}",
        f"Tweet\nid,tweet\n007,{QUOTED}",
        f"Rapor, Ocak\nid\ttext\r007\t{QUOTED}\r",
        f"id\ttext\n007\t{TEXT}\n",
        f",text\n007,{QUOTED}\n",
        f"id, text\n007, {QUOTED}\n",
        f"id|text\n007|{QUOTED}\n",
    ],
)
def test_read_table_gives_same_row_for_each_csv_dialect(content, write_file):
    assert read_rows(write_file("a.CSV", content)) == [(TEXT, "007")]


def test_read_table_skips_key_value_rows_above_header(write_file):
    content = "Rapor;;\nTarih;12.03.2024;\nid;metin;puan\n1;a;5\n2;b;4\n"
    assert read_texts(write_file("a.csv", content)) == ["a", "b"]


def test_read_table_keeps_quoted_line_breaks_and_short_rows(write_file):
    path = write_file("a.csv", 'no;Açıklama;no\n1;"a\nb";x\n2;;\n3', "cp1254")
    assert read_rows(path, columns=["ACIKLAMA"], encoding="cp1254") == [
        ("a\nb", "1", "x"),
        ("", "2", ""),
        (None, "3", None),
    ]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.csv", "text\na, b\n", ["a, b"]),
        ("a.csv", "metin\nharika, yorum\ngüzel\n", ["harika, yorum", "güzel"]),
        ("a.csv", 'Rapor\n\nmetin\n"a\nb"\nyorum\n', ["a\nb", "yorum"]),
        ("a.csv", "sep=,\n# Rapor\nmetin\nyorum\n", ["yorum"]),
        ("a.csv", "Kayıt,,,Sonuç\nid,metin,gün,puan\n1,yorum,2,3\n", ["yorum"]),
        ("a.csv", "id,metin\n1,tweet\n2,yorum\n", ["tweet", "yorum"]),
        ("a.tsv", 'text\tid\n"a" dedi\t1\n"b\t2\n', ['"a" dedi', '"b']),
        ("a.tsv", 'id\ttext\n1\t"a\nb"\n', ["a\nb"]),
    ],
)
def test_read_table_keeps_texts_that_resemble_structure(name, content, expected, write_file):
    assert read_texts(write_file(name, content)) == expected


@pytest.mark.parametrize(
    "content",
    [
        "id,tur,aciklama\n1,tweet,a\n",
        "id;aciklama\n1;güzel, yorum\n2;a, b\n",
        "id,tur,\n1,yorum,a\n2,b,c\n",
        "tur,,,aciklama\nyorum,1,a,b\n",
        ",aciklama\n0,yorum\n1,a\n",
        "aciklama\nyorum\na\n",
    ],
)
def test_read_table_never_takes_data_row_for_header(content, write_file):
    with pytest.raises(InputError, match=r"got the columns \[.*'(aciklama|tur)'.*--column"):
        read_table(write_file("a.csv", content))


def test_read_table_reads_long_cell_without_changing_csv_limit(write_file):
    assert read_texts(write_file("a.csv", "id,text\n1," + "a" * 200_000)) == ["a" * 200_000]
    with pytest.raises(csv.Error, match="field limit"):
        next(csv.reader(["a" * 200_000]))


def test_read_table_decompresses_file_with_upper_case_extension(tmp_path):
    (tmp_path / "POSTS.CSV.GZ").write_bytes(gzip.compress(b"id,text\n1,a\n"))
    assert read_texts(tmp_path / "POSTS.CSV.GZ") == ["a"]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
@pytest.mark.parametrize("name", ["a.tsv", "a.jsonl", "a.xlsx", "a.parquet"])
def test_read_table_reads_all_rows_from_named_pipe(name, tmp_path):
    texts = [f"metin {index}" for index in range(3000)]
    frame, source, pipe = pa.table({"text": texts}).to_pandas(), tmp_path / name, tmp_path / "pipe"
    {
        ".tsv": lambda: frame.to_csv(source, sep="\t"),
        ".jsonl": lambda: frame.to_json(source, orient="records", lines=True),
        ".xlsx": lambda: frame.to_excel(source),
        ".parquet": lambda: frame.to_parquet(source),
    }[source.suffix]()
    pipe = pipe.with_suffix(source.suffix if name in ("a.xlsx", "a.parquet") else "")
    os.mkfifo(pipe)
    threading.Thread(target=pipe.write_bytes, args=[source.read_bytes()], daemon=True).start()
    assert read_texts(pipe, "text") == texts


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,body\n1,a", r"got the columns \['id', 'body'\]"),
        ("a.csv", "", r"got the columns \[\]"),
        ("a.csv", "id,text\n1,a\n2,b,c", "line 3: expected 2 cells as in the header, got 3"),
        ("a.csv", 'id,text\n1,"a\n2,b', "line 2: expected a quoted cell to end"),
        ("a.csv", "id,text\n1,Ayşe", "--encoding"),
        ("a.csv", "text" + ",a" * 20_000, "at most 16,384 columns"),
        ("a.jsonl", '{"post": {"body": "a"}}', r"\['post.body'\]"),
        ("a.jsonl", '{"text": "a"}\n7', "line 2: expected a JSON object"),
        ("a.jsonl", '{"text": "a", "b": ' + "[" * 900 + "]" * 900 + "}", "nesting"),
        ("a.xlsx", "text", "expected an intact xlsx workbook"),
        ("a.docx", "text", "expected an intact .docx document"),
        ("a.parquet", "text", "expected readable Parquet data"),
        ("a.xls", "text", "Save it as .xlsx"),
        ("a.pdf", "%PDF-1.7", "Save it as .docx"),
    ],
    ids=lambda value: value[:30],
)
def test_read_table_names_cause_for_bad_file(name, content, message, write_file):
    with pytest.raises(InputError, match=message):
        read_rows(write_file(name, content, "cp1254"))


@pytest.mark.parametrize(
    ("value", "columns", "expected"),
    [
        (["a", "b"], [], ["a", "b"]),
        ({"statuses": [{"id_str": "1", "full_text": "a &amp; b"}]}, [], ["a & b"]),
        ({"id": 1, "text": "a &amp; b", "items": [{"text": "c"}]}, [], ["a &amp; b"]),
        ({"Post": {"Body": "a"}}, ["post.body"], ["a"]),
        ({"post.body": "a", "post": {"body": "b"}}, ["post.body"], ["a"]),
        ({"items": [{"snippet": {"title": "a"}}]}, ["snippet.title"], ["a"]),
        ({"tweet": {"full_text": "a"}}, ["tweet.full_text"], ["a"]),
        ({"data": {"id": "1", "text": "a", "edit_history_tweet_ids": ["1"]}}, [], ["a"]),
        ([{"meta": {"result_count": 0}}, {"delete": {}}, {"text": "a"}], [], ["a"]),
        (
            {"id_str": "1", "text": "RT @a: b…", "retweeted_status": {"full_text": "b c"}},
            [],
            ["RT @a: b c"],
        ),
        (
            {
                "data": [
                    {"text": "RT @a: b…", "referenced_tweets": [{"type": "retweeted", "id": "7"}]}
                ],
                "includes": {"tweets": [{"id": "7", "text": "b…", "note_tweet": {"text": "b c"}}]},
            },
            [],
            ["RT @a: b c"],
        ),
    ],
)
def test_read_table_finds_complete_texts_in_json(value, columns, expected, write_file):
    assert read_texts(write_file("a.json", json.dumps(value, indent=1)), *columns) == expected


def test_read_table_reads_directory_of_partitioned_parquet_parts(tmp_path):
    table = pa.table({"kod": ["007", "008"], "post": [{"body": "a"}, {"body": "b"}]})
    pq.write_to_dataset(table, tmp_path, ["kod"])
    (tmp_path / "_SUCCESS").touch()
    assert [row for _, row in read_table(tmp_path, columns=["post.body"]).rows] == table.to_pylist()


def test_read_table_keeps_xlsx_values_as_typed(tmp_path):
    workbook = openpyxl.Workbook()
    sheet = workbook.create_sheet("Ocak")
    for row in (["Rapor"], [], ["Kod", "Metin"], [7, TEXT], [], [8, "=)"]):
        sheet.append(row)
    sheet["A4"].number_format = "000"
    workbook.save(tmp_path / "a.xlsx")
    assert read_rows(tmp_path / "a.xlsx") == [(TEXT, "007"), ("=)", 8)]


def test_read_table_reads_xlsx_escapes_dates_and_formula_results(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx", {"default_date_format": "dd.mm.yyyy"}) as book:
        sheet = book.add_worksheet()
        sheet.write_row("A2", ["text", "date", "sum"])
        sheet.write_row("A3", ["_x0041_\r\n", datetime.date(2024, 3, 12)])
        sheet.write_formula("C3", "=1+1", None, 2)
    assert read_rows(tmp_path / "a.xlsx") == [("_x0041_\r\n", datetime.date(2024, 3, 12), 2)]


def test_read_table_requires_sheet_name_if_two_sheets_have_text(tmp_path):
    workbook = openpyxl.Workbook()
    for name in ("Ocak", "Şubat"):
        sheet = workbook.create_sheet(name)
        sheet["A1"], sheet["A2"] = "text", name
    workbook.save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="--sheet"):
        read_table(tmp_path / "a.xlsx")
    assert read_rows(tmp_path / "a.xlsx", sheet_name="Şubat") == [("Şubat",)]


@pytest.fixture
def workbook_path(tmp_path):
    workbook = openpyxl.Workbook()
    for index in range(200):
        workbook.active.append(["text" if index == 0 else "a"])
    workbook.save(tmp_path / "whole.xlsx")
    return tmp_path / "whole.xlsx"


@pytest.mark.parametrize("row_markup", [b'<row r="100"', b'<c r="A100"', b"</sheetData>"])
def test_read_table_rejects_truncated_sheet(row_markup, workbook_path, tmp_path):
    with (
        zipfile.ZipFile(workbook_path) as source,
        zipfile.ZipFile(tmp_path / "a.xlsx", "w") as copy,
    ):
        for name in source.namelist():
            copy.writestr(name, source.read(name).partition(row_markup)[0])
    with pytest.raises(InputError, match="expected an intact xlsx workbook"):
        read_rows(tmp_path / "a.xlsx")


def test_read_table_rejects_workbook_over_unpacked_size_limit(workbook_path, monkeypatch):
    monkeypatch.setattr(packages, "MAX_UNPACKED_SIZE", 1000)
    with pytest.raises(InputError, match="at most 1,000 bytes unpacked"):
        read_table(workbook_path)


@given(
    st.lists(st.text('ab ,;\t|"\r\n😀ş', min_size=1).filter(str.strip), min_size=1, max_size=8),
    st.sampled_from(",;|"),
)
def test_read_delimited_returns_cells_that_csv_writer_wrote(texts, delimiter):
    buffer = io.StringIO(newline="")
    csv.writer(buffer, delimiter=delimiter).writerows([("id", "text"), *enumerate(texts)])
    buffer.seek(0)
    table = read_delimited("a.csv", buffer, [], encoding="utf-8", keep_empty_rows=False)
    assert [row["text"] for _, row in table.rows] == texts


@given(st.lists(st.sampled_from([*',;\t|"\r\n\0 a1', "text", "yorum"]), max_size=40))
@example(["text", "\t", "a", "\n", '"'])
def test_read_delimited_gives_rows_or_input_error_for_any_text(limit_resources, pieces):
    with limit_resources():
        lines = io.StringIO("".join(pieces), newline="")
        with suppress(InputError):
            table = read_delimited("a.csv", lines, [], encoding="utf-8", keep_empty_rows=True)
            assert all(list(row) == table.column_names for _, row in table.rows)


JSON_KEYS = st.sampled_from(
    ["text", "data", "tweet", "id_str", "meta", "result_count", "includes", "tweets", "items"]
)


@given(
    st.recursive(
        st.sampled_from([None, 1, "RT @a: b"]),
        lambda values: (
            st.lists(values, max_size=3) | st.dictionaries(JSON_KEYS, values, max_size=3)
        ),
    )
)
def test_read_json_posts_gives_rows_or_input_error_for_any_value(limit_resources, value):
    with limit_resources(), suppress(InputError):
        table = read_json_posts("a.json", iter([json.dumps(value)]), [])
        assert all(isinstance(row, dict) for _, row in table.rows)
