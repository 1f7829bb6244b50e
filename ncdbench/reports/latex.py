"""A document as a LaTeX document that pdflatex compiles with only the standard packages."""

import re
import unicodedata
from dataclasses import replace
from string import ascii_letters

from ncdbench.reports.document import Block, Bullets, Command, Document, Entry, Heading, Paragraph, Table
from ncdbench.reports.grid import Panel, panels
from ncdbench.reports.text import printable

_PREAMBLE = r"""% A table can be pasted into any document that loads array, booktabs and longtable.
\documentclass[a4paper]{article}
\usepackage[margin=2cm]{geometry}
\usepackage{array,booktabs,longtable}
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}
\setlength{\tabcolsep}{4pt}
\renewcommand{\labelitemi}{$\bullet$}
\begin{document}
\raggedright"""

_CHARACTERS_ACROSS = 88
_ROWS_ON_A_PAGE = 44
_LONGEST_WORD = 60
_ALIGNMENTS = {"name": "l", "prose": "l", "number": "r", "mark": "c"}
_SPECIAL = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    # After `\\` or `\item`, these would start an argument.
    **{character: f"{{{character}}}" for character in "[]*"},
    **{"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "|": r"\textbar{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", '"': r"\texttt{\char34}", "`": r"\`{}"},
    **{"ß": r"\ss{}", "æ": r"\ae{}", "Æ": r"\AE{}", "ø": r"\o{}", "Ø": r"\O{}", "ł": r"\l{}", "Ł": r"\L{}"},
}
# The typewriter font has all of ASCII, and a straight quote that a shell accepts.
_TYPEWRITER = _SPECIAL | {character: f"\\symbol{{{ord(character)}}}" for character in '\\^~_{}"'}
_TYPEWRITER["'"] = r"\symbol{13}"
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)


def to_latex(document: Document) -> str:
    title = f"\\section*{{{_escape(document.title)}}}"
    return "\n\n".join([_PREAMBLE, title, *map(_block, document.printed()), "\\end{document}\n"])


def _accented(character: str) -> str | None:
    parts = unicodedata.normalize("NFD", character)
    letter, mark = parts[0], parts[1:]
    return f"\\{_ACCENTS[mark]}{{{letter}}}" if letter in ascii_letters and mark in _ACCENTS else None


def _spelt(text: str) -> str:
    """With a code point for each character that the standard fonts lack."""
    return "".join(
        each if each.isascii() or each in _SPECIAL or _accented(each) else f"[U+{ord(each):04X}]"
        for each in unicodedata.normalize("NFC", printable(text))
    )


def _escape(text: str, longest: int = _LONGEST_WORD, special: dict[str, str] = _SPECIAL) -> str:
    words = []
    for word in _spelt(text).split(" "):
        parts = [special.get(character) or _accented(character) or character for character in word]
        # TeX cannot hyphenate a long file name, and would run it off the page.
        if len(word) > longest:
            parts[3:-1:4] = [part + r"\allowbreak{}" for part in parts[3:-1:4]]
        words.append("".join(parts))
    return re.sub(r"([-'])(?=\1)", r"\1{}", " ".join(words))


def _block(block: Block) -> str:
    match block:
        case Heading():
            return f"\\subsection*{{{_escape(block.text)}}}"
        case Paragraph():
            return _escape(block.text)
        case Bullets():
            items = [f"  \\item {_escape(item)}" for item in block.items]
            return "\n".join([r"\begin{itemize}\setlength{\itemsep}{-1ex}", *items, r"\end{itemize}"])
        case Command():
            return f"\\texttt{{{_escape(block.text, special=_TYPEWRITER)}}}"
        case Table():
            # Spelt first, so that columns are measured as they will be set.
            columns = [replace(column, title=_spelt(column.title)) for column in block.columns]
            rows = [[replace(entry, text=_spelt(entry.text)) for entry in row] for row in block.rows]
            table = Table(columns, rows)
            return "\n\n".join(
                _tabular(table, panel, "Continued." if place and block.caption else block.caption)
                for place, panel in enumerate(panels(table, _CHARACTERS_ACROSS))
            )


def _cell(entry: Entry, width: int) -> str:
    text = _escape(entry.text, width)
    return f"\\textbf{{{text}}}" if entry.strong else text


def _tabular(table: Table, panel: Panel, caption: str) -> str:
    alignments, titles, lines = "", [], len(table.rows)
    for slot in panel.slots:
        alignment = _ALIGNMENTS[slot.column.content]
        stacked = [_escape(line) for line in slot.title_lines()]
        title = r"\\".join(stacked)
        titles.append(
            f"\\begin{{tabular}}[b]{{@{{}}{alignment}@{{}}}}{title}\\end{{tabular}}"
            if len(stacked) > 1
            else title
        )
        if extra := sum(len(row[slot.place].text) // (slot.width + 1) for row in table.rows):
            alignment = f">{{\\raggedright\\arraybackslash}}p{{{slot.width / 2:g}em}}"
            lines += extra
        alignments += alignment
    head = [
        r"\toprule",
        *_group_lines(Table([slot.column for slot in panel.slots], [])),
        _row(titles),
        r"\midrule",
    ]
    body = [
        *(_row([_cell(row[slot.place], slot.width) for slot in panel.slots]) for row in table.rows),
        r"\bottomrule",
    ]
    caption = caption and f"\\caption{{{_escape(caption)}}}"
    if lines > _ROWS_ON_A_PAGE:
        first = [_row([caption]), *head, r"\endfirsthead"] if caption else []
        return "\n".join(
            [
                f"\\begin{{longtable}}[l]{{{alignments}}}",
                *first,
                *head,
                r"\endhead",
                *body,
                r"\end{longtable}",
            ]
        )
    tabular = [f"\\begin{{tabular}}{{{alignments}}}", *head, *body, r"\end{tabular}"]
    if caption:
        tabular = [r"\begin{table}[!htbp]\centering", caption + r"\smallskip", *tabular, r"\end{table}"]
    return "\n".join(tabular)


def _group_lines(table: Table) -> list[str]:
    titles, rules, start = [], "", 1
    for title, span in table.groups():
        titles.append(f"\\multicolumn{{{span}}}{{c}}{{{_escape(title)}}}")
        rules += f"\\cmidrule(lr){{{start}-{start + span - 1}}}" if title else ""
        start += span
    return [_row(titles), rules] if titles else []


def _row(cells: list[str]) -> str:
    return " & ".join(cells) + r" \\"
