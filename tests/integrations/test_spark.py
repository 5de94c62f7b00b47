import shutil
import sys

import pandas
import pytest
from pyspark.sql import SparkSession

from spacy_turkish_ner.errors import InputError
from spacy_turkish_ner.integrations.spark import _tag_series
from spacy_turkish_ner.spark import entities


@pytest.mark.skipif(not shutil.which("java"), reason="needs Java")
def test_entities_match_pipe_on_executor_processes(nlp, tweets, monkeypatch, tmp_path):
    import pyspark

    environment = {
        "PYSPARK_PYTHON": sys.executable,
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_SCALA_VERSION": "2.13",
    }
    environment |= {"SPARK_HOME": pyspark.__path__[0], "SPARK_LOCAL_HOSTNAME": "localhost"}
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    texts = [tweet["text"] for tweet in tweets] + [""]
    builder = SparkSession.builder.master("local-cluster[2,1,1024]").config(
        "spark.ui.enabled", "false"
    )
    with builder.config("spark.sql.warehouse.dir", str(tmp_path)).getOrCreate() as spark:
        frame = spark.createDataFrame(enumerate([*texts, None]), "id int, text string").repartition(
            4
        )
        rows = sorted(frame.withColumn("spans", entities("text")).collect())
    assert rows.pop().spans is None
    for row, doc in zip(rows, nlp.pipe(texts), strict=True):
        assert [tuple(span) for span in row.spans] == [
            (
                *(span.start_char, span.end_char, span.label_, span.text, span._.base_name),
                pytest.approx(span._.confidence, abs=2e-4),
            )
            for span in doc.ents
        ]


def test_tag_series_rejects_text_longer_than_max_length():
    with pytest.raises(InputError, match="at most 1,000,000 characters, got 2,000,000"):
        _tag_series("bundled", pandas.Series(["a " * 1_000_000]))
