"""The one spelling in which a name or a label of a file is kept."""

import re
import unicodedata

_ESCAPED_FORMULA = re.compile(r"^'(?='*[=+@-].)", re.DOTALL)
_KEPT_AS_TEXT = re.compile(r'="([0-9]+)"')  # how exports keep a spreadsheet from dropping leading zeros
_INVISIBLE = str.maketrans("\u00a0\u202f", "  ", "\u200b\ufeff")


def clean_text(text: str) -> str:
    """One spelling for accents and blanks, and without the apostrophe that keeps a spreadsheet from running a cell."""
    text = text if text.isascii() else unicodedata.normalize("NFC", text).translate(_INVISIBLE).strip()
    if text.startswith("=") and (code := _KEPT_AS_TEXT.fullmatch(text)):
        return code[1]
    return _ESCAPED_FORMULA.sub("", text) if text.startswith("'") else text
