import datetime
import json
import zipfile
from pathlib import Path

import docx
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from spacy_turkish_ner.errors import InputError
from spacy_turkish_ner.processing import tag_run

TEXT = "Selma Karakurt dün Bursa'ya taşındı"
REDACTED_TEXT = "[PERSON] dün Bursa'ya taşındı"
NATIONAL_ID = 10000000146
CASES = Path(__file__).parent.parent / "fixtures/posts"


@pytest.fixture
def redact_file(run_cli, tmp_path):
    def run_redaction(source, *options, file_extension=None):
        output = tmp_path / f"safe{file_extension or source.suffix}"
        run_cli("tag", "-i", source, "-o", output, "--redact", "personal", *options)
        return output

    return run_redaction


@pytest.fixture
def redact_record(redact_file, write_file):
    def run_redaction(record):
        return json.loads(redact_file(write_file("a.jsonl", json.dumps(record))).read_bytes())

    return run_redaction


def test_redact_moves_remaining_spans_and_prints_counts(run_cli):
    result = run_cli("tag", TEXT, "--redact", "person")
    record = json.loads(result.stdout)
    assert record["text"] == REDACTED_TEXT
    assert [
        (REDACTED_TEXT[span["start"] : span["end"]], span["base_name"]) for span in record["spans"]
    ] == [("[PERSON]", "[PERSON]"), ("Bursa'ya", "Bursa")]
    assert "1 PERSON" in result.stderr


def test_redact_adds_up_repeated_options(run_cli):
    output = run_cli("tag", TEXT, "--redact", "PERSON", "--redact", "LOC").stdout
    assert json.loads(output)["text"].startswith("[PERSON] dün [LOC]")


@pytest.mark.parametrize("label", ["", ",", "PERSONN"])
def test_redact_rejects_empty_or_unknown_label(run_cli, label):
    with pytest.raises(InputError):
        run_cli("tag", TEXT, "--redact", label)


def test_redact_removes_name_inside_handle(run_cli):
    assert "Terim" not in run_cli("tag", "@FatihTerim hocam tebrikler", "--redact", "PERSON").stdout


@pytest.mark.parametrize(
    ("name", "encoding", "template"),
    [
        ("a.csv", "utf-8", ',metin,hesap\n0,{0},-5 derece\n\n1,"a\rb"\n2,,\n3,{0},\n'),
        ("a.csv", "utf-8-sig", "{0};;\r\n;;\r\nid; Metin ;id\r\n007;{0};0,5\r\n;;\r\n"),
        ("a.csv", "cp1254", "id|metin\r\n1|{0}\r\n"),
        ("a.tsv", "utf-16", "id\tmetin\r\n1\t{0}\r\n"),
        ("a.txt", "utf-8", "{0}\r\n\n  hava güzel\n{0}"),
    ],
)
def test_redact_changes_only_names_in_text_file(redact_file, write_file, name, encoding, template):
    output = redact_file(write_file(name, template.format(TEXT), encoding), "--encoding", encoding)
    assert output.read_bytes() == template.format(REDACTED_TEXT).encode(encoding)


def test_redact_escapes_active_formulas_in_csv_copy(redact_file, write_file):
    output = redact_file(write_file("a.csv", "metin,x\nmerhaba,=1+1\nmerhaba,-SUM(A1)\n"))
    assert output.read_text() == "metin,x\nmerhaba,'=1+1\nmerhaba,'-SUM(A1)\n"


def test_redact_reads_column_names_as_form_fields(redact_file, write_file):
    output = redact_file(write_file("a.csv", "metin,Ad Soyad\nmerhaba,Umut Yaprak\n"))
    assert output.read_text() == "metin,Ad Soyad\nmerhaba,[PERSON]\n"


def test_redact_tags_each_repeated_column(redact_file, write_file):
    source = write_file("a.csv", f"soru,yanit\n{TEXT},Ahmet Yılmaz aradı\n")
    output = redact_file(source, "--column", "soru", "--column", "yanit", "--numbered")
    assert output.read_text("utf-8").splitlines()[1] == (
        "[PERSON_1] dün Bursa'ya taşındı,[PERSON_2] aradı"
    )


