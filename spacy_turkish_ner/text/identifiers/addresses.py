"""Street addresses, from the neighbourhood to the flat number.

An address is a chain of parts. A named part is a name and a type word (`Lale Sok.`), and a
numbered part is a door, floor or flat number (`No:7`, `3. kat`).
"""

import re
from collections.abc import Iterator

from ...entity import Entity
from ..casing import COMBINING_MARKS
from ..word_usage import get_capitalized_share
from .rules import UNIT

_MAX_NAME_WORDS = 4
_MAX_NAME_LENGTH = 80
_MIN_NAME_CAPITALIZED_SHARE = 0.5

_CASE_SUFFIX = r"(?:'?[ny]?(?:[dt][ae](?:n|ki|yi[mz])?|[ae]))?"
_AREA = rf"(?:mahallesi|koyu){_CASE_SUFFIX}|mahalle|mah|mh"
_STREET = (
    rf"(?:caddesi|sokagi|sokak|bulvari|cikmazi){_CASE_SUFFIX}"
    "|cadde|cad|cd|sok|sk|bulvar|bulv|blv|bul(?=\\.)"
)
_BUILDING = (
    rf"(?:apartmani|sitesi|konutlari|evleri|is (?:merkezi|hani)){_CASE_SUFFIX}"
    "|apartman|apt|ap(?=\\.)|sit(?=\\.)|blok|plaza|residence|rezidans|osb|etap"
)
_NUMBER = r"\d{1,4}(?!\d|[.,:]\d)(?:[a-z]\b)?(?: ?[/-] ?(?:\d{1,3}(?!\d)[a-z]?|[a-z])\b){0,2}"
_PART = re.compile(
    rf"(?<![a-z])(?:(?:(?P<area>{_AREA})|(?P<street>{_STREET})|(?P<building>{_BUILDING}))(?![a-z])"
    # A bare door number, unless it names the next street or floor.
    rf"(?P<door>[.,]? ?(?!0){_NUMBER}(?!\.? ?(?:sok|sk|cad|cd|kat|blok|etap|numara|nolu)))?"
    rf"|(?P<number>(?:(?:ic |dis )?kapi |bina |daire )?(?:no|numara|nu|n(?=:))|kat|k|daire|d)"
    rf" ?[.:]{{0,2}} ?{_NUMBER}"
    rf"|(?P<number_first>(?<!\d)\d{{1,3}}\.? ?(?:kat|numara){_CASE_SUFFIX}\b(?![ :]*\d)))"
)
# Every address has one of these. A search for a leading literal is much faster than `_PART`.
_TRIGGER = re.compile(
    r"m(?:ah(?:\b|alle)|h\b)|c(?:ad(?:\b|de)|d\b|ikmazi)|s(?:ok(?:\b|a[kg])|k\b(?<![a-z]sk))"
    r"|b(?:ulv|lv|lok)|ap(?:t(?!\w)|artman)|k(?:oyu\b|at[ .:]*\d)|no[ .:]*\d|daire[ .:]*\d"
)
_WORD = rf"[\w{COMBINING_MARKS}'/-]+"
_NAME_GAP = re.compile(rf"[.,;:]{{0,2}}\s*(?:(?:[a-z]{{1,4}}\.|\d+\.|{_WORD}+) ?){{0,6}}")
_NUMBER_GAP = re.compile(r"[\s.,;:/-]*(?:[a-z]\d{0,2}\s+)?")
_LAST_WORD = re.compile(rf"(?<![\w{COMBINING_MARKS}'/-])(\d+\.|{_WORD}) ?\Z")
_COUNTED_NOUN = re.compile(rf"\.? ?(?:{UNIT}|gun|hafta|ay(?:d|\b)|yil|sene|saat|kisi|metre|bin\b)")
_FIELD_NAME = re.compile(r"adres\w*|ev(?:im|imiz)?")


def find_addresses(text: str, folded_text: str) -> Iterator[Entity]:
    """Find street addresses. A street or a neighbourhood alone is not an address.

    text (str): The text as typed.
    folded_text (str): `fold_text(text)`.
    YIELDS (Entity): Character ranges with the label ADDRESS, in order.
    """
    if not _TRIGGER.search(folded_text):
        return
    for parts in _chain_parts(text, folded_text):
        if _is_address(parts):
            start = parts[0].start()
            if not _is_numbered(parts[0]):
                start = _find_name_start(text, folded_text, start)
            yield Entity(start, parts[-1].end(), "ADDRESS")


def _is_numbered(part: re.Match[str]) -> bool:
    return bool(part["number"] or part["number_first"])


def _chain_parts(text: str, folded_text: str) -> Iterator[list[re.Match[str]]]:
    parts: list[re.Match[str]] = []
    for part in _PART.finditer(folded_text):
        if text[part.start()] in "şŞ":  # `şok` folds to `sok`
            continue
        if parts and not _are_adjacent(folded_text, parts[-1], part):
            yield parts
            parts = []
        parts.append(part)
    if parts:
        yield parts


def _are_adjacent(folded_text: str, previous: re.Match[str], part: re.Match[str]) -> bool:
    gap = folded_text[previous.end() : part.start()]
    if len(gap) > _MAX_NAME_LENGTH:
        return False
    # Between an area and a door number, the type word of the street is often left out.
    can_hold_name = not _is_numbered(part) or (part["number"] and not _is_numbered(previous))
    return bool(_NUMBER_GAP.fullmatch(gap) or (can_hold_name and _NAME_GAP.fullmatch(gap)))


def _is_address(parts: list[re.Match[str]]) -> bool:
    kinds = {kind for part in parts for kind in ("area", "street", "building") if part[kind]}
    number_words = {part["number"] or "numara" for part in parts if _is_numbered(part)}
    if not kinds:
        return len(number_words) > 1 and not number_words.isdisjoint(("d", "daire"))
    if number_words:
        return True
    # `sokak sokak` and `mahalle ve sokak` have no names.
    is_named = all(part[0] not in ("mahalle", "apartman") for part in parts)
    has_door = any(part["door"] and _is_door_number(part) for part in parts)
    return is_named and (len(kinds) > 1 or has_door)


def _is_door_number(part: re.Match[str]) -> bool:
    """Tell `Lale Sokak 5` from `Lale Sokak 5 gündür karanlık`."""
    return bool(part["street"] or part["building"] == "apt") and not _COUNTED_NOUN.match(
        part.string, part.end()
    )


def _find_name_start(text: str, folded_text: str, start: int) -> int:
    """Take the word before a type word, and the words before it that look like names."""
    for word_index in range(_MAX_NAME_WORDS):
        word = _LAST_WORD.search(folded_text, max(start - _MAX_NAME_LENGTH, 0), start)
        if word is None or _FIELD_NAME.fullmatch(word[1]):
            break
        is_name = (
            text[word.start() : word.end(1)].istitle()
            or get_capitalized_share(word[1]) >= _MIN_NAME_CAPITALIZED_SHARE
        )
        is_day = word[1].isdigit() and len(word[1]) <= 2  # `19 Mayıs Mah.`
        if word_index and not (is_day or (is_name and word[1].isalpha())):
            break
        start = word.start()
    return start
