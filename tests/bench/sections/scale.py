"""Scale: a Denoise call through Script-Fu, by size and method."""

from collections.abc import Iterator
from functools import partial

from denoisers import denoise_call, landscapes
from gimp import FLOAT, U8, U16
from harness import Bench, gaussian_noise, peak_megabytes, table, to_bytes

PRECISIONS = {U8: "8-bit", U16: "16-bit", FLOAT: "float"}
SMALL = [(64, 64), (600, 416), (1728, 1152)]
LARGE = [(6000, 4000), (12240, 8160)]
QUICK = ["auto", "switchable", "gaussian", "nlmeans"]
SLOW = ["foe", "bp-truncated", "bp-student", "bp-student-exact", "bp-foe"]


def cell(bench: Bench, image: int, layer: int, method: str) -> str:
    """Seconds, and the peak memory of a call that is long enough to watch."""

    def call() -> float:
        values, seconds = bench.gimp.timed(denoise_call(image, layer, method))
        bench.gimp.timed(f"(gimp-image-remove-layer {image} {values[0]})")
        return seconds

    seconds, peak = peak_megabytes("mrf-denoise", bench.gimp, call)
    if seconds < 1:
        return f"{sorted([seconds, call(), call()])[1]:.3f}"
    return f"{seconds:.1f} ({peak:.0f} MB)"


def rows(
    bench: Bench, cases: list[tuple[tuple[int, int], str]], methods: list[str]
) -> Iterator[list[str]]:
    tile = to_bytes(gaussian_noise(landscapes(bench, "cbsd68/*")[0], 25, 0))
    for (width, height), precision in cases:
        size = width * height / 1e6
        if size * bench.every > 100:
            continue
        image, layer = bench.gimp.open(tile, precision, (width, height))
        cells = list(map(partial(cell, bench, image, layer), methods))
        bench.gimp.delete(image)
        yield [f"{width}x{height}, {PRECISIONS[precision]}", f"{size:.3g}", *cells]


def run(bench: Bench) -> None:
    every_size = [(size, U8) for size in SMALL + LARGE]
    deep = [(LARGE[0], U16), (LARGE[0], FLOAT)]
    for methods, cases in [(QUICK, every_size + deep), (SLOW, every_size[:3:2])]:
        header = ["RGB layer: seconds", "Megapixels", *(f"`{method}`" for method in methods)]
        table(header, rows(bench, cases, methods))
