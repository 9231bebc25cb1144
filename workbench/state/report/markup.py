"""A report as HTML, in the small part of it that Qt can also lay out for a PDF."""

import base64
from collections.abc import Mapping, Sequence
from html import escape

from workbench.state.report.blocks import Block, Callout, Heading, KeyFigures, Paragraph, Picture, Report, ReportTable

WIDTH = 672  # of the text, in pixels of 1/96 inch: A4 within its margins

STYLE = """
body { color: #1B1F24; font-size: 13px; }
h1 { font-size: 28px; font-weight: 600; margin: 0 0 4px 0; }
h2 { font-size: 18px; font-weight: 600; margin: 22px 0 6px 0; color: #0A62A3; }
h3 { font-size: 15px; font-weight: 600; margin: 16px 0 4px 0; }
p { margin: 0 0 8px 0; line-height: 130%; }
p.lead { font-size: 16px; margin: 8px 0 12px 0; }
p.aside { color: #565F69; font-size: 12px; }
p.strong { font-weight: 600; margin: 6px 0 2px 0; }
table { border-collapse: collapse; margin: 0 0 12px 0; }
th { color: #565F69; font-size: 12px; font-weight: 600; padding: 4px 8px; border-bottom: 1px solid #7D8590; }
td.short, th.short { white-space: nowrap; }
td.short, td.long { padding: 4px 8px; border-bottom: 1px solid #E1E5E9; vertical-align: top; }
td.tile { background-color: #EEF4FA; padding: 10px 12px; color: #565F69; font-size: 12px; vertical-align: top; }
span.figure { font-size: 24px; font-weight: 600; color: #0A62A3; }
td.warning { background-color: #FCF1D4; color: #5C3E00; padding: 8px 12px; }
td.code { background-color: #F3F4F6; padding: 8px 12px; font-size: 11px; white-space: pre-wrap;
  font-family: Consolas, Menlo, "DejaVu Sans Mono", monospace; }
"""
_FOR_BROWSERS = f"""
body {{ font-family: system-ui, "Segoe UI", sans-serif; font-size: 15px; background: #FFFFFF; max-width: 760px;
  margin: 48px auto; padding: 0 20px; overflow-wrap: break-word; }}
p {{ line-height: 150%; }} p.lead {{ font-size: 19px; }} p.aside, th, td.tile, td.code {{ font-size: 13px; }}
h1 {{ font-size: 32px; }} h2 {{ font-size: 21px; margin-top: 36px; }} h3 {{ font-size: 17px; margin-top: 26px; }}
td.code, td.long:first-child {{ overflow-wrap: anywhere; }}
figure {{ margin: 8px 0 12px; }} img {{ display: block; max-width: min(100%, {WIDTH}px); margin: 0 auto 6px; }}
figure, tr {{ break-inside: avoid; }} h2, h3, p.strong {{ break-after: avoid; }}
"""


def page(report: Report, pictures: Mapping[Picture, bytes]) -> str:
    """`pictures` are PNG files. The policy tells a browser to run and fetch nothing."""
    parts = [
        "<!DOCTYPE html>",
        '<html lang="en"><head><meta charset="utf-8">',
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; """
        """style-src 'unsafe-inline'">""",
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{_text(report.title)}</title><style>{STYLE}{_FOR_BROWSERS}</style></head><body>",
    ]
    for block in report.blocks:
        if isinstance(block, Picture):
            source = f"data:image/png;base64,{base64.b64encode(pictures[block]).decode()}"
            parts.append(f'<figure><img alt="{_text(block.exhibit.title)}" src="{source}">{fragment(block)}</figure>')
        else:
            parts.append(fragment(block))
    return "\n".join([*parts, "</body></html>", ""])


def fragment(block: Block) -> str:
    """Of a picture, just the caption."""
    match block:
        case Heading(text, level):
            return f"<h{level}>{_text(text)}</h{level}>"
        case Paragraph(text, style):
            return f'<p class="{style}">{_text(text)}</p>'
        case Picture(_, caption):
            return fragment(Paragraph(caption, "aside"))
        case Callout(text, style):
            return _table(f'<tr><td class="{style}">{_text(text)}</td></tr>')
        case KeyFigures(figures):
            start = f'<td class="tile" width="{100 // len(figures)}%"><span class="figure">'
            cells = (f"{start}{_text(figure)}</span><br>{_text(caption)}</td>" for figure, caption in figures)
            return _table(f"<tr>{''.join(cells)}</tr>")
        case ReportTable(titles, rows, worded):
            lines = "\n".join(_line(row, worded, "td") for row in rows)
            return _table(f"<thead>{_line(titles, worded, 'th')}</thead>\n{lines}")


def _line(cells: Sequence[str], worded: Sequence[int], tag: str) -> str:
    """A short cell stays on one line beside a long one."""
    parts = []
    for place, cell in enumerate(cells):
        side, length = "left" if place in worded else "right", "short" if len(cell) <= 14 else "long"
        parts.append(f'<{tag} class="{length}" align="{side}">{_text(cell)}</{tag}>')
    return f"<tr>{''.join(parts)}</tr>"


def _table(rows: str) -> str:
    return f'<table width="100%" cellspacing="0">{rows}</table>'


def _text(words: str) -> str:
    return escape("".join(letter if letter >= " " or letter == "\n" else " " for letter in words))
