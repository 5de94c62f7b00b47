"""The component behind `name_ruler`."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from ..archive import Archive
from ..errors import InputError
from ..text.base_names import PERSON_LABELS
from ..text.casing import fold_text
from ..text.name_matching import MAX_NAME_LENGTH, NameMatcher, make_name_key
from .storage import ArchiveMixin


class NameEntry(NamedTuple):
    """One name of a user's list.

    name (str): The name to report, as `Span.id_`.
    label (str): The entity label.
    aliases (Sequence[str]): Other names of the same entity. Spellings and inflections need no
        alias.
    """

    name: str
    label: str
    aliases: Sequence[str] = ()


class NameRuler(ArchiveMixin):
    """Matches a list of names in any letter case, spacing and inflection, and sets `Doc.ents`.

    A match replaces the entities that it overlaps, unless it is a part of a person's name.
    """

    def __init__(self) -> None:
        self.entries: list[NameEntry] = []
        self.matcher: NameMatcher[NameEntry] = NameMatcher()

    @property
    def labels(self) -> tuple[str, ...]:
        """The labels of the names, in alphabetical order."""
        return tuple(sorted({entry.label for entry in self.entries}))

    def add_names(self, entries: Iterable[Sequence]) -> None:
        """Add names to the list.

        entries (Iterable[Sequence]): Tuples `(name, label)` or `(name, label, aliases)`.
        RAISES (InputError): If an entry is incomplete, or shares a spelling with another name.
        """
        for fields in entries:
            entry = _make_entry(fields)
            for spelling in (entry.name, *entry.aliases):
                if not 0 < len(make_name_key(spelling)) <= MAX_NAME_LENGTH:
                    raise InputError(
                        f"Expected a name or alias to have 1 to {MAX_NAME_LENGTH} letters or "
                        f"digits, got {spelling!r}."
                    )
                owner = self.matcher.add_name(spelling, entry)
                if (owner.name, owner.label) != (entry.name, entry.label):
                    raise InputError(
                        f"Expected {spelling!r} to belong to one name, got {owner.name!r} "
                        f"({owner.label}) and {entry.name!r} ({entry.label})."
                    )
            self.entries.append(entry)

    def __call__(self, doc: Doc) -> Doc:
        """Find the names in a document.

        doc (Doc): The document.
        RETURNS (Doc): The same document.
        """
        matches = filter_spans(self._find_spans(doc))
        if not matches:
            return doc
        entity_at = {token.i: entity for entity in doc.ents for token in entity}
        matches = [span for span in matches if not _is_part_of_person(span, entity_at)]
        replaced = {
            entity_at[token.i] for span in matches for token in span if token.i in entity_at
        }
        doc.set_ents([], outside=list(replaced), default="unmodified")
        doc.set_ents(matches, default="unmodified")
        return doc

    def _find_spans(self, doc: Doc) -> Iterator[Span]:
        # A space after each token makes the words of a split hashtag match on their own.
        words = [token.text for token in doc]
        starts = list(accumulate((len(word) + 1 for word in words), initial=0))
        for start, end, entry in self.matcher.find_matches(fold_text(" ".join(words))):
            first, stop = bisect_right(starts, start) - 1, bisect_right(starts, end - 1)
            is_whole_token = end - start == len(words[first])
            if is_whole_token or not (doc[first].like_url or doc[first].like_email):
                yield Span(doc, first, stop, entry.label, span_id=entry.name)

    def to_archive(self) -> Archive:
        """Describe the component for saving.

        RETURNS (Archive): The list of names.
        """
        return Archive({"names": [list(entry) for entry in self.entries]})

    def load_archive(self, archive: Archive) -> None:
        """Replace the list of names.

        archive (Archive): The result of `to_archive`.
        """
        self.entries, self.matcher = [], NameMatcher()
        self.add_names(archive.meta["names"])


def _make_entry(fields: Sequence) -> NameEntry:
    if isinstance(fields, tuple | list) and len(fields) in (2, 3):
        name, label, aliases = NameEntry(*fields)
        if label and not isinstance(aliases, str):
            return NameEntry(name, label, list(aliases))
    raise InputError(
        f"Expected an entry to be (name, label) or (name, label, [alias, ...]), got {fields!r}."
    )


def _is_part_of_person(span: Span, entity_at: dict[int, Span]) -> bool:
    entity = entity_at.get(span.start)
    return (
        entity is not None
        and entity.label_ in PERSON_LABELS
        and entity.end >= span.end
        and len(entity) > len(span)
    )


def add_name_ruler(nlp: Language, entries: Iterable[Sequence]) -> None:
    """Append a `name_ruler` to a pipeline, or add to the one that it has.

    nlp (Language): The pipeline.
    entries (Iterable[Sequence]): As for `NameRuler.add_names`.
    """
    ruler = nlp.get_pipe("name_ruler") if nlp.has_pipe("name_ruler") else nlp.add_pipe("name_ruler")
    assert isinstance(ruler, NameRuler)
    ruler.add_names(entries)
