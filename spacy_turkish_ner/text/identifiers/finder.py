"""Finds the identifiers of a text."""

import re
from collections.abc import Iterable

from ...entity import Entity
from ..casing import fold_text
from .addresses import find_addresses
from .network import DOMAIN_ENDING, DOMAIN_RULE, EMAIL_RULE, HANDLE_RULE, IP_RULE, URL_RULE
from .numbers import NUMBER_RULES
from .plates import PLATE_RULE

IDENTIFIER_LABELS = (
    "NATIONAL_ID",
    "TAX_ID",
    "IBAN",
    "CARD",
    "PHONE",
    "EMAIL",
    "URL",
    "HANDLE",
    "PLATE",
    "IP",
    "ADDRESS",
)

# Rules run only on a text that matches their trigger, which is much cheaper to search for.
_DIGIT_TRIGGER = re.compile(r"\d")
_DIGIT_RULES = (
    (re.compile(r"\.\d{1,3}\.\d{1,3}\.\d|:(?::|[\da-f]{1,4}:[\da-f]{1,4}:)"), (IP_RULE,)),
    (re.compile(r"\d(?:[\W_]{0,5}[\dx*]){6}"), NUMBER_RULES),
    (re.compile(r"\d\d[ .-]?[a-z]{1,3}[ .-]?\d\d"), (PLATE_RULE,)),
)
_OTHER_RULES = (
    (re.compile(r"@(?:(?<=\w@)| |gmail|hotmail|outlook|yahoo)"), (EMAIL_RULE,)),
    (re.compile(r"t(?:[\])]| (?:gmail|hotmail|outlook|yahoo))"), (EMAIL_RULE,)),
    (re.compile(r"/|www\."), (URL_RULE,)),
    (re.compile(rf"\.(?<!//t\.)(?:{DOMAIN_ENDING})"), (DOMAIN_RULE,)),
    (re.compile("@"), (HANDLE_RULE,)),
)
_SUFFIX = re.compile(r"'?[a-z]{1,12}(?!\w)")


def find_identifiers(text: str, folded_text: str | None = None) -> list[Entity]:
    """Find IDs, account and phone numbers, network addresses, plates and street addresses.

    text (str): The text. The time is linear in its length.
    folded_text (str | None): `fold_text(text)`, if the caller has it already.
    RETURNS (list[Entity]): Disjoint character ranges in order, with labels from
        IDENTIFIER_LABELS. As with names, a range includes its suffix.
    """
    if folded_text is None:
        folded_text = fold_text(text)
    matches = list(find_addresses(text, folded_text))
    has_digit = _DIGIT_TRIGGER.search(folded_text)
    for trigger, rules in _OTHER_RULES + _DIGIT_RULES if has_digit else _OTHER_RULES:
        if trigger.search(folded_text):
            for rule in rules:
                matches += rule.find_matches(text, folded_text)
    return _merge_overlaps([_include_suffix(folded_text, match) for match in matches])


def _include_suffix(folded_text: str, entity: Entity) -> Entity:
    suffix = _SUFFIX.match(folded_text, entity.end)
    return Entity(entity.start, suffix.end(), entity.label) if suffix else entity


def _merge_overlaps(entities: Iterable[Entity]) -> list[Entity]:
    """Unite overlapping ranges under the label of the first, or else the longest, of them."""
    merged: list[Entity] = []
    for entity in sorted(entities, key=lambda entity: (entity.start, -entity.end)):
        if not merged or merged[-1].end <= entity.start:
            merged.append(entity)
        elif merged[-1].end < entity.end:
            merged[-1] = merged[-1]._replace(end=entity.end)
    return merged
