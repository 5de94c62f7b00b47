import csv
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from spacy_turkish_ner.errors import InputError
from spacy_turkish_ner.io.corpora.docs import load_docs
from spacy_turkish_ner.processing import batching

TEXT = "😀 Ayşe dün İzmir'den geldi"
POST_ID = 1234567890123456789
COMMAND = [sys.executable, "-m", "spacy_turkish_ner", "tag"]
CASES = Path(__file__).parent.parent / "fixtures/posts"


def parse_records(output):
    return [json.loads(line, parse_constant=pytest.fail) for line in output.splitlines()]


def read_csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def posts_path(write_file):
    rows = [
        {"id": POST_ID, "code": "007", "Metin": f"=1+1 <b> {TEXT} </b> _x0041_"},
        {"id": 2, "Metin": None, "late": [1]},
    ]
    return write_file("posts.jsonl", "".join(json.dumps(row) + "\n" for row in rows))


def test_tag_prints_documented_record_for_argument(run_cli):
    (record,) = parse_records(run_cli("tag", TEXT).stdout)
    assert all(0.5 < span.pop("confidence") <= 1 for span in record["spans"])
    assert record == {
        "text": TEXT,
        "spans": [
            {"start": 2, "end": 6, "label": "PERSON", "text": "Ayşe", "base_name": "Ayşe"},
            {"start": 11, "end": 20, "label": "LOC", "text": "İzmir'den", "base_name": "İzmir"},
        ],
    }


@pytest.mark.parametrize("process_count", [1, 2])
def test_tag_keeps_line_order_across_batches(run_cli, monkeypatch, process_count):
    monkeypatch.setattr(batching, "BATCH_LENGTH", 100)
    stdin = "".join(f"{TEXT}{'!' * index}\r\n\n" for index in range(10))
    records = parse_records(run_cli("tag", "--processes", process_count, stdin=stdin).stdout)
    assert [record["text"] for record in records] == stdin.splitlines()
    assert [len(record["spans"]) for record in records] == [2, 0] * 10


