from hypothesis import given
from hypothesis import strategies as st

from spacy_turkish_ner.string_index import MISSING, StringIndex

STRINGS = st.lists(st.text("abğ😀", max_size=7), max_size=40)


@given(strings=STRINGS, queries=STRINGS)
def test_string_index_equals_dict(strings, queries):
    expected = {string: position for position, string in enumerate(strings)}
    index, queries = StringIndex(strings), queries + strings
    assert index.find_strings(queries).tolist() == [expected.get(one, MISSING) for one in queries]
    assert index.match_prefixes(queries, 2, 4) == [
        next((one[:length] for length in (99, 4, 3, 2) if one[:length] in expected), one)
        for one in queries
    ]
