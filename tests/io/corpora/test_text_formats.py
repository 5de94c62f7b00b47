import re

import pytest

from spacy_turkish_ner.errors import InputError

TEXT = "😀😀 Ali Can Van'a gitti"
IOB2 = "O B-PER I-PER B-LOC O"
EXPECTED = "😀😀 Ali/B-PER Can/I-PER Van'a/B-LOC gitti"


def make_table(tags=IOB2, template="{word} {tag}", sentence_id=1):
    pairs = enumerate(zip(TEXT.split(), tags.split(), strict=True), start=1)
    return "".join(
        template.format(word=word, tag=tag, index=index, id=sentence_id) + "\n"
        for index, (word, tag) in pairs
    )


def make_two_sentences(template):
    return make_table(template=template) + make_table(template=template, sentence_id=2)


ONE_SENTENCE_FILES = {
    "io": make_table("O PER PER LOC O"),
    "iob1": "-DOCSTART- -X- O O\n\n" + make_table("O I-PER I-PER I-LOC O", "{word} NN I-NP {tag}"),
    "iobes": make_table("O B-PER E-PER S-LOC O"),
    "biluo": make_table("O B-PER L-PER U-LOC O"),
    "suffixed": make_table("O PER-B PER-I LOC-B O"),
    "turkish-capital-i": make_table("O B-PER İ-PER B-LOC O"),
    "blank-for-outside": make_table("_ B-PER I-PER B-LOC _", "{word}\t{tag}").replace("_", ""),
    "comments": "# id 1\tdomain=train\n#text = x O\n" + make_table(template="{word}\t{tag}"),
    "windows": "\ufeff" + make_table().replace("\n", "\r\n") + "\r\n\r\n",
    "csv-writer-on-windows": make_table(template="{word},{tag}").replace("\n", "\r\r\n"),
    "title": "Etiketli veri 2024\n\n" + make_table(),
    "spreadsheet": "Liste;;\nKelime;Etiket;\n" + make_table(template="{word};{tag};") + ";;\n",
    "quoted": re.sub(r"\S+", r'"\g<0>"', make_table(template="{word}\t{tag}")),
    "unknown-header": "Metin;Sınıf\n" + make_table(template="{word};{tag}"),
    "separator-line": "sep=;\nTAG;WORD\n" + make_table(template="{tag};{word}"),
    "pandas": ",word,tag\n" + make_table(template="{index},{word},{tag}"),
    "tag-first": make_table(template="{tag}\t{word}"),
    "tag-in-the-middle": make_table(template="{word}\t{tag}\tNOUN"),
    "empty-second-level": make_table(template="{index}\t{word}\t{tag}\tO"),
    "label-studio": "-DOCSTART- -X- O\n" + make_table(template="{word} -X- _ {tag}"),
    "closing-markup": make_table().replace("Van'a", "Van<e_enamex>'a"),
    "opening-markup": make_table().replace("Van'a", '<b_enamex TYPE="LOC">Van\'a'),
    "muc": '😀😀 <b_enamex TYPE="PER">Ali Can<e_enamex> <ENAMEX TYPE="LOC">Van</ENAMEX> \'a gitti',
    "brackets": "😀😀  [PER Ali Can ] [LOC Van ] 'a gitti",
    "msm": f'1\tPER/Ali Can;LOC/Van\'a;\t"{TEXT}"',
}
TWO_SENTENCE_FILES = {
    "token-counter": make_two_sentences("{index}\t{word}\t{tag}"),
    "sentence-number": make_two_sentences("{id},{word},{tag}"),
    "document-id": make_two_sentences("doc_{id} {index} {word} {tag}"),
    "named-last-column": "Token;Tag;Cümle No\n" + make_two_sentences("{word};{tag};{id}"),
    "empty-rows": "sentence_id,words,labels\n" + make_two_sentences("{id},{word},{tag}\n,,"),
    "sparse-last-column": "Word,Tag,Sentence #\n"
    + "".join(make_table(template="{word},{tag}").replace("\n", f",S{i}\n", 1) for i in "12"),
    "space-after-comma": make_two_sentences("{id}, {word}, {tag}"),
    "damaged-counter": make_two_sentences("{index}\t{word}\t{tag}").replace("2", "#REF!", 1),
    "repeated-header": 2 * ("\ufeffword tag\n" + make_table()),
}


@pytest.mark.parametrize("name", ONE_SENTENCE_FILES)
def test_read_records_gives_same_doc_for_each_layout(name, read_corpus, format_docs):
    assert format_docs(read_corpus(ONE_SENTENCE_FILES[name])[0]) == [EXPECTED]


@pytest.mark.parametrize("name", TWO_SENTENCE_FILES)
def test_read_conll_splits_sentences_without_blank_lines(name, read_corpus, format_docs):
    assert format_docs(read_corpus(TWO_SENTENCE_FILES[name])[0]) == [EXPECTED, EXPECTED]


