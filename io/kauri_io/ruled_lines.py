"""The lines of dashes that database consoles and Markdown draw around a table's header."""

import re

from algorithms.core import Remedy, Run, wording

_RULE = re.compile(rb"(?=.*[-=]{3})[ |+:]*[-=]+(?:[ \t|+:,;]+[-=]+)+[ \t|+:]*")
_FENCE = re.compile(rb"```\w*\n")
_TOP_LINES = 3
_LONGEST_TOP = 2**16  # bytes


def without_ruled_lines(text: bytes, run: Run) -> bytes:
    """They become empty lines, so that the others keep their numbers. Further down, a first one is a row of gaps."""
    if (fence := _FENCE.match(text)) and text[-10:].rstrip().endswith(b"\n```"):  # as copied from a chat or a web page
        text = text[fence.end() - 1 : text.rfind(b"```")]
    top = text[:_LONGEST_TOP].split(b"\n", _TOP_LINES)[:-1]
    for place, line in enumerate(top):
        is_in_quotes = b"".join(top[:place]).count(b'"') % 2
        if _RULE.fullmatch(line) and not is_in_quotes:
            text, lines = re.subn(rb"(?m)^" + re.escape(line) + rb"$", b"", text)
            run.warn(
                f"Left out {wording.count(lines, 'line')} of dashes, starting with line {place + 1}.",
                Remedy("keep every row", "keep_rows", True),
            )
            break
    return text
