"""The manual's charts."""

from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

from harness import Bench

IMAGES = Path(__file__).resolve().parents[2] / "docs/images"


def publish(bench: Bench, figure: Figure, name: str) -> None:
    """Only a full run replaces the manual's chart. The same figures give the same bytes."""
    for axes in figure.axes:
        axes.grid(color="0.9")
        axes.set_axisbelow(True)
    path = (IMAGES if bench.every == 1 else bench.build) / name
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": name}):
        figure.savefig(path, metadata={"Date": None})
    print(f"![Chart](images/{name})\n" if bench.every == 1 else f"The chart is {path}.\n")
