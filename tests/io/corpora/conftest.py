import pytest
from spacy.vocab import Vocab

from spacy_turkish_ner.io.corpora.docs import record_to_doc
from spacy_turkish_ner.io.corpora.formats import read_records
from spacy_turkish_ner.io.corpora.record import ConversionLog


@pytest.fixture
def read_corpus(write_file):
    """Read file content, and return its Docs and the log's text."""

    def read_content(content, **options):
        log = ConversionLog(write_file("corpus.txt", content))
        docs = [record_to_doc(Vocab(), record, log) for record in read_records(log, **options)]
        return docs, "\n".join(log.messages)

    return read_content


@pytest.fixture
def format_docs():
    """Write Docs as `word/TAG`, with no tag for `O` and `?` for an unannotated token."""

    def format_token(token):
        tag = f"/{token.ent_iob_}-{token.ent_type_}" if token.ent_type else ""
        return token.text + (tag if token.ent_iob else "/?")

    return lambda docs: [" ".join(map(format_token, doc)) for doc in docs]
