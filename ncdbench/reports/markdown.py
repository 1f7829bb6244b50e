"""A document as GitHub-flavoured Markdown."""

import re

from ncdbench.reports.document import Block, Bullets, Command, Document, Entry, Heading, Paragraph, Table
from ncdbench.reports.text import printable

_RULES = {"name": ":--", "prose": ":--", "number": "--:", "mark": ":-:"}
# Punctuation that starts markup anywhere, then what makes an emoji code or a bare link.
_INLINE = re.compile(r"[\\`*_\[\]|~$#@]|:(?=[\w+-]+:|//)|(?<=www)\.")
_LINE_START = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+=]))")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def to_markdown(document: Document) -> str:
    return "\n\n".join([f"# {_escape(document.title)}", *map(_block, document.printed())]) + "\n"


def _escape(text: str) -> str:
    return _INLINE.sub(r"\\\g<0>", printable(text)).translate(_ENTITIES)


def _line(text: str) -> str:
    """Text at the start of a line, where it could also begin a list or an indented block."""
    return _LINE_START.sub(r"\1\\", _escape(text).lstrip())


def _cell(entry: Entry) -> str:
    text = _escape(entry.text)
    return f"**{text.strip()}**" if entry.strong and text.strip() else text


def _block(block: Block) -> str:
    match block:
        case Heading():
            return f"## {_escape(block.text)}"
        case Paragraph():
            return _line(block.text)
        case Bullets():
            return "\n".join(f"- {_line(item)}" for item in block.items)
        case Command():
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", block.text))])
            return f"{fence}sh\n{printable(block.text)}\n{fence}"
        case Table():
            lines = [[_escape(f"{column.group} {column.title}".strip()) for column in block.columns]]
            lines += [[_RULES[column.content] for column in block.columns]]
            lines += [list(map(_cell, row)) for row in block.rows]
            return "\n".join(f"| {' | '.join(line)} |" for line in lines)
