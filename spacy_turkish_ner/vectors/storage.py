"""Loads this package's own vectors, whatever their kind."""

from pathlib import Path

from cachetools import LRUCache, cached

from ..archive import ARRAYS_FILE, META_FILE, Archive, report_damage
from ..errors import InputError, import_attribute
from .base import WordVectors

# Imported on demand, because morph2vec needs torch.
_KINDS = {
    "table": f"{__package__}.table:TableVectors",
    "pieces": f"{__package__}.pieces:PieceVectors",
    "floret": f"{__package__}.floret:FloretVectors",
    "morph2vec": f"{__package__}.morph2vec:MorphVectors",
}


def vectors_from_archive(archive: Archive) -> WordVectors:
    """Load vectors of the kind that an archive names.

    archive (Archive): The result of `WordVectors.to_archive`.
    RETURNS (WordVectors): The vectors.
    """
    if (kind := archive.meta.get("kind")) not in _KINDS:
        raise InputError(
            f"Expected `kind` in {META_FILE} to be one of {sorted(_KINDS)}, got {kind!r}."
        )
    return import_attribute(_KINDS[kind], "train").from_archive(archive)


def _get_cache_key(directory: Path | str) -> tuple[object, ...]:
    files = (Path(directory, name) for name in (META_FILE, ARRAYS_FILE))
    return Path(directory).resolve(), *(file.stat().st_mtime_ns for file in files if file.exists())


@cached(LRUCache(maxsize=4), key=_get_cache_key)
def load_vectors(directory: Path | str) -> WordVectors:
    """Load saved vectors. Models that are trained in one process share the result.

    directory (Path | str): A directory that the command `vectors` wrote.
    RETURNS (WordVectors): The vectors, which the caller must not modify.
    """
    if not Archive.exists_in(directory):
        raise InputError(
            f"{directory} holds no vectors of this package. Make them with `spacy-turkish-ner "
            "vectors train`, or convert yours with `spacy-turkish-ner vectors load`."
        )
    with report_damage(directory):
        return vectors_from_archive(Archive.from_disk(directory))
