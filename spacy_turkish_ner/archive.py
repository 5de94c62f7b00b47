"""The one storage format: arrays in safetensors, all else in JSON with a version and a checksum."""

import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy
import srsly

from .errors import InputError

FORMAT_VERSION = 1
META_FILE = "archive.json"
ARRAYS_FILE = "arrays.safetensors"
PRETRAINED_DIRECTORY = Path(__file__).parent / "pretrained"
_REPAIR_ADVICE = "Copy or install it again, or rebuild it."
_BYTES_ORIGIN = "The serialized data"


@contextmanager
def report_damage(origin: Path | str = _BYTES_ORIGIN) -> Iterator[None]:
    """Raise an `InputError` for the errors that malformed contents cause within the block.

    origin (Path | str): What is being read, for the message.
    """
    try:
        yield
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, safetensors.SafetensorError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise InputError(f"{origin} is truncated or damaged ({cause}). {_REPAIR_ADVICE}") from error


@dataclass
class Archive:
    """The contents of a saved component, lexicon or vector table.

    meta (dict[str, Any]): JSON values.
    arrays (dict[str, np.ndarray]): Arrays by name.
    """

    meta: dict[str, Any] = field(default_factory=dict)
    arrays: dict[str, np.ndarray] = field(default_factory=dict)

    def add_child(self, name: str, child: "Archive") -> None:
        """Store another archive inside this one.

        name (str): The key in `meta`, and the prefix of the child's arrays.
        child (Archive): The archive to store.
        """
        self.meta[name] = child.meta
        self.arrays.update({f"{name}/{key}": array for key, array in child.arrays.items()})

    def get_child(self, name: str) -> "Archive":
        """Get an archive that `add_child` stored.

        name (str): The child's name.
        RETURNS (Archive): The child, which shares this archive's arrays.
        """
        prefix = f"{name}/"
        arrays = {k.removeprefix(prefix): v for k, v in self.arrays.items() if k.startswith(prefix)}
        return Archive(self.meta[name], arrays)

    def to_disk(self, directory: Path | str) -> None:
        """Write the archive's two files.

        directory (Path | str): The output directory, which is created if necessary.
        """
        Path(directory).mkdir(parents=True, exist_ok=True)
        for name, content in self._serialize_files().items():
            Path(directory, name).write_bytes(content)

    def to_bytes(self) -> bytes:
        """RETURNS (bytes): The archive's two files in one MessagePack map."""
        return srsly.msgpack_dumps(self._serialize_files())

    @staticmethod
    def exists_in(directory: Path | str) -> bool:
        """Check for a saved archive.

        directory (Path | str): Any path.
        RETURNS (bool): True if it is a directory with an `archive.json`.
        """
        return Path(directory, META_FILE).is_file()

    @classmethod
    def from_disk(cls, directory: Path | str) -> "Archive":
        """Read and verify an archive.

        directory (Path | str): A directory that `to_disk` wrote.
        RETURNS (Archive): Its contents.
        """
        try:
            files = {name: Path(directory, name).read_bytes() for name in (META_FILE, ARRAYS_FILE)}
        except (FileNotFoundError, NotADirectoryError) as error:
            raise InputError(f"{error.filename} is missing. {_REPAIR_ADVICE}") from error
        with report_damage(directory):
            return cls._parse_files(files, directory)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Archive":
        """Read and verify an archive.

        data (bytes): The result of `to_bytes`.
        RETURNS (Archive): Its contents.
        """
        with report_damage():
            return cls._parse_files(srsly.msgpack_loads(data), _BYTES_ORIGIN)

    def _serialize_files(self) -> dict[str, bytes]:
        arrays = safetensors.numpy.save(
            {name: np.ascontiguousarray(array) for name, array in self.arrays.items()}
        )
        meta = {**self.meta, "format": FORMAT_VERSION, "crc32": zlib.crc32(arrays)}
        return {META_FILE: srsly.json_dumps(meta).encode(), ARRAYS_FILE: arrays}

    @classmethod
    def _parse_files(cls, files: Mapping[str, bytes], origin: Path | str) -> "Archive":
        meta = srsly.json_loads(files[META_FILE])
        if not isinstance(meta, dict):
            raise ValueError(f"expected an object in {META_FILE}, got {type(meta).__name__}")
        if (version := meta.pop("format")) != FORMAT_VERSION:
            raise InputError(
                f"{origin} has format version {version}, and this release reads version "
                f"{FORMAT_VERSION}. Upgrade spacy-turkish-ner."
            )
        checksum = zlib.crc32(files[ARRAYS_FILE])
        # The checksum is optional in format version 1.
        if (expected := meta.pop("crc32", checksum)) != checksum:
            raise ValueError(f"expected CRC-32 {expected} for {ARRAYS_FILE}, got {checksum}")
        return cls(meta, safetensors.numpy.load(files[ARRAYS_FILE]))