def make_conllu(*rows):
    return "".join(f"{id}\t{form}\t_\t_\t_\t_\t_\t_\t_\t{misc}\n" for id, form, misc in rows)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Van I-LOC\nMuş B-LOC\n#HANDLE# O\n# O\n", "Van/B-LOC Muş/B-LOC @user #"),
        ("Van B-Yer Adı\nGölü I-Yer Adı\nçok O\niyi O", "Van/B-Yer Adı Gölü/I-Yer Adı çok iyi"),
        ("Van\tB-Yer Adı\nGölü\tI-Yer Adı\n", "Van/B-Yer Adı Gölü/I-Yer Adı"),
        ("New York B-LOC\nçok O\niyi O", "New/B-LOC York/I-LOC çok iyi"),
        ("Ali kişi\nçok O\niyi O", "Ali/B-kişi çok iyi"),
        ("Ali KİŞİ\nCan KİŞİ\na@b.c E-POSTA\n. O", "Ali/B-KİŞİ Can/I-KİŞİ a@b.c/B-E-POSTA ."),
        ("O O\n5 O\nVan B-LOC", "O 5 Van/B-LOC"),
        ('Ali,B-PER\n,,O\n",O\n",",O\n"""",O\n', 'Ali/B-PER , " , "'),
        ('Ali\tB-PER\n"a"\tO\n""""\tO\n"\tO\n', 'Ali/B-PER "a" " "'),
        ("Ali\tB-PER\nve\tO\nCan\t\nEce\t_\nNur\t??\n", "Ali/B-PER ve Can/? Ece/? Nur/?"),
        (
            make_conllu((1, "Van", "SpaceAfter=No|NE=B-LOC"), (2, ".", "_")),
            "Van/B-LOC .",
        ),
        (
            make_conllu(
                ("1-2", "Van'daki", "_"),
                (1, "Van'da", "name=U-LOC"),
                (2, "ki", "name=O"),
                ("2.1", "x", "_"),
                (3, "ev", "_"),
                (4, ".", "name=O"),
            ),
            "Van'daki/B-LOC ev/? .",
        ),
        ("[KİŞİ Ali ] O", "Ali/B-KİŞİ O"),
    ],
)
def test_read_records_decodes_irregular_rows(content, expected, read_corpus, format_docs):
    assert format_docs(read_corpus(content)[0]) == [expected]


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("Van B-ORG B-LOC\nspor I-ORG O", {"label_column": "3"}, "Van/B-LOC spor"),
        ("Van B-ORG B-LOC\nspor I-ORG O", {"is_prediction": True}, "Van/B-LOC spor"),
        ("kök,yüzey,tür\nvan,Van,B-LOC", {"text_column": "YÜZEY"}, "Van/B-LOC"),
        ("Van 1\netiket 0\n. 0", {"tag_names": "O,B-LOC"}, "Van/B-LOC etiket ."),
        (make_conllu((1, "Van", "Varlik=B-LOC")), {"label_column": "Varlik"}, "Van/B-LOC"),
    ],
)
def test_read_records_follows_column_options(content, options, expected, read_corpus, format_docs):
    assert format_docs(read_corpus(content, **options)[0]) == [expected]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("1\tPER/Veli;\tAli geldi", "'Veli', which is not in the text"),
        ("[PER Ali ] ve [LOC Van", "LOC that is never closed"),
        ("Ali B-PER\nCan B-PER\nEce b-per", "read the label 'per' as 'PER'"),
        ("Ali B-PER\nERROR\ngeldi O", "line 2: left out 'ERROR'"),
        ("Ali B-PER\ngeldi 0\n. O", "line 2: left 'geldi' unannotated: '0' is no tag"),
        ("Ali B-PER\n. O\n\nCan _\n", "line 4: left out a text that nobody annotated"),
    ],
)
def test_read_records_logs_what_it_leaves_out(content, message, read_corpus):
    assert message in read_corpus(content)[1]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no texts"),
        ("düz bir metin\nbir satır daha", "no known format"),
        ("[SON DAKİKA deprem]\n" + "o da geldi mi\nbir şey yok\n" * 10, "no known format"),
        ("text,label\nçok güzel bir gün,olumlu\nhiç sevmedim,olumsuz", "no known format"),
        ("Ali PROPN\ngeldi VERB", "no known format"),
        ("Van B-ORG B-LOC\nspor I-ORG O", "columns 2 and 3. Choose with --label-column"),
        ("Van 1\ngüzel 0", "--tag-names"),
        (make_conllu((1, "Van", "_")), "MISC .* --label-column"),
        ('[PER a ]\n[PER b ]\n<ENAMEX TYPE="LOC">c</ENAMEX>', "--format muc or --format brackets"),
    ],
)
def test_read_records_names_cause_for_unreadable_file(content, message, read_corpus):
    with pytest.raises(InputError, match=message):
        read_corpus(content)
