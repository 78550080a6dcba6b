"""The source of a function, with what happened to each loop."""

import ast
import html
import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Sequence

from polymlir._compiler import Diagnostic
from polymlir._frontend.source import Source
from polymlir._frontend.translate import Translation

_WIDTH = 100
_NOTE_STYLE = (
    "white-space:pre-wrap;font-family:sans-serif;border-left:3px solid #2a7ab0;"
    "background:rgba(42,122,176,.12);padding:1px 8px;margin:2px 0;display:block"
)
_REMARK_IDENTIFIER = r" \[[A-Z]\w+\]"
_CHECKED = "checked at run time that "
#: What the optimiser says of the front end's operations, and what that means in Python.
_IN_PYTHON = {
    r"the call to @polymlir_fail (at line \d+).*": r"the code \1 may raise an exception",
    r"the call to @polymlir_\w+ (at line \d+).*": r"the loop \1 hands new arrays to its next turn",
    r"'scf\.\w+' (at line \d+) is marked polymlir\.skip.*": (
        r"the indices of the loop \1 can be checked only just before it"
    ),
    r"'scf\.\w+' (at line \d+) carries a value that is not a scalar.*": (
        r"the loop \1 changes which array a variable names"
    ),
    r"'memref\.reinterpret_cast' (at line \d+).*": (
        r"an array is reshaped or passed on as a view \1"
    ),
    r"'scf\.(for|while)'": "the loop",
    r"'scf\.if'": "the condition",
}


def _reword(remark: str, names: Sequence[str]) -> str:
    remark = re.sub(_REMARK_IDENTIFIER, "", remark)
    for pattern, words in _IN_PYTHON.items():
        remark = re.sub(pattern, words, remark)
    by_number = dict(enumerate(names, 1))
    return re.sub(r"argument (\d+)", lambda m: by_number.get(int(m[1]), "a global array"), remark)


class Explanation:
    """Prints as text, and shows as HTML in a notebook."""

    def __init__(
        self, translation: Translation, diagnostics: Sequence[Diagnostic], names: Sequence[str]
    ) -> None:
        """`diagnostics` are of the text `with_file_lines`, and `names` are its parameters'."""
        self._sources = translation.sources
        self._notes: defaultdict[tuple[int, int], dict[str, None]] = defaultdict(dict)
        conditions: defaultdict[tuple[int, int], dict[str, None]] = defaultdict(dict)
        # The front end numbers its sources, and gives no number to the fully checked version.
        for diagnostic in diagnostics:
            if diagnostic.file.isdigit():
                number = int(diagnostic.file)
                place = number, diagnostic.line - self._sources[number].first_line + 1
                done, _, checked = _reword(diagnostic.text, names).partition("; " + _CHECKED)
                self._notes[place][done] = None
                if checked:
                    conditions[place] |= dict.fromkeys(checked.split(", "))
        for place, checked_here in conditions.items():
            self._notes[place][_CHECKED + ", ".join(checked_here)] = None
        reported = set(self._notes)
        for location, text in translation.notes:
            self._notes[location.source, location.line][text] = None
        for number, source in enumerate(self._sources):
            self._refer_to_nests(number, source, source.parse(), reported, None)

    def _refer_to_nests(
        self,
        number: int,
        source: Source,
        node: ast.AST,
        reported: set[tuple[int, int]],
        nest: int | None,
    ) -> None:
        """The optimiser reports once for a nest, at its outermost loop."""
        if isinstance(node, ast.For):
            if (number, node.lineno) in reported:
                nest = source.first_line + node.lineno - 1
            elif nest and (number, node.lineno) not in self._notes:
                self._notes[number, node.lineno][f"part of the nest at line {nest}"] = None
        for child in ast.iter_child_nodes(node):
            self._refer_to_nests(number, source, child, reported, nest)

    def _rows(self, number: int) -> Iterator[tuple[str, int, list[str]]]:
        """Each numbered line, the column at which its code starts, and its notes."""
        source = self._sources[number]
        for at, line in enumerate(source.lines):
            label = f"{source.first_line + at:>4}  "
            column = len(label) + len(line) - len(line.lstrip())
            yield label + line.rstrip(), column, list(self._notes.get((number, at + 1), ()))

    def __str__(self) -> str:
        lines = []
        for number, source in enumerate(self._sources):
            lines.append(f"{source.name} ({source.filename})")
            for code, column, notes in self._rows(number):
                lines.append(code)
                for note in notes:
                    margin = " " * column
                    lines += textwrap.wrap(
                        note, _WIDTH, initial_indent=margin + "^ ", subsequent_indent=margin + "  "
                    )
        return "\n".join(lines)

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        parts = []
        for number in range(len(self._sources)):
            for code, column, notes in self._rows(number):
                parts.append(f'<div style="white-space:pre">{html.escape(code)}</div>')
                for note in notes:
                    span = f'<span style="{_NOTE_STYLE}">{html.escape(note)}</span>'
                    parts.append(f'<div style="margin-left:{column}ch">{span}</div>')
        return f'<div style="font-family:monospace">{"".join(parts)}</div>'
