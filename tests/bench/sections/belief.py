"""Belief propagation and Fields of Experts."""

import os
import subprocess
from collections.abc import Iterator

from denoisers import ours
from gimp import Picture
from harness import Bench, gaussian_noise, load, mean_psnr, megapixels, table

SIDE = 256
BASELINES = ["gaussian", "nlmeans", "switchable", "foe"]
PROPAGATION = ["bp-truncated", "bp-student", "bp-student-exact", "bp-foe"]

# The kind of message, its labels, and the seconds that the talk reports on a machine of 2006.
MESSAGES = [
    ("Truncated Gaussian", "truncated", 256, "5"),
    ("Student-t, 8 quadratics", "envelope", 256, "30"),
    ("Student-t, exact", "student", 256, "180"),
    ("2x2 Field of Experts", "cliques", 5, ""),
    ("2x2 Field of Experts", "cliques", 9, "960"),
]


def centre(picture: Picture) -> Picture:
    top, left = ((length - SIDE) // 2 for length in picture.shape[:2])
    return picture[top : top + SIDE, left : left + SIDE]


def quality(bench: Bench) -> Iterator[list[str]]:
    cleans = [centre(load(path)) for path in bench.files("bsd68/*")]
    noisy = [gaussian_noise(clean, 20, seed) for seed, clean in enumerate(cleans)]

    def cells(method: str, options: str = "") -> list[str]:
        results, seconds = ours(method, f"sigma=20 {options}")(bench, noisy)
        return [f"{mean_psnr(results, cleans):.2f}", f"{seconds / megapixels(cleans):.2f}"]

    for method in BASELINES:
        yield [f"`{method}`", *cells(method), "", ""]
    for method in PROPAGATION:
        yield [f"`{method}`", *cells(method), *cells(method, "estimate=mean")]


def iteration(bench: Bench, kind: str, labels: int) -> list[float]:
    """Our seconds by the clock and by the processor, and the plain version's."""
    program = bench.build / "tests/belief/mrf-bench-bp"
    threads = len(os.sched_getaffinity(0))
    words = [program, bench.files("bsd68/*")[0], threads, kind, labels]
    output = subprocess.run(list(map(str, words)), check=True, capture_output=True).stdout
    return [float(word) for word in output.split()]


def speeds(bench: Bench) -> Iterator[list[str]]:
    for name, kind, labels, talk in MESSAGES:
        clock, processor, plain = iteration(bench, kind, labels)
        times = [f"{clock:.3f}", f"{processor:.3f}", f"{plain:.1f}", f"{plain / clock:.0f}x"]
        yield [name, str(labels), talk, *times]


def crossover(bench: Bench) -> Iterator[list[str]]:
    for labels in [16, 64, 256]:
        seconds = [iteration(bench, kind, labels)[0] for kind in ["envelope", "student"]]
        yield [str(labels), *(f"{value:.3f}" for value in seconds)]


def run(bench: Bench) -> None:
    title = "BSD68, central 256x256, sigma 20, published protocol"
    table(
        [title, "dB", "s per megapixel", "`estimate=mean`: dB", "s per megapixel"], quality(bench)
    )
    header = ["One iteration at 256x256", "Labels", "The talk, s", "s", "CPU s"]
    table([*header, "Plain scalar version, s", "Ratio"], speeds(bench))
    table(["Student-t: labels", "8 distance transforms, s", "Exact, s"], crossover(bench))
