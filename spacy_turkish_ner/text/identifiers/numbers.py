"""National IDs, tax IDs, IBANs, cards and phone numbers."""

import re

from stdnum import iban, luhn
from stdnum.tr import tckimlik, vkn

from .rules import UNIT_AFTER, Candidate, Rule, compile_cue

_SEPARATOR = r"(?:\s{0,2}[\u2010-\u2014-]\s{0,2}|\s{1,2}|\.)"
_NEXT_DIGIT = rf"(?:{_SEPARATOR}?\d)"
_PHONE_SEPARATOR = r"[\s()./\u2010-\u2014-]{0,3}"
_OPENING = r"(?:\((?=[+\d ]{1,8}\)))?"  # of an area code in parentheses
# A number is not the tail of a longer one, a decimal fraction or a part of a hash.
_START = r"(?=[\d+(])(?<!\d)(?<!\d\.)(?<!\d[a-f])"
_END = r"(?![a-f]{0,6}\d)"

_DATE = re.compile(r"(?<![\d.-])(?:\d\d?[./-]\d\d?[./-]\d{4}|\d{4}-\d\d-\d\d)(?!\d|[.-]\d)")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:\.\d{3})+")
_NATIONAL_ID_CUE = compile_cue(r"t\.? ?c\.?(?:kn|k?no|si\w*|m|n|niz\w*)?(?![a-z])|kimli[kg]")
_NATIONAL_ID_CUE_AFTER = re.compile(r"\W{1,3}(?:t\.?c\b|tckn|kimlik n)")
_TAX_CUE = compile_cue(r"vergi|vkn|v\.? ?(?:d|no|n)\b|tax")
_TAX_CUE_AFTER = re.compile(r"\W{1,3}(?:vergi|vkn)")
_CARD_CUE = compile_cue("kart|card|visa|master")
_CARD_CUE_AFTER = re.compile(r"\D{1,15}kart")
_IBAN_CUE = compile_cue("iban")
_PHONE_CUE = compile_cue(r"tel(?:efon|no|\b)|cep|ceb[ei]|gsm|fa(?:ks|x)|whatsapp|irtibat|phone")
_REFERENCE_WORDS = (
    "siparis|takip|fatura|kargo|gonderi|barkod|referans|dosya|islem|kayit|basvuru|police|seri"
    "|tesisat|sozlesme|bilet|talep|urun|order"
)
_REFERENCE_CUE = re.compile(
    rf"(?<![a-z])(?:{_REFERENCE_WORDS})(?:[iu]?(?:m|n[iu]z|n))*"
    r"[\W_]*(?:(?:no|numara|kod|id)[a-z]*\W*)?\Z"
)
_REFERENCE_CUE_AFTER = re.compile(rf" (?:no'?lu|numarali|kodlu) (?:{_REFERENCE_WORDS})")


def _is_date_or_amount(candidate: Candidate) -> bool:
    value = candidate.value
    return bool(
        _DATE.search(value)
        or _THOUSANDS.fullmatch(value)
        or (value[0] not in "0+" and candidate.is_followed_by(UNIT_AFTER))
    )


def _is_national_id(candidate: Candidate) -> bool:
    return not _is_date_or_amount(candidate) and tckimlik.is_valid(candidate.digits)


def _has_national_id_cue(candidate: Candidate) -> bool:
    return not _is_date_or_amount(candidate) and (
        candidate.is_preceded_by(_NATIONAL_ID_CUE)
        or candidate.is_followed_by(_NATIONAL_ID_CUE_AFTER)
    )


def _is_tax_id(candidate: Candidate) -> bool:
    # One in ten numbers has a valid check digit, so a cue is required too.
    has_cue = candidate.is_preceded_by(_TAX_CUE) or candidate.is_followed_by(_TAX_CUE_AFTER)
    if not has_cue or _is_date_or_amount(candidate):
        return False
    return candidate.value.isdigit() or vkn.is_valid(candidate.digits)


def _is_card(candidate: Candidate) -> bool:
    if candidate.is_preceded_by(_CARD_CUE) or candidate.is_followed_by(_CARD_CUE_AFTER):
        return True
    digits = candidate.digits
    has_issuer_prefix = digits.startswith(("22", "34", "37", "4", "5", "6", "9792"))
    return has_issuer_prefix and luhn.is_valid(digits)


def _is_iban(candidate: Candidate) -> bool:
    return iban.is_valid(candidate.value)


