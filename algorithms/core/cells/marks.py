"""What stands in a cell in place of a value. The patterns suit both pyarrow and `re`."""

_EXCEL_ERRORS = (  # in English, Portuguese, Italian, Spanish, French, German and Dutch
    r"N/[ABD]|NV|¡?(?:DIV/0|DEEL/0|VALUE|VALORE?|VALEUR|WERT|WAARDE|REF|RIF|BEZUG|VERW|N[UÚ]M|NOMBRE|ZAHL|GETAL"
    r"|NULLO?|NULO?|SPILL|CALC)!|¿?(?:NAME|NOME?|NOMBRE|NAAM)\?"
)
_WORDS = r"na|n/a|n\.a\.?|[+-]?nan|nat|null|none|<na>|\\N"
_ZERO_DATE = r"0000-00-00(?: 00:00:00)?|00[./]00[./]0000"  # MySQL's and SAP's
_PUNCTUATION = r"[-–—−.:…·_*/?]+"
# Eurostat's ": c", Stata's ".a", and the "[x]" and "(D)" of statistics offices.
_WITH_A_REASON = r": ?[a-z]{1,3}|\.[a-z]|\[[a-z]\]|\((?:[a-z]|na|[-.:]+)\)"

ALWAYS_MISSING = rf"^(?:\??|#(?:{_EXCEL_ERRORS}))$"
MISSING_AMONG_NUMBERS = rf"^(?i:{_WORDS}|{_ZERO_DATE}|{_PUNCTUATION}|{_WITH_A_REASON})$"
