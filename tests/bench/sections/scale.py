"""Scale: the time and the peak memory of a Denoise call, by size."""

from collections.abc import Iterator
from functools import partial

from denoisers import denoise_call, landscapes
from gimp import FLOAT, U8, U16
from harness import Bench, gaussian_noise, peak_megabytes, table, to_bytes

PRECISIONS = {U8: "8-bit", U16: "16-bit", FLOAT: "float"}
CASES = [
    (64, 64, U8, "auto"),
    (600, 416, U8, "auto"),
    (1728, 1152, U8, "auto"),
    (6000, 4000, U8, "auto"),
    (6000, 4000, U16, "auto"),
    (6000, 4000, FLOAT, "auto"),
    (12240, 8160, U8, "auto"),
    (12240, 8160, U8, "switchable"),
]


def rows(bench: Bench) -> Iterator[list[str]]:
    tile = to_bytes(gaussian_noise(landscapes(bench, "cbsd68/*")[0], 25, 0))
    for width, height, precision, method in CASES:
        size = width * height / 1e6
        if size * bench.every > 100:
            continue
        image, layer = bench.gimp.open(tile, precision, (width, height))
        call = partial(bench.gimp.timed, denoise_call(image, layer, method))
        (_, seconds), peak = peak_megabytes("mrf-denoise", bench.gimp, call)
        if size < 3:
            seconds = sorted(call()[1] for _ in range(5))[2]
        bench.gimp.delete(image)
        yield [
            f"{width}x{height}, {PRECISIONS[precision]}",
            f"`{method}`",
            f"{size:.3g}",
            f"{seconds:.3f}",
            f"{seconds / size:.3f}",
            f"{peak:.0f}" if size > 1 else "",
        ]


def run(bench: Bench) -> None:
    table(["RGB layer", "Method", "Megapixels", "s", "s per megapixel", "Peak MB"], rows(bench))
