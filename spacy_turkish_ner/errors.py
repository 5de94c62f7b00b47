"""Errors whose message tells the user what to do."""

from importlib import import_module
from pathlib import Path
from typing import Any


class InputError(ValueError):
    """A file or setting that cannot be used. Commands print it without a traceback."""

    @classmethod
    def from_line(cls, path: Path | str, line: int, cause: object) -> "InputError":
        """Describe a fault in a file.

        path (Path | str): The file.
        line (int): The one-based line number.
        cause (object): What is wrong there.
        RETURNS (InputError): The error to raise.
        """
        return cls(f"{path}, line {line}: {cause}")


def import_optional_module(module: str, extra: str) -> Any:
    """Import a module that needs an optional library, or say how to install that library.

    module (str): The module's absolute name.
    extra (str): The extra of this package that installs the library.
    RETURNS (ModuleType): The module.
    """
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise InputError(
            f"This needs {error.name}. In a clone of spacy-turkish-ner, run: "
            f'pip install ".[{extra}]"'
        ) from error


def import_attribute(path: str, extra: str) -> Any:
    """Import a class or function that needs an optional library.

    path (str): `package.module:name`.
    extra (str): The extra of this package that installs the library.
    RETURNS (Any): The attribute.
    """
    module, _, name = path.partition(":")
    return getattr(import_optional_module(module, extra), name)
