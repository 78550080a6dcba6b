"""`explain`, the plots, the notebooks, and the examples in the manual."""

import re
from pathlib import Path

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

import polymlir
from polymlir.plots import plot_nest
from python_oracle import define

ROOT = Path(__file__).parents[2]

SOURCE = """\
    def f(a, order):
        for i in range(len(a)):
            for j in range(a.shape[1]):
                a[i, j] *= 2  # <b>é</b>
        while a[0, 0] < 1:
            a[0, order[int(a[0, 1])]] += 1
"""


def test_explain_puts_each_note_under_its_line():
    a = np.ones((3, 3))
    explanation = polymlir.jit(define(SOURCE)).explain(a, np.arange(3))
    notes = re.split(r"\n +\d+  .*", str(explanation))[1:]
    assert [bool(note) for note in notes] == [False, True, True, False, True, True]
    assert "vectorised" in notes[1]
    assert "part of the nest at line 2" in notes[2]
    assert "not raised" in notes[4]
    assert "checked for IndexError in each iteration" in notes[5]
    assert "# &lt;b&gt;é&lt;/b&gt;" in explanation._repr_html_()
    assert (a == 1).all()


def test_explain_speaks_of_the_users_lines_and_names():
    source = """
        def f(unused, totals, order):
            for i in range(1, len(totals)):
                totals[i] *= totals[i - 1]
            for i in order:
                totals[i] = 0
    """
    report = polymlir.jit(define("\n" * 9 + source)).explain(0, np.ones(3), np.arange(3))
    text = " ".join(str(report).split())
    assert "an earlier one through totals" in text
    assert "the code at line 15 may raise an exception" in text


def test_a_plot_shows_the_same_points_in_another_order():
    @polymlir.jit
    def columns(a):
        for j in range(a.shape[1]):
            for i in range(1, len(a)):
                a[i, j] += a[i - 1, j]

    ir = columns.ir(np.ones((2, 2)))
    before, after = plot_nest(ir, size=5).axes[:2]
    written, scheduled = (axes.collections[0].get_offsets().tolist() for axes in (before, after))
    assert written == [[i, j] for j in range(5) for i in range(1, 5)]
    assert scheduled != written
    assert sorted(scheduled) == sorted(written)
    assert len(before.patches) == len(after.patches) == 5 * 3
    with pytest.raises(ValueError, match="no statement S9"):
        plot_nest(ir, statement="S9")
    with pytest.raises(ValueError, match="no nest 1"):
        plot_nest(ir, nest=1)


@pytest.mark.parametrize(
    "name", ["first-steps", "transformations", "stencil-and-factorisation", "scheduling"]
)
def test_notebook(name):
    notebook = nbformat.read(ROOT / "python" / "notebooks" / f"{name}.ipynb", as_version=4)
    NotebookClient(notebook, timeout=300).execute()
    shown = {
        kind for c in notebook.cells for o in c.get("outputs", ()) for kind in o.get("data", ())
    }
    assert ("text/html" in shown) == (name != "transformations")
    assert ("image/png" in shown) == (name != "first-steps")


@pytest.mark.parametrize(
    ("page", "expected"), [("python.md", "poly.scop"), ("scheduling.md", "pack_operand")]
)
def test_the_examples_in_the_manual(page, expected, capsys):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S)
    define("\n".join([*blocks, "f = None"]))
    assert expected in capsys.readouterr().out
