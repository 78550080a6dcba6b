"""Draws each kernel's ratio to its best peer."""

from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullLocator

from benchmarks.results import Run


def draw(run: Run, path: Path) -> None:
    """Bars start at 1 on a logarithmic axis, so that gains and losses weigh alike."""
    figure = Figure(figsize=(8, 1.6 + 0.2 * len(run.results)), layout="constrained")
    axes = figure.subplots()
    labels: list[str] = []
    for suite, summary in run.summaries().items():
        bars = sorted(
            ((r.ratio, r.kernel) for r in run.results if r.suite == suite and r.ratio),
            reverse=True,
        )
        if not bars:
            continue
        rows = range(len(labels), len(labels) + len(bars))
        legend = f"{suite}: geometric mean {summary.geometric_mean:.2f}"
        drawn = axes.barh(rows, [ratio - 1 for ratio, _ in bars], left=1, label=legend)
        axes.bar_label(drawn, [f"{ratio:.2f}" for ratio, _ in bars], padding=2, fontsize=8)
        labels += [name for _, name in bars]
    for result in run.results:
        if not result.ratio:
            axes.text(1, len(labels), " no valid result", va="center", color="red", fontsize=8)
            labels.append(result.kernel)

    ratios = [1, *(result.ratio for result in run.results if result.ratio)]
    axes.set_xscale("log", base=2)
    axes.set_xlim(min(ratios) / 1.4, max(ratios) * 1.4)
    axes.xaxis.set_major_locator(LogLocator(base=2))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.xaxis.set_major_formatter("{x:g}x")
    axes.set_xlabel("Best peer's time divided by polymlir's")
    axes.set_yticks(range(len(labels)), labels, fontsize=8)
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set_title(str(run.setting), fontsize=10)
    if run.summaries():
        figure.legend(loc="outside lower center", ncols=2, frameon=False)
    figure.savefig(path)
