import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_turkish_ner.text.identifiers.finder import find_identifiers


def find_texts(text):
    return [(text[start:end], label) for start, end, label in find_identifiers(text)]


@pytest.mark.parametrize(
    ("label", "marked_text"),
    [
        ("NATIONAL_ID", "numaram {10000000146}"),
        ("NATIONAL_ID", "numaram {100 000 001 46'dır}."),
        ("NATIONAL_ID", "TC kimlik numaram {12345678901}"),
        ("NATIONAL_ID", "tc{1234567890} yanlış girilmiş"),
        ("NATIONAL_ID", "{12345678901} T.C. kimlik numaralı"),
        ("TAX_ID", "vergi no: {4540536920}"),
        ("TAX_ID", "VKN {454 053 6920}"),
        ("IBAN", "{TR33 0006 1005 1978 6457 8413 26} 500 TL"),
        ("IBAN", "iban {tr330006100519786457841399a} yolla"),
        ("IBAN", "{33 0006 1005 1978 6457 8413 26}"),
        ("IBAN", "{GB82 WEST 1234 5698 7654 32} ile 5 kez"),
        ("CARD", "{4111 1111 1111 1111} 08/28"),
        ("CARD", "{4111-1111-1111-1111'den} çekildi"),
        ("CARD", "{3782 822463 10005}"),
        ("CARD", "kartım {4111 1111 1111 1112}"),
        ("CARD", "{4543 **** **** 3770}"),
        ("PHONE", "{0532 000 11 22}"),
        ("PHONE", "kat 5 {0532 000 11 22} 3 kez"),
        ("PHONE", "({0532\u00a0000\u00a011\u00a022})"),
        ("PHONE", "{+90 (532) 000-11-22'yi} ara"),
        ("PHONE", "{(0212) 555 11 22}"),
        ("PHONE", "{0532.000.11.22}"),
        ("PHONE", "{0532\u2011000\u20111122}"),
        ("PHONE", "{5320001122}"),
        ("PHONE", "tc yok, tel {05320001122}"),
        ("PHONE", "tel: {555 11 22}"),
        ("PHONE", "{+44 20 7946 0958} 2 kez"),
        ("EMAIL", "yaz:{Şule.Öz+1@example.com.tr'ye}."),
        ("EMAIL", "{sule [at] example nokta com}"),
        ("URL", "bak {https://example.com/a?b=1}."),
        ("URL", "{instagram.com/ayse.k}, sonra"),
        ("HANDLE", "{@ayse.k_'ya} yaz."),
        ("PLATE", "{34 ABC 123}"),
        ("PLATE", "{06bjk1903}"),
        ("PLATE", "{35 ve 123} plakalı"),
        ("PLATE", "dün {34 AY 123} geçti"),
        ("IP", "kayıt var {192.0.2.1}"),
        ("IP", "{192.0.2.1}:8080"),
        ("IP", "adres {2001:db8::7:1a}"),
        ("ADDRESS", "{No:15 D:4}"),
        ("ADDRESS", "kargoyu {Çamlık Mah. 1204. Sok. Erguvan Apt. No:7 Daire 3} Seyhan/Adana"),
        ("ADDRESS", "evim {mustafa kemal mah 2139 sok 15/8} aksam gel"),
        ("ADDRESS", "Adres: {19 MAYIS MH GÜL CD B BLOK KAT 2}"),
        ("ADDRESS", "yarın {Lale Sokak No:5'e} gel"),
    ],
)
def test_find_identifiers_covers_identifier_as_typed(label, marked_text):
    expected = marked_text[marked_text.index("{") + 1 : marked_text.index("}")]
    text = marked_text.replace("{", "").replace("}", "")
    assert find_texts(text) == [(expected, label)]


@pytest.mark.parametrize(
    "text",
    [
        "[12.03.2025 14:02]",
        "05.03.2025 143 kişi",
        "2025-03-12T14:02:11Z",
        "5.320.001.122 TL",
        "sipariş no: 5320001122",
        "5320001122 numaralı sipariş",
        "12345678901",
        "1741788131",
        "id_str: 1899831234567890123",
        "2019 2020 2021 2022",
        "TC kimlik numaramı 12.03.2025 günü istediler",
        "Başvuru Numarası: 2023/15469",
        "15 GB 1000 dk, 10 ile 20 arası, 21 May 2004",
        "sürüm 1.2.3.4",
        "geldi.ama rapor.txt yok",
        "Bağdat Caddesi 5 gündür kapalı",
        "mahalle ve sokak adını yazın",
        "Yargıtay 9. Daire No: 12",
    ],
)
def test_find_identifiers_ignores_other_numbers_and_words(text):
    assert find_texts(text) == []


FRAGMENTS = ["0532", "1", "tr33", " ", ".", "-", "@", "İ", "mah", "sok", "no:", "tc", "a.com", "\n"]


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=40).map("".join))
def test_find_identifiers_returns_disjoint_ranges_in_order(text):
    offsets = [offset for start, end, _ in find_identifiers(text) for offset in (start, end)]
    assert [0, *offsets, len(text)] == sorted([0, *offsets, len(text)])