def test_redact_keeps_rows_and_types_of_xlsx(redact_file, tmp_path):
    def build_rows(text, name, national_id):
        return [
            ("Rapor", None, None, None),
            ("metin", "ad", "no", "tarih"),
            (text, name, national_id, datetime.datetime(2024, 3, 12, 9, 30)),
            (None,) * 4,
            ("hava güzel", True, 7, datetime.time(9, 30)),
        ]

    workbook = openpyxl.Workbook()
    for row in build_rows(TEXT, "KARAKURT", NATIONAL_ID):
        workbook.active.append(row)
    workbook.create_sheet("Notlar").append([TEXT])
    workbook.save(tmp_path / "a.xlsx")
    (sheet,) = openpyxl.load_workbook(redact_file(tmp_path / "a.xlsx"))
    assert sheet.title == workbook.active.title
    assert list(sheet.values) == build_rows(REDACTED_TEXT, "[PERSON]", "[NATIONAL_ID]")


def test_redact_keeps_schema_of_parquet_with_binary_text(redact_file, tmp_path):
    def build_table(text, name, national_id):
        columns = {"text": [text.encode(), None], "no": [national_id, 7]}
        return pa.table(columns | {"user": [{"names": [name]}, None]})

    pq.write_table(build_table(TEXT, "Selma", NATIONAL_ID), tmp_path / "a.parquet")
    output = redact_file(tmp_path / "a.parquet")
    assert pq.read_table(output).equals(build_table(REDACTED_TEXT, "[PERSON]", None))


def test_redact_rejects_binary_text_that_is_not_utf8(redact_file, tmp_path):
    pq.write_table(pa.table({"text": [TEXT.encode("cp1254")]}), tmp_path / "a.parquet")
    with pytest.raises(InputError, match="bytes that are not UTF-8"):
        redact_file(tmp_path / "a.parquet")


def test_redact_removes_name_from_all_fields(redact_record):
    record = redact_record(
        {
            "text": TEXT,
            "full_text": TEXT + ", Ahmet Yılmaz da",
            "meta": {"author": "Selma Karakurt", "raw": json.dumps({"name": "SELMA\nKARAKURT"})},
            "retweeted_status": {"text": "Mehmet Demirci geldi"},
            "input_spans": [{"text": "Selma Karakurt"}],
        }
    )
    serialized = json.dumps(record).lower()
    assert not [name for name in ("selma", "karakurt", "ahmet", "mehmet") if name in serialized]
    assert list(record) == ["text", "full_text", "meta", "retweeted_status", "spans"]


def test_redact_moves_doccano_offsets(redact_file):
    record = json.loads(redact_file(CASES / "doccano_redact.jsonl").read_bytes())
    assert [(record["text"][start:end], label) for start, end, label in record["label"]] == [
        ("[PERSON]", "PER"),
        ("Bursa'ya", "CITY"),
    ]


def test_redact_moves_only_offsets_that_index_the_text(redact_record):
    record = redact_record(
        {
            "text": TEXT,
            "tokens": [
                {"text": "Selma", "start": 0, "end": 5},
                {"text": "dün", "start": 15, "end": 18},
            ],
            "shifted": [{"text": "dün", "start": 16, "end": 19}],
            "period": {"start": 2020, "end": 2024},
            "display_text_range": [0, 35],
        }
    )
    assert record["tokens"] == [
        {"text": "[PERSON]", "start": 0, "end": 8},
        {"text": "dün", "start": 9, "end": 12},
    ]
    assert record["shifted"] == [{"text": "dün", "start": None, "end": None}]
    assert (record["period"], record["display_text_range"]) == ({"start": 2020, "end": 2024}, None)


def test_redact_updates_columns_of_entity_table(run_cli, redact_file, tmp_path):
    run_cli("tag", TEXT, "-o", tmp_path / "entities.csv")
    _, *lines = redact_file(tmp_path / "entities.csv").read_text("utf-8").splitlines()
    assert [line.split(",")[:6] for line in lines] == [
        [REDACTED_TEXT, "0", "8", "PERSON", "[PERSON]", "[PERSON]"],
        [REDACTED_TEXT, "13", "21", "LOC", "Bursa'ya", "Bursa"],
    ]


def test_redact_numbers_people_across_lines_unless_per_line(redact_file, write_file):
    source = write_file("a.txt", "Selma Karakurt aradı\nAhmet Yılmaz geldi\nkarakurt gitti\n")
    assert redact_file(source, "--numbered").read_text("utf-8") == (
        "[PERSON_1] aradı\n[PERSON_2] geldi\n[PERSON_1] gitti\n"
    )
    output = redact_file(source, "--numbered", "--per-line")
    assert output.read_text("utf-8").startswith("[PERSON_1] aradı\n[PERSON_1] geldi\n")