def _is_iban_without_country(candidate: Candidate) -> bool:
    return candidate.is_preceded_by(_IBAN_CUE) or iban.is_valid(f"TR{candidate.digits}")


def _is_assigned_phone_number(number: str) -> bool:
    import phonenumbers  # Slow to import, and most texts have no candidate.

    try:
        return phonenumbers.is_valid_number(phonenumbers.parse(number, "TR"))
    except phonenumbers.NumberParseException:
        return False


def _is_prefixed_phone(candidate: Candidate) -> bool:
    number = candidate.digits[-10:]
    return not _is_date_or_amount(candidate) and (
        number[0] == "5" or _is_assigned_phone_number(number)
    )


def _is_unprefixed_phone(candidate: Candidate) -> bool:
    if (
        _is_date_or_amount(candidate)
        or candidate.is_preceded_by(_REFERENCE_CUE)
        or candidate.is_followed_by(_REFERENCE_CUE_AFTER)
    ):
        return False
    has_phone_format = candidate.value[0] == "5" or not candidate.value.isdigit()
    return _has_phone_cue(candidate) or (
        has_phone_format and _is_assigned_phone_number(candidate.digits)
    )


def _has_phone_cue(candidate: Candidate) -> bool:
    return candidate.is_preceded_by(_PHONE_CUE) and not _is_date_or_amount(candidate)


def _is_international_phone(candidate: Candidate) -> bool:
    number = "+" + candidate.digits.removeprefix("00")
    return not _is_date_or_amount(candidate) and _is_assigned_phone_number(number)


def _compile_number(pattern: str) -> re.Pattern[str]:
    return re.compile(f"{_START}(?:{pattern}){_END}")


# Among matches of the same range, the earlier rule sets the label.
NUMBER_RULES = (
    # After `TR`, the check digits are not required, nor is the exact length.
    Rule("IBAN", re.compile(rf"tr:?{_NEXT_DIGIT}{{24}}(?!\d)|\btr{_NEXT_DIGIT}{{18,28}}")),
    Rule(
        "IBAN",
        re.compile(r"\b[a-z]{2}\d\d(?:[ -]?[a-z\d]){11,30}"),
        _is_iban,
        can_overrun=True,
    ),
    Rule("IBAN", _compile_number(rf"\d{_NEXT_DIGIT}{{23}}"), _is_iban_without_country),
    Rule(
        "CARD",
        _compile_number(
            rf"\d{{4}}(?:{_SEPARATOR}?\d{{4}}){{3}}|3\d{{3}}{_NEXT_DIGIT}{{11}}",
        ),
        _is_card,
    ),
    Rule("CARD", _compile_number(r"\d{4}[ -]?[\d*x]{2}[*x]{2}[ -]?[*x]{4}[ -]?\d{4}")),
    Rule("NATIONAL_ID", _compile_number(rf"[1-9]{_NEXT_DIGIT}{{10}}"), _is_national_id),
    Rule("TAX_ID", _compile_number(rf"\d{_NEXT_DIGIT}{{9}}"), _is_tax_id),
    Rule(
        "PHONE",
        _compile_number(
            rf"{_OPENING}(?:(?:\+ ?|00)?9 ?0(?:{_PHONE_SEPARATOR}0)?|0)"
            rf"{_PHONE_SEPARATOR}[2-58](?:{_PHONE_SEPARATOR}\d){{9}}"
        ),
        _is_prefixed_phone,
    ),
    Rule(
        "PHONE",
        _compile_number(rf"(?:\+|00)[1-9](?:{_PHONE_SEPARATOR}\d){{7,14}}"),
        _is_international_phone,
        can_overrun=True,
    ),
    # A mistyped ID has a wrong check digit, or a digit more or less.
    Rule(
        "NATIONAL_ID",
        _compile_number(rf"[1-9](?:\d{{8,11}}|{_NEXT_DIGIT}{{10}})"),
        _has_national_id_cue,
    ),
    Rule(
        "PHONE",
        _compile_number(
            rf"{_OPENING}[2-58]\d\d{_PHONE_SEPARATOR}\d{{3}}{_SEPARATOR}?\d\d{_SEPARATOR}?\d\d"
        ),
        _is_unprefixed_phone,
    ),
    # A local number, and a mobile number with a digit more or less.
    Rule("PHONE", _compile_number(r"[2-9]\d\d[ -]\d\d[ -]?\d\d|05\d{8,10}"), _has_phone_cue),
)
