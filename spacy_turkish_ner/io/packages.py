"""Opens the ZIP packages of Office documents."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from ..errors import InputError

MAX_UNPACKED_SIZE = 1 << 30


def open_package(path: Path, description: str) -> BytesIO:
    """Read an xlsx or docx file into memory, so that pipes work, and check its unpacked size.

    path (Path): The file.
    description (str): The expected format in error messages, such as `xlsx workbook`.
    RETURNS (BytesIO): The packed contents.
    """
    file = BytesIO(path.read_bytes())
    try:
        with ZipFile(file) as archive:
            unpacked_size = sum(entry.file_size for entry in archive.infolist())
    except (BadZipFile, NotImplementedError, ValueError) as error:
        raise InputError(
            f"{path}: expected an intact {description}, got a file that is truncated, "
            f"protected by a password or in another format ({error})."
        ) from error
    if unpacked_size > MAX_UNPACKED_SIZE:
        raise InputError(
            f"{path}: expected at most {MAX_UNPACKED_SIZE:,} bytes unpacked, got {unpacked_size:,}."
        )
    file.seek(0)
    return file


@contextmanager
def convert_package_errors(path: Path, description: str) -> Iterator[None]:
    """Report a parser's failure as InputError. For damaged XML, the libraries raise any type.

    path (Path): The file that is parsed.
    description (str): As for `open_package`.
    """
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"{path}: expected an intact {description}, got {error!r}.") from error
