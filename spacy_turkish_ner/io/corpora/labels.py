"""Renames and filters the labels of a corpus."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence

from ...errors import InputError
from .record import ConversionLog, Record

_PRESETS = {
    # To the names that the bundled model uses.
    "social": "PER=PERSON,LOCATION=LOC,GPE=LOC,FAC=LOC,ORGANIZATION=ORG,CORP=ORG,GRP=ORG,"
    "PROD=PRODUCT,CW=WORK_OF_ART",
    # From Ritter's types to those of CoNLL-2003.
    "conll": "person=PER,geo-loc=LOC,facility=LOC,company=ORG,sportsteam=ORG,musicartist=ORG,"
    "product=MISC,movie=MISC,tvshow=MISC,other=MISC",
}


def normalize_label(label: str) -> str:
    """Get a key that ignores outer whitespace and letter case, by English or Turkish rules.

    label (str): A label or column name, such as `kişi` or `KİŞİ`.
    RETURNS (str): The key, here `KIŞI`.
    """
    return label.strip().replace("İ", "I").upper()


def parse_label_map(text: str) -> dict[str, str]:
    """Parse the value of `--labels`.

    text (str): `OLD=NEW` pairs and preset names, separated by commas.
    RETURNS (dict[str, str]): The new labels by `normalize_label` of the old ones.
    """
    renames: dict[str, str] = {}
    for item in filter(None, map(str.strip, text.split(","))):
        old_label, _, new_label = map(str.strip, item.partition("="))
        if item.lower() in _PRESETS:
            renames |= parse_label_map(_PRESETS[item.lower()])
        elif old_label and new_label:
            renames[normalize_label(old_label)] = new_label
        else:
            raise InputError(
                f"Expected each item of --labels to be OLD=NEW or one of {list(_PRESETS)}, "
                f"got {item!r}."
            )
    return renames


def count_labels(records: Iterable[Record]) -> Counter[str]:
    """Count entities.

    records (Iterable[Record]): The corpus.
    RETURNS (Counter[str]): The number of entities of each label.
    """
    return Counter(entity.label for record in records for entity in record.entities)


def rename_labels(records: Sequence[Record], renames: Mapping[str, str]) -> None:
    """Rename labels in place.

    records (Sequence[Record]): The corpus.
    renames (Mapping[str, str]): The output of `parse_label_map`.
    """
    labels = {label: renames.get(normalize_label(label), label) for label in count_labels(records)}
    if any(old_label != new_label for old_label, new_label in labels.items()):
        for record in records:
            record.entities = [e._replace(label=labels[e.label]) for e in record.entities]


def match_labels(
    requested_labels: Collection[str], labels: Collection[str], log: ConversionLog
) -> set[str]:
    """Resolve the value of `--keep` in any letter case. InputError is raised if nothing matches.

    requested_labels (Collection[str]): The labels as typed. If empty, all are requested.
    labels (Collection[str]): The labels that occur.
    log (ConversionLog): Receives a message for each requested label that does not occur.
    RETURNS (set[str]): The requested members of `labels`.
    """
    requested_keys = set(map(normalize_label, requested_labels or labels))
    matches = {label for label in labels if normalize_label(label) in requested_keys}
    if labels and not matches:
        cause = f"expected --keep to name some of {sorted(labels)}, got {list(requested_labels)}."
        raise log.make_error(None, cause)
    for key in sorted(requested_keys - set(map(normalize_label, matches))):
        log.add_message(None, f"--keep names {key}, but no entity has this label")
    return matches


def filter_labels(
    records: Sequence[Record], requested_labels: Collection[str], log: ConversionLog
) -> None:
    """Remove the entities of other labels, in place.

    records (Sequence[Record]): The corpus.
    requested_labels (Collection[str]): As for `match_labels`.
    log (ConversionLog): Receives the number of removed entities of each label.
    """
    label_counts = count_labels(records)
    labels = match_labels(requested_labels, label_counts, log)
    for record in records:
        record.entities = [entity for entity in record.entities if entity.label in labels]
    for label, count in label_counts.most_common():
        if label not in labels:
            log.add_message(None, f"left out {count} entities of the type {label}, as asked")


def unify_spellings(records: Sequence[Record], log: ConversionLog) -> None:
    """Give labels that differ only in case or outer whitespace their most frequent spelling.

    records (Sequence[Record]): The corpus, which is modified in place.
    log (ConversionLog): Receives a message for each changed spelling.
    """
    renames: dict[str, str] = {}
    for label, _ in count_labels(records).most_common():
        spelling = renames.setdefault(normalize_label(label), label.strip())
        if spelling != label:
            log.add_message(None, f"read the label {label!r} as {spelling!r}")
    rename_labels(records, renames)