def test_tag_drops_entities_below_threshold(run_cli, tweets):
    def get_confidences(*options):
        output = run_cli("tag", *options, *(tweet["text"] for tweet in tweets)).stdout
        return [span["confidence"] for record in parse_records(output) for span in record["spans"]]

    confidences = get_confidences()
    threshold = sorted(confidences)[len(confidences) // 4] + 0.00005
    expected = [confidence for confidence in confidences if confidence > threshold]
    assert 0 < len(expected) < len(confidences)
    assert get_confidences("--threshold", threshold) == expected


def test_tag_reads_names_in_handles_only_with_mentions(run_cli):
    def get_names(*options):
        (record,) = parse_records(run_cli("tag", "@FatihTerim hocam tebrikler", *options).stdout)
        return [span["text"] for span in record["spans"]]

    assert (get_names(), get_names("--mentions")) == ([], ["FatihTerim"])


@pytest.mark.parametrize(
    ("file_name", "options", "expected_texts"),
    [
        ("json_array.json", [], ["yarın Ayşe ile Bursa'ya gidiyoruz", "Konya çok soğuk"]),
        (
            "r_write_csv.csv",
            ["--column", "yorumlar"],
            ["bursaya selamlar herkese", "", "ayşe yine haklı çıktı"],
        ),
        ("stray_quotes.tsv", [], ['"Ahmet geldi', "Ayşe gitti", 'Ali dedi ki"']),
        ("twarc2_pages.jsonl", [], ["Ayşe yarın Bursa'ya geliyor", "Konya çok soğuk"]),
        ("tweets.js", [], ["H&M Bursa'da mağaza açmış", "Konya çok soğuk"]),
        (
            "twitter_v1_truncated.jsonl",
            [],
            ["uzun bir günün sonunda nihayet yola çıktık ve Ayşe ile Bursa'ya vardık"],
        ),
        (
            "value_like_a_header.csv",
            ["--column", "aciklama"],
            ["Ahmet geldi", "Ayşe gitti", "Ali geldi"],
        ),
    ],
)
def test_tag_reads_texts_of_export(run_cli, file_name, options, expected_texts):
    records = parse_records(run_cli("tag", "-i", CASES / file_name, *options).stdout)
    assert [record["text"] for record in records] == expected_texts


@pytest.mark.parametrize(
    ("file_name", "message"),
    [
        ("value_like_a_header.csv", r"\['id', 'tur', 'aciklama'\].*--column"),
        ("r_write_csv.csv", r"'Yorumlar', 'Puan', 'Duygu'\].*--column"),
        ("lone_surrogate.jsonl", "line 1: .*half of an emoji"),
    ],
)
def test_tag_names_cause_for_ambiguous_export(run_cli, file_name, message):
    with pytest.raises(InputError, match=message):
        run_cli("tag", "-i", CASES / file_name)


def test_tag_treats_escaped_newline_in_csv_as_line_break(run_cli):
    (record,) = parse_records(run_cli("tag", "-i", CASES / "twarc_csv_escaped_newlines.csv").stdout)
    names = [record["text"][span["start"] : span["end"]] for span in record["spans"]]
    assert (record["text"], names) == (r"herkese selam\nAyşe Demir\nİzmir", ["Ayşe Demir", "İzmir"])


def test_tag_reads_table_from_standard_input(run_cli):
    output = run_cli("tag", "--column", "metin", stdin=f"id;metin\n7;{TEXT}\n").stdout
    assert [(record["id"], record["text"]) for record in parse_records(output)] == [("7", TEXT)]


def test_tag_carries_other_fields_into_json_lines(run_cli, posts_path):
    first, second = parse_records(run_cli("tag", "-i", posts_path).stdout)
    assert (first["id"], first["code"]) == (POST_ID, "007")
    assert (second["late"], second["spans"]) == ([1], [])


def test_tag_output_converts_if_input_has_another_text_column(run_cli, nlp, write_file, tmp_path):
    source = write_file("a.csv", f"text,metin\nbaşka bir şey,{TEXT}\n")
    run_cli("tag", "-i", source, "--column", "metin", "-o", tmp_path / "out.jsonl")
    run_cli("convert", tmp_path / "out.jsonl", tmp_path / "out.spacy")
    (doc,) = load_docs(nlp.vocab, tmp_path / "out.spacy")
    (record,) = parse_records((tmp_path / "out.jsonl").read_text("utf-8"))
    assert [entity.text for entity in doc.ents] == ["Ayşe", "İzmir'den"]
    assert record["input_text"] == "başka bir şey"


def test_tag_reports_entities_of_each_repeated_column(run_cli, write_file, tmp_path):
    source = write_file("a.csv", "konu,metin\nİzmir'e gittim,Ayşe geldi\n")
    arguments = ["tag", "-i", source, "--column", "metin", "--column", "konu"]
    (record,) = parse_records(run_cli(*arguments).stdout)
    assert record["column_spans"]["metin"] == record["spans"]
    assert record["column_spans"]["konu"][0]["text"] == "İzmir'e"
    run_cli(*arguments, "-o", tmp_path / "out.csv")
    assert [
        (row["entity_column"], row["entity_text"]) for row in read_csv_rows(tmp_path / "out.csv")
    ] == [("metin", "Ayşe"), ("konu", "İzmir'e")]


def test_tag_writes_null_for_non_finite_numbers(run_cli, tmp_path):
    table = pa.table({"text": ["a"], "x": [float("nan")], "y": [[float("inf"), 1.5]]})
    pq.write_table(table, tmp_path / "in.parquet")
    (record,) = parse_records(run_cli("tag", "-i", tmp_path / "in.parquet").stdout)
    assert (record["x"], record["y"]) == (None, [None, 1.5])


def test_tag_writes_csv_row_for_each_entity_without_formula(run_cli, posts_path, tmp_path):
    run_cli("tag", "-i", posts_path, "-o", tmp_path / "out.csv")
    rows = read_csv_rows(tmp_path / "out.csv")
    assert [(row["id"], row["code"], row["late"], row["entity_base_name"]) for row in rows] == [
        (str(POST_ID), "007", "", "Ayşe"),
        (str(POST_ID), "007", "", "İzmir"),
    ]
    assert rows[0]["Metin"].startswith("'=1+1")


def test_tag_writes_long_text_once_in_entity_table(run_cli, write_file, tmp_path):
    text = "Dün İzmir'den geldim. " * 200
    run_cli("tag", "-i", write_file("a.txt", text), "-o", tmp_path / "out.csv")
    first_row, *other_rows = read_csv_rows(tmp_path / "out.csv")
    assert first_row["text"] == text
    assert {row["text"] for row in other_rows} == {text[:100] + "…"}


def test_tag_writes_xlsx_with_exact_ids_and_without_formula(run_cli, posts_path, tmp_path):
    run_cli("tag", "-i", posts_path, "-o", tmp_path / "out.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active[2][:3]
    assert [cell.data_type for cell in cells] == ["s"] * 3
    record, _ = parse_records(run_cli("tag", "-i", tmp_path / "out.xlsx").stdout)
    assert (record["id"], record["code"]) == (str(POST_ID), "007")
    assert record["Metin"] == f"=1+1 <b> {TEXT} </b> _x0041_"


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_tag_raises_os_error_for_xlsx_on_full_disk(run_cli, monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    (tmp_path / "out.xlsx").symlink_to("/dev/full")
    with pytest.raises(OSError, match="No space left"):
        run_cli("tag", TEXT, "-o", tmp_path / "out.xlsx")
    assert [path.name for path in tmp_path.iterdir()] == ["out.xlsx"]


def test_tag_keeps_types_only_of_parquet_input(run_cli, posts_path, tmp_path):
    pq.write_table(pa.table({"id": [POST_ID, 2], "text": [TEXT, None]}), tmp_path / "in.parquet")
    for source, expected_id in ((tmp_path / "in.parquet", POST_ID), (posts_path, str(POST_ID))):
        run_cli("tag", "-i", source, "-o", tmp_path / "out.parquet")
        columns = pq.read_table(tmp_path / "out.parquet").to_pydict()
        assert (columns["id"], columns["entity_label"]) == ([expected_id] * 2, ["PERSON", "LOC"])


def test_tag_writes_doc_bin_with_confidences_and_metadata(run_cli, posts_path, nlp, tmp_path):
    run_cli("tag", "-i", posts_path, "-o", tmp_path / "out.spacy")
    doc, empty_doc = load_docs(nlp.vocab, tmp_path / "out.spacy")
    assert [entity._.base_name for entity in doc.ents] == ["Ayşe", "İzmir"]
    assert all(entity._.confidence > 0.5 for entity in doc.ents)
    assert (doc.user_data["meta"]["id"], empty_doc.text) == (POST_ID, "")


def test_tag_escapes_markup_in_html(run_cli, posts_path, tmp_path):
    run_cli("tag", "-i", posts_path, "-o", tmp_path / "out.html")
    page = (tmp_path / "out.html").read_text("utf-8")
    assert (page.count("<mark"), page.count("<b>"), page.count("&lt;b&gt;")) == (2, 0, 1)


NAME_TEXTS = ["İzmir'e gittim", "dün izmirden geldim", "İzmir'de Ayşe var", "Van'a gittim"]


def test_tag_summary_groups_spellings_of_requested_label(run_cli):
    output = run_cli("tag", "--summary", "--summary-label", "loc", *NAME_TEXTS).stdout
    assert output.split() == ["LOC", "3", "İzmir", "1", "Van"]


def test_tag_uses_same_groups_in_names_table_and_entity_table(run_cli, tmp_path):
    run_cli("tag", *NAME_TEXTS, "--names", tmp_path / "names.csv", "-o", tmp_path / "out.csv")
    first_name = read_csv_rows(tmp_path / "names.csv")[0]
    assert (first_name["name"], first_name["posts"]) == ("İzmir", "3")
    groups = [row["entity_group"] for row in read_csv_rows(tmp_path / "out.csv")]
    assert groups == ["İzmir", "İzmir", "İzmir", "Ayşe", "Van"]


def test_tag_finds_and_groups_aliases(run_cli, write_file, tmp_path):
    aliases = write_file("aliases.csv", "name,label,aliases\nKuzey Kargo,CARRIER,kzkargo\n")
    texts = ["kzkargodan paket geldi", "KUZEY KARGO yine gecikti"]
    run_cli("tag", *texts, "--aliases", aliases, "-o", tmp_path / "out.csv")
    assert [
        (row["entity_label"], row["entity_group"]) for row in read_csv_rows(tmp_path / "out.csv")
    ] == [("CARRIER", "Kuzey Kargo")] * 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a", "--column", "b"], "got both"),
        (["a", "--summary", "--summary-label", "PERSN"], "got 'PERSN'"),
        (["a", "--numbered"], "Expected --redact"),
        (["a", "--processes", "2", "--gpu-id", "0"], "Expected --processes 1"),
        (["a", "-o", "out.txt"], "Expected --output to end in"),
        (["a", "-o", "out.docx", "--redact", "all"], "Expected a .docx --input"),
        (["-i", "a.csv", "-o", "out.txt", "--redact", "all"], "got a table"),
        (["a", "-o", "out.csv", "--names", "out.csv"], "distinct outputs"),
        (["a\udcfe"], "text 1 to be UTF-8"),
    ],
)
def test_tag_rejects_inconsistent_options(run_cli, arguments, message, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=message):
        run_cli("tag", *arguments)
    assert not any(tmp_path.iterdir())


def test_tag_rejects_output_path_equal_to_input_path(run_cli, posts_path):
    with pytest.raises(InputError, match="would destroy the input"):
        run_cli("tag", "-i", posts_path, "-o", posts_path)


@pytest.mark.parametrize("option", ["--output", "--names"])
def test_tag_leaves_foreign_file_and_directory_intact(run_cli, write_file, tmp_path, option):
    foreign_file = write_file("a.xlsx", "notes")
    (tmp_path / "b.xlsx").mkdir()
    for path in (foreign_file, tmp_path / "b.xlsx"):
        with pytest.raises(InputError, match="Choose another output"):
            run_cli("tag", TEXT, option, path)
    assert (foreign_file.read_text(), (tmp_path / "b.xlsx").is_dir()) == ("notes", True)


def test_tag_rejects_text_longer_than_max_length(run_cli, write_file):
    with pytest.raises(InputError, match=r"line 1: .* at most 1,000,000 characters, got 1,000,002"):
        run_cli("tag", "-i", write_file("long.txt", "a " * 500_001))


@pytest.mark.parametrize("process_count", [1, 2])
def test_tag_keeps_old_output_if_a_record_is_invalid(run_cli, write_file, tmp_path, process_count):
    source = write_file("a.jsonl", '{"text": "a"}\n{"text": "b"}\n{"body": "c"}\n')
    output = write_file("out.jsonl", "{}")
    with pytest.raises(InputError, match="line 3: expected a string under 'text'"):
        run_cli("tag", "-i", source, "-o", output, "--processes", process_count)
    assert (output.read_text(), sorted(tmp_path.iterdir())) == ("{}", [source, output])


@pytest.mark.skipif(not hasattr(signal, "SIGHUP"), reason="needs POSIX signals")
@pytest.mark.parametrize("signal_name", ["SIGTERM", "SIGHUP"])
def test_tag_leaves_no_partial_output_after_signal(tmp_path, signal_name):
    signal_number = signal.Signals[signal_name]
    with subprocess.Popen(
        [*COMMAND, "-o", tmp_path / "out.jsonl"],
        stdin=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal_number, signal.SIG_DFL),  # in case of `nohup`
    ) as process:
        while process.poll() is None and not any(tmp_path.iterdir()):
            time.sleep(0.05)
        process.send_signal(signal_number)
        assert process.wait(30) == 128 + signal_number
    assert not any(tmp_path.iterdir())
