"""A table as LaTeX that needs no package, and fits the text width of an ordinary article."""

import unicodedata
from collections.abc import Sequence
from itertools import groupby

TEXT_WIDTH = 345  # in points, like the next two
LETTER_WIDTH, COLUMN_GAP = 5.2, 12
LONGEST_NAME = 22  # letters; the first column wraps beyond that
PIECE = 14  # letters of one word that stay together there
MOST_LINES = 32  # of one float, which cannot break across pages
NO_MARK = "\0"  # as wide as a mark, so that figures stay in line

_SIGNS = {
    **{sign: f"\\{sign}" for sign in "&%$#_{}"},
    **{sign: f"{{{sign}}}" for sign in "[]*"},  # after the end of a row they would be read as its options
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}",
    ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\texttt{\char34}", "`": r"\textasciigrave{}",
    "±": r"$\pm$", "×": r"$\times$", "▲": r"$\bigtriangleup$", "▼": r"$\bigtriangledown$", "≤": r"$\le$",
    "≥": r"$\ge$", "≠": r"$\ne$", "²": "$^2$", "…": r"\dots{}", "–": "--", "—": "---", "‘": "`", "’": "'", "“": "``",
    "”": "''", "ß": r"\ss{}", "ø": r"\o{}", "Ø": r"\O{}", "ł": r"\l{}", "Ł": r"\L{}", "æ": r"\ae{}", "Æ": r"\AE{}",
    "œ": r"\oe{}", "Œ": r"\OE{}", "ı": r"\i{}", "đ": "d", "Đ": "D", NO_MARK: r"\phantom{$\bigtriangleup$}",
}  # fmt: skip
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc", strict=True)
)
_IN_LATIN = dict(
    pair.split(":")
    for pair in [
        "а:a", "б:b", "в:v", "г:g", "д:d", "е:e", "ё:yo", "ж:zh", "з:z", "и:i", "й:y", "к:k", "л:l", "м:m", "н:n",
        "о:o", "п:p", "р:r", "с:s", "т:t", "у:u", "ф:f", "х:kh", "ц:ts", "ч:ch", "ш:sh", "щ:shch", "ъ:", "ы:y", "ь:",
        "э:e", "ю:yu", "я:ya", "є:ye", "і:i", "ї:yi", "ґ:g", "ў:u", "ђ:dj", "ј:j", "љ:lj", "њ:nj", "ћ:c", "џ:dz",
    ]
)  # fmt: skip

Rows = Sequence[Sequence[str]]


def latex_table(heading: Sequence[str], body: Rows, totals: Rows, caption: str) -> str:
    """Columns that do not fit go into further tables below the first, each with the first column again."""
    rows = [heading, *body, *totals]
    longest = [max(len(row[column]) for row in rows) for column in range(len(heading))]
    widths = [letters * LETTER_WIDTH + COLUMN_GAP for letters in (min(longest[0], LONGEST_NAME), *longest[1:])]
    first_column = "l" if longest[0] <= LONGEST_NAME else f"p{{{LONGEST_NAME * LETTER_WIDTH:.0f}pt}}"

    def tabular(columns: list[int], part: Rows, with_totals: bool) -> str:
        lines = [rf"\begin{{tabular}}{{{first_column}{'r' * len(columns)}}}"]
        for group in filter(None, ([heading], part, totals if with_totals else ())):
            lines.append(r"\hline")
            for row in group:
                cells = [_name(row[0], wraps=first_column != "l"), *(latex_text(row[at]) for at in columns)]
                lines.append(" & ".join(cells) + r" \\")
        return "\n".join([*lines, r"\hline", r"\end{tabular}"])

    lines_a_row = -(-longest[0] // LONGEST_NAME)
    step = max(MOST_LINES // lines_a_row - len(totals) - 1, 1)
    tabulars = [
        tabular(columns, body[start : start + step], start + step >= len(body))
        for columns in _fitting_columns(widths)
        for start in range(0, max(len(body), 1), step)
    ]
    together = max(MOST_LINES // (lines_a_row * len(rows) + 1), 1)
    floats = []
    for start in range(0, len(tabulars), together):
        title = latex_text(caption) if start == 0 else "The table before, continued."
        content = "\n\n\\medskip\n".join(tabulars[start : start + together])
        floats.append("\n".join([r"\begin{table}", r"\centering", rf"\caption{{{title}}}", content, r"\end{table}"]))
    return "\n\n".join(floats) + "\n"


def latex_text(text: str) -> str:
    """Cyrillic is kept in a document that has its font encoding, T2A, and is spelt in Latin letters in any other."""
    pieces = []
    plain = unicodedata.normalize("NFC", " ".join(text.split()))
    for is_cyrillic, letters in groupby(plain, lambda letter: letter.lower() in _IN_LATIN):
        word = "".join(letters)
        if is_cyrillic:
            latin = "".join(_IN_LATIN[each] if each.islower() else _IN_LATIN[each.lower()].title() for each in word)
            pieces.append(rf"\ifcsname T@T2A\endcsname{{\fontencoding{{T2A}}\selectfont {word}}}\else {latin}\fi{{}}")
        else:
            pieces += map(_letter, word)
    return "".join(pieces)


def _letter(letter: str) -> str:
    """One that plain LaTeX lacks is written as its Unicode number, since it would stop the compiler."""
    if letter in _SIGNS:
        return _SIGNS[letter]
    base, *accents = list(unicodedata.normalize("NFD", letter))
    if not (base.isascii() and base.isprintable()):
        return f"(U+{ord(letter):04X})"
    for accent in accents:
        if accent in _ACCENTS:
            base = f"\\{_ACCENTS[accent]}{{{base}}}"
    return base


def _name(text: str, wraps: bool) -> str:
    """A file's name has no spaces, so a long one is cut into pieces that fit a line."""
    if not wraps:
        return latex_text(text)
    words = [[latex_text(word[at : at + PIECE]) for at in range(0, len(word), PIECE)] for word in text.split()]
    return r"\raggedright " + " ".join(r"\allowbreak{}".join(word) for word in words)


def _fitting_columns(widths: Sequence[float]) -> list[list[int]]:
    """The columns after the first, in groups that fit beside it."""
    groups: list[list[int]] = [[]]
    for column in range(1, len(widths)):
        if groups[-1] and sum(widths[at] for at in (0, *groups[-1], column)) > TEXT_WIDTH:
            groups.append([])
        groups[-1].append(column)
    return groups
