"""Numbers as people and spreadsheets spell them: 1234.5, 1.234,5, 1,234.5, 12%, €5, 5 EUR, 5 kg, (3), <0.5."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from algorithms.core.arrays import Array, Bools, Floats
from algorithms.core.run import Run

_CURRENCY_CODES = (
    "AED ARS AUD BDT BGN BHD BOB BRL BYN CAD CHF CLP CNY COP CRC CZK DKK DOP DZD EGP ETB EUR GBP GEL GHS HKD HRK "
    "HUF IDR ILS INR IQD IRR ISK JOD JPY KES KRW KWD KZT LKR MAD MXN MYR NGN NOK NPR NZD OMR PEN PHP PKR PLN QAR "
    "RMB RON RSD RUB SAR SEK SGD THB TND TRY TWD TZS UAH UGX USD UYU VND XAF XOF ZAR"
)
_CURRENCY_WORDS = "kr Kr Fr SFr Rs Rp RM R Ft TL lei Lei kn din KSh Ksh S/ лв грн руб р 円 元 원 đ"
_CURRENCIES = frozenset([*_CURRENCY_CODES.split(), *_CURRENCY_WORDS.split()])
_SAME_CURRENCY = {
    "€": "EUR", "euro": "EUR", "Euro": "EUR", "eur": "EUR", "£": "GBP", "$": "USD", "US$": "USD", "usd": "USD",
    "R$": "BRL", "₹": "INR", "zł": "PLN", "Kč": "CZK", "₽": "RUB", "₺": "TRY", "₩": "KRW",
}  # fmt: skip
_MEASURES = (  # durations are left to the clock
    "mg µg μg g kg Kg KG t lb lbs oz nm µm μm mm cm m km ft mi m² cm² km² m³ cm³ ha sqft ml mL cl dl l L cc gal "
    "°C °F km/h m/s mph mpg rpm W kW MW Wh kWh MWh hp bhp V mV mA mAh Hz kHz MHz GHz Pa hPa kPa MPa bar psi mmHg "
    "kJ kcal kB KB MB GB TB ppm ppb bpm dB g/L mg/L"
)
MEASURE_UNITS = tuple(_MEASURES.split())
_FEW = 16
_BLANKS = "[ \u00a0\u202f\u2009]"
_PLAIN_SIGNS = str.maketrans("０１２３４５６７８９．，－＋％−–\u00a0\u202f\u2009", "0123456789.,-+%--   ")
_UNIT = r"[^-+()<>≤≥=.,\d ]{1,4}\.?"
_DRESSED = re.compile(
    rf"(?P<limit>[<>]=?|[≤≥])? ?(?P<lead>[-+(]?) *(?:(?P<before>{_UNIT})(?P<gap> *)(?P<inner>[-+(]?))?"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,'’ ]*[0-9])?(?:[eE][-+]?[0-9]+)?|-)(?P<round>[.,][-–]{1,2})?"
    rf"(?P<close>[-)]?) *(?P<after>{_UNIT})?(?P<end>\)?)"
)
_FLAGS = re.compile(r"(?<=[0-9]) [bdeprsu]{1,3}$")  # Eurostat's: break, estimated, provisional and so on


def _shape(decimal: str, group: str) -> str:
    grouped = "|".join(rf"[1-9][0-9]{{0,2}}(?:{mark}[0-9]{{3}})+" for mark in (group, _BLANKS, "['’]"))
    lakhs = rf"[1-9][0-9]?(?:{group}[0-9]{{2}})+{group}[0-9]{{3}}"
    digits = rf"(?:(?:{grouped}|{lakhs}|[0-9]+)(?:{decimal}[0-9]*)?|{decimal}[0-9]+)"
    return rf"^[+-]?(?:{digits}(?:[eE][+-]?[0-9]+)?|(?i:inf|infinity))$"


_POINT, _COMMA = _shape(r"\.", ","), _shape(",", r"\.")


@dataclass(frozen=True, eq=False)
class Amounts:
    """Some texts read with each decimal mark, NaN where that does not fit, and what stood around the digits."""

    point: Floats
    comma: Floats
    units: Array  # "", "%", a currency or one of MEASURE_UNITS
    limits: Bools
    flags: Bools


class _Bare(NamedTuple):
    number: str
    unit: str = ""
    is_limit: bool = False
    is_flagged: bool = False


def matches(texts: Any, shape: str) -> Bools:
    if len(texts) <= _FEW:  # pyarrow compiles the pattern at every call, which a wide table would feel
        search = re.compile(shape, re.ASCII).search
        return np.array([text is not None and bool(search(text)) for text in texts.to_pylist()], dtype=np.bool_)
    found: Bools = pc.match_substring_regex(texts, shape).fill_null(False).to_numpy(zero_copy_only=False)
    return found


def read_amounts(texts: Any, run: Run | None = None) -> Amounts:
    """`texts` is a pyarrow array of trimmed text. Percentages are left as written."""
    size = len(texts)
    units, limits, flags = np.full(size, "", "U4"), np.zeros(size, np.bool_), np.zeros(size, np.bool_)
    possible = matches(texts, "[0-9０-９]|^[+-]?(?i:inf)|-")
    if not possible.any():
        return Amounts(np.full(size, np.nan), np.full(size, np.nan), units, limits, flags)
    dressed = possible & matches(texts, "[^0-9.,+-]|-$")
    if dressed.any():
        bare = []
        for index, text in enumerate(texts.filter(dressed).to_pylist()):
            if run and index % 5000 == 0:
                run.check()
            bare.append(_undressed(text))
        numbers, units[dressed], limits[dressed], flags[dressed] = zip(*bare, strict=True)
        texts = pc.replace_with_mask(texts, pa.array(dressed), pa.array(numbers, texts.type))
    return Amounts(_read(texts, _POINT, ".", ","), _read(texts, _COMMA, ",", "."), units, limits, flags)


def as_fractions(percentages: Floats) -> Floats:
    """As a spreadsheet holds them: 7.1% is 0.071, not 0.07099999999999999."""
    return np.array([float(f"{value / 100:.15g}") for value in percentages.tolist()], dtype=np.float64)


def _read(texts: Any, shape: str, decimal: str, group: str) -> Floats:
    fitting = pc.replace_substring(pc.if_else(matches(texts, shape), texts, None), group, "")
    if matches(fitting, f"{_BLANKS}|['’]").any():
        fitting = pc.replace_substring_regex(fitting, f"{_BLANKS}|['’]", "")
    plain = pc.replace_substring(fitting, decimal, ".")
    values: Floats = pc.cast(plain, pa.float64()).to_numpy(zero_copy_only=False)
    return values


def _undressed(text: str) -> _Bare:
    """The text itself where it is no number with a sign, a unit, a limit or flags."""
    plain, flags = _FLAGS.subn("", text if text.isascii() else text.translate(_PLAIN_SIGNS))
    found = _DRESSED.fullmatch(plain)
    if not found or (found["before"] and found["after"]):
        return _Bare(plain)
    digits, written = found["digits"], found["before"] or found["after"] or ""
    unit = _unit(written)
    signs = "".join(filter(None, found.group("lead", "inner", "close", "end")))
    if unit is None or signs not in ("", "+", "-", "()"):
        return _Bare(plain)
    is_whole = digits.isdigit()
    if written.isalpha() and found["before"] and not found["gap"] and (is_whole or len(written) == 1):
        return _Bare(plain)  # CAD101 and R10.4 are codes
    if unit in MEASURE_UNITS and (found["before"] or (len(unit) == 1 and f" {unit}" not in plain)):
        return _Bare(plain)  # 5m may be millions or minutes, and 2L a code
    if written == "R" and found["after"]:
        return _Bare(plain)  # a size, or a side
    if found["close"] == "-" and is_whole and not unit:
        return _Bare(plain)  # 65- is an open range
    if digits == "-":  # the accounting format shows zero as a dash
        return _Bare("0", unit) if unit not in ("", "%", *MEASURE_UNITS) else _Bare(plain)
    return _Bare(f"-{digits}" if signs in ("-", "()") else digits, unit, bool(found["limit"]), bool(flags))


@lru_cache(maxsize=1000)
def _unit(written: str) -> str | None:
    """One name for each unit; None if this is none that Kauri knows."""
    word = unicodedata.normalize("NFC", written.removesuffix("."))
    if word in _SAME_CURRENCY:
        return _SAME_CURRENCY[word]
    if word in ("", "%") or word in _CURRENCIES or word in MEASURE_UNITS:
        return word
    is_sign = unicodedata.category(word[-1]) == "Sc" and re.fullmatch("[A-Z]{0,3}", word[:-1])
    return word if is_sign else None
