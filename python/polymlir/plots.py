"""Pictures of a loop nest: its iterations, their order, their dependences and its tiles.

Needs matplotlib.
"""

import io
import json
import tempfile
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch
from matplotlib.ticker import MaxNLocator

from polymlir._ir import IR, parse
from polymlir._schedule import Schedule

_RAISE = "convert-loops-to-poly"
_SCHEDULE = "poly-hoist-loads,poly-forward-operands,poly-map-scalars,poly-schedule{force=true}"
_COLOURS = {"flow": "#d1495b", "anti": "#2a7ab0", "output": "#8d6a9f"}

Point = tuple[int, int]
Region = dict[str, Any]


class _Picture(Figure):
    """A figure that a notebook shows even if pyplot was never imported."""

    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format="png")
        return image.getvalue()


def _instances(ir: IR, size: int, nest: int) -> Region:
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "instances.json")
        ir.run(f'poly-print-instances{{size={size:d} output="{path}"}}')
        regions: list[Region] = json.loads(path.read_text())["regions"]
    if not 0 <= nest < len(regions) or not regions[nest]["instances"]:
        raise ValueError(f"no nest {nest} runs at size {size}; the module has {len(regions)} nests")
    return regions[nest]


def _select(region: Region, statement: str | None, loops: tuple[int, int]) -> dict[int, Point]:
    """The instances to draw, by their place in the order, with the other counters held fixed."""
    counts = Counter(instance["statement"] for instance in region["instances"])
    name = statement or counts.most_common(1)[0][0]
    if name not in counts:
        raise ValueError(f"the nest has no statement {name}; it has {', '.join(counts)}")
    planes: defaultdict[tuple[int, ...], dict[int, Point]] = defaultdict(dict)
    for number, instance in enumerate(region["instances"]):
        if instance["statement"] == name:
            counters = [0] * (2 - len(instance["counters"])) + instance["counters"]
            if not all(-len(counters) <= loop < len(counters) for loop in loops):
                raise ValueError(f"{name} is in {len(counters)} loops, so it has no loops {loops}")
            row, column = (loop % len(counters) for loop in loops)
            fixed = tuple(c for at, c in enumerate(counters) if at not in (row, column))
            planes[fixed][number] = (counters[column], counters[row])
    return planes[max(sorted(planes), key=lambda fixed: len(planes[fixed]))]


def _tiles(region: Region, points: dict[int, Point]) -> dict[Point, object]:
    """Points are in one tile if they agree on the outer loops that the schedule has added."""
    tiles: dict[Point, object] = {}
    for number, point in points.items():
        instance = region["instances"][number]
        added = max(0, len(instance["time"]) - len(instance["counters"]))
        tiles[point] = tuple(instance["time"][:added])
    return tiles if len(set(tiles.values())) > 1 else {}


def _draw(axes: Axes, region: Region, points: dict[int, Point]) -> Any:
    xs, ys = np.array(list(points.values())).T
    tiles = _tiles(region, points)
    for (x, y), tile in tiles.items():
        for dx, dy in ((1, 0), (0, 1)):
            if tiles.get((x + dx, y + dy), tile) != tile:
                ends = np.array([-0.5, 0.5])
                axes.plot(x + dx / 2 + dy * ends, y + dy / 2 + dx * ends, color="0.15", zorder=1)
    axes.plot(xs, ys, color="0.8", linewidth=0.8, zorder=0)
    arrows = {
        (points[d["source"]], points[d["sink"]]): d["kind"]
        for d in sorted(region["dependences"], key=lambda d: d["kind"] == "flow")
        if d["source"] in points and d["sink"] in points
    }
    for (source, sink), kind in arrows.items():
        style = {"arrowstyle": "-|>", "mutation_scale": 7, "shrinkA": 5, "shrinkB": 5}
        axes.add_patch(FancyArrowPatch(source, sink, color=_COLOURS[kind], linewidth=0.7, **style))  # type: ignore[arg-type]
    axes.set_aspect("equal")
    axes.set_xlim(xs.min() - 0.7, xs.max() + 0.7)
    axes.set_ylim(ys.max() + 0.7, ys.min() - 0.7)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    return axes.scatter(xs, ys, c=np.linspace(0, 1, len(xs)), s=55, cmap="viridis", zorder=2)


def plot_nest(
    source: object,
    *,
    size: int = 10,
    nest: int = 0,
    statement: str | None = None,
    loops: Sequence[int] = (-2, -1),
    schedule: Schedule | None = None,
) -> Figure:
    """Draws the iterations of one statement, as written and as scheduled with small tiles.

    `source` is anything that `parse` takes, such as `f.ir(*args)`. Every size in it is taken to
    be `size`. `statement` is a name in the `poly` IR, by default that of the busiest. `loops`
    picks the two of its loops to draw, outermost first from 0, down and across. With `schedule`,
    the second picture shows the steps of that schedule alone.
    """
    raised = parse(source).run(_RAISE)
    figure = _Picture(figsize=(10, 5), layout="constrained")
    panels = figure.subplots(1, 2)
    down, across = loops
    scheduled = raised.run(_SCHEDULE) if schedule is None else schedule.get_ir()
    versions = (("as written", raised), ("as scheduled", scheduled))
    for axes, (title, ir) in zip(panels, versions, strict=True):
        region = _instances(ir, size, nest)
        points = _select(region, statement, (down, across))
        dots = _draw(axes, region, points)
        first = region["instances"][next(iter(points))]
        depth = max(2, len(first["counters"]))
        axes.set_title(f"{first['statement']} {title}")
        axes.set(xlabel=f"loop {across % depth}", ylabel=f"loop {down % depth}")
    scale = figure.colorbar(dots, ax=panels, shrink=0.6, label="order of execution")
    scale.set_ticks([0, 1], labels=["first", "last"])
    keys = {f"{kind} dependence": colour for kind, colour in _COLOURS.items()}
    keys |= {"tile boundary": "0.15", "path of execution": "0.8"}
    handles = [Line2D([], [], color=colour, label=label) for label, colour in keys.items()]
    figure.legend(handles=handles, loc="outside lower center", ncols=len(keys), frameon=False)
    return figure