def test_redact_rejects_numbered_document_over_length_limit(redact_file, write_file, monkeypatch):
    monkeypatch.setattr(tag_run, "MAX_DOCUMENT_LENGTH", 50)
    source = write_file("a.txt", f"{TEXT}\n" * 3)
    assert redact_file(source).read_text("utf-8") == f"{REDACTED_TEXT}\n" * 3
    with pytest.raises(InputError, match="at most 50 characters with --numbered"):
        redact_file(source, "--numbered")


def add_part(document, name, content_type, relationship_type, blob):
    part = Part(PackURI(name), content_type, blob, document.part.package)
    document.part.relate_to(part, relationship_type)


def test_redact_removes_name_from_every_part_of_docx(redact_file, tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph("Sel")
    paragraph.add_run("ma Kara").bold = True
    paragraph.add_run("kurt dün Bursa'ya taşındı").italic = True
    document.add_table(1, 2).cell(0, 1).text = f"TC {NATIONAL_ID}"
    document.sections[0].header.paragraphs[0].text = "KARAKURT"
    document.sections[0].footer.paragraphs[0].text = "selma@example.com"
    document.add_comment(paragraph.runs[0], "Selma aradı", author="Deniz Uçar", initials="DU")
    document.core_properties.title = "Selma Karakurt dilekçesi"
    document.core_properties.author = document.core_properties.last_modified_by = "Deniz Uçar"
    document.part.relate_to("mailto:selma@example.com", RELATIONSHIP_TYPE.HYPERLINK, True)
    hidden_markup = """<w:del w:id="9" w:author="Deniz Uçar"><w:r><w:delText>Karakurt</w:delText>
        </w:r></w:del><w:bookmarkStart w:id="1" w:name="Selma_Karakurt"/>
        <w:r><w:instrText>HYPERLINK "mailto:selma@example.com"</w:instrText></w:r>"""
    document.element.body.insert(1, parse_xml(f"<w:p {nsdecls('w')}>{hidden_markup}</w:p>"))
    add_part(
        document,
        "/word/footnotes.xml",
        "application/vnd.openxmlformats-officedocument.wordprocessingml.footnotes+xml",
        RELATIONSHIP_TYPE.FOOTNOTES,
        f"<w:footnotes {nsdecls('w')}><w:footnote><w:p><w:r><w:t>{TEXT}</w:t></w:r></w:p>"
        "</w:footnote></w:footnotes>".encode(),
    )
    add_part(
        document, "/customXml/a.xml", "application/xml", RELATIONSHIP_TYPE.CUSTOM_XML, b"<selma/>"
    )
    document.save(tmp_path / "a.docx")

    output = redact_file(tmp_path / "a.docx")
    with zipfile.ZipFile(output) as archive:
        contents = b"".join(map(archive.read, archive.namelist())).decode().lower()
    assert not [word for word in ("selma", "kurt", "deniz", str(NATIONAL_ID)) if word in contents]
    copy = docx.Document(output)
    assert [(run.text, run.italic) for run in copy.paragraphs[0].runs if run.text] == [
        ("[PERSON]", None),
        (" dün Bursa'ya taşındı", True),
    ]
    assert copy.tables[0].cell(0, 1).text == "TC [NATIONAL_ID]"
    text_copy = redact_file(tmp_path / "a.docx", file_extension=".txt")
    assert text_copy.read_text("utf-8").startswith(REDACTED_TEXT + "\n")


def test_redact_rejects_docx_with_image_unless_keep_images(redact_file, root, tmp_path):
    document = docx.Document()
    document.add_picture(str(root / "docs/tagged.png"))
    document.save(tmp_path / "a.docx")
    with pytest.raises(InputError, match="--keep-images"):
        redact_file(tmp_path / "a.docx")
    assert len(docx.Document(redact_file(tmp_path / "a.docx", "--keep-images")).inline_shapes) == 1


def test_redact_rejects_docx_with_embedded_file(redact_file, tmp_path):
    document = docx.Document()
    add_part(document, "/word/a.bin", "application/x", RELATIONSHIP_TYPE.OLE_OBJECT, b"Selma")
    document.save(tmp_path / "a.docx")
    with pytest.raises(InputError, match=r"a.bin .* cannot be redacted"):
        redact_file(tmp_path / "a.docx", "--keep-images")


def test_redact_removes_name_that_a_line_break_divides(redact_file, write_file):
    output = redact_file(
        write_file("a.txt", "Dosyayı dün Ayşe\r\nKara teslim aldı.\r\n"), "--numbered"
    )
    assert output.read_bytes().decode() == "Dosyayı dün [PERSON_1]\r\n[PERSON_1] teslim aldı.\r\n"
