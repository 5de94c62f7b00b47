"""How often a corpus uses each word, and how often it writes the word as a name."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import pairwise

import numpy as np

from ..archive import PRETRAINED_DIRECTORY, Archive
from .keys import drop_apostrophes, fold_words

# A stored count takes one byte and is right to within 5%.
_STEPS_PER_NAT = 12
COLUMNS = (
    "total",
    "mid_sentence",  # uses where a capital would mean something
    "capitalized",  # of the mid-sentence uses
    "all_capitals",  # of the mid-sentence uses
    "with_apostrophe",
    "before_apostrophe",  # `izmir` gains one from `İzmir'e`
)


class Lexicon:
    """Counts by folded key.

    words (list[str]): The keys, the most frequent first.
    counts (np.ndarray): [words, COLUMNS].
    """

    def __init__(self, words: list[str], counts: np.ndarray) -> None:
        self.words = words
        self.counts = counts
        self.index = dict(zip(words, range(len(words)), strict=True))

    def get_column(self, name: str) -> np.ndarray:
        """Get one count of every word.

        name (str): One of `COLUMNS`.
        RETURNS (np.ndarray): The counts.
        """
        return self.counts[:, COLUMNS.index(name)]

    def to_archive(self) -> Archive:
        steps = np.rint(np.log1p(self.counts) * _STEPS_PER_NAT).clip(max=255)
        return Archive({"words": self.words}, {"log_counts": steps.astype(np.uint8)})

    @classmethod
    def from_archive(cls, archive: Archive) -> "Lexicon":
        counts = np.rint(np.expm1(np.arange(256) / _STEPS_PER_NAT)).astype(np.int32)
        return cls(archive.meta["words"], counts[archive.arrays["log_counts"]])


@cache
def load_bundled_lexicon() -> Lexicon:
    """RETURNS (Lexicon): The lexicon in the package, which is read once."""
    return Lexicon.from_archive(Archive.from_disk(PRETRAINED_DIRECTORY / "lexicon"))


class WordCounts:
    """Counts of surface forms, from which a `Lexicon` is made.

    total (Counter[str]): All occurrences.
    mid_sentence (Counter[str]): The occurrences at which a capital would mark a name.
    """

    def __init__(self, total: Counter[str], mid_sentence: Counter[str]) -> None:
        self.total = total
        self.mid_sentence = mid_sentence

    @classmethod
    def from_lines(cls, lines: Iterable[list[str]]) -> "WordCounts":
        """Count a corpus.

        lines (Iterable[list[str]]): The tokens of each text.
        RETURNS (WordCounts): The counts.
        """
        total: Counter[str] = Counter()
        mid_sentence: Counter[str] = Counter()
        for words in lines:
            total.update(words)
            # A writer who never uses capitals, or always does, says nothing about names.
            if any(map(str.islower, words)) and any(map(str.istitle, words)):
                mid_sentence.update([b for a, b in pairwise(words) if a.isalpha() or a == ","])
        return cls(total, mid_sentence)

    def to_archive(self) -> Archive:
        counts = [(total, self.mid_sentence[word]) for word, total in self.total.items()]
        return Archive({"typed": list(self.total)}, {"counts": np.array(counts, dtype=np.int64)})

    @classmethod
    def from_archive(cls, archive: Archive) -> "WordCounts":
        words, columns = archive.meta["typed"], archive.arrays["counts"].T.tolist()
        return cls(*(Counter(dict(zip(words, column, strict=True))) for column in columns))

    def list_forms(self) -> list[tuple[str, str, str, int]]:
        """RETURNS (list): Each surface form but hashtags, its folded form, key and count."""
        items = [
            pair for pair in self.total.most_common() if pair[0][1:] == "" or pair[0][0] != "#"
        ]
        surface_forms, totals = zip(*items, strict=True)
        forms = fold_words(surface_forms)
        return list(zip(surface_forms, forms, drop_apostrophes(forms), totals, strict=True))

    def find_spellings(self) -> dict[str, str]:
        """RETURNS (dict[str, str]): Each key's commonest spelling: `Erdoğan'ın` for `erdoganin`."""
        spellings: dict[str, str] = {}
        for surface_form, form, key, _ in self.list_forms():
            spellings.setdefault(key, surface_form)
            if "'" in form[1:]:
                spellings.setdefault(form.split("'")[0], surface_form[: form.index("'")])
        return spellings

    def build_lexicon(self, min_count: int) -> Lexicon:
        """Sum the counts by folded key.

        min_count (int): The fewest occurrences of a listed key, alone or before an apostrophe.
        RETURNS (Lexicon): The lexicon.
        """
        rows: defaultdict[str, list[int]] = defaultdict(lambda: [0] * len(COLUMNS))
        for surface_form, form, key, total in self.list_forms():
            row, mid_sentence = rows[key], self.mid_sentence[surface_form]
            row[0] += total
            row[1] += mid_sentence
            row[2] += mid_sentence * surface_form[0].isupper()
            row[3] += mid_sentence * (len(surface_form) > 1 and surface_form[:2].isupper())
            if stem := form.rpartition("'")[0].replace("'", ""):
                row[4] += total
                rows[stem][5] += total
        frequencies = Counter({key: row[0] + row[5] for key, row in rows.items() if key})
        words = [key for key, frequency in frequencies.most_common() if frequency >= min_count]
        counts = np.array([rows[word] for word in words], dtype=np.int32)
        return Lexicon(words, counts.reshape(-1, len(COLUMNS)))
