"""spaCy's serialization methods, for components that can describe themselves as an `Archive`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Self

from ..archive import Archive, report_damage

# For a saved pipeline's meta. Without it, spaCy requires the patch release that saved it.
SPACY_VERSIONS = ">=3.8.7,<4.0.0"


class ArchiveMixin:
    """Implements `to_disk`, `from_disk`, `to_bytes` and `from_bytes`. `exclude` has no effect."""

    def to_archive(self) -> Archive:
        """RETURNS (Archive): The component's state."""
        return Archive()

    def load_archive(self, archive: Archive) -> None:
        """Replace the component's state.

        archive (Archive): The result of `to_archive`.
        """

    def to_disk(self, path: Path | str, *, exclude: Iterable[str] = ()) -> None:
        self.to_archive().to_disk(path)

    def from_disk(self, path: Path | str, *, exclude: Iterable[str] = ()) -> Self:
        with report_damage(path):
            self.load_archive(Archive.from_disk(path))
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self.to_archive().to_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        with report_damage():
            self.load_archive(Archive.from_bytes(data))
        return self
