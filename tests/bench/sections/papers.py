"""The papers' experiments, by Compare Methods."""

import csv
from collections.abc import Iterator

import numpy as np
from matplotlib.figure import Figure
from skimage.metrics import peak_signal_noise_ratio, structural_similarity

from charts import publish
from gimp import Picture, quote
from harness import Bench, load, megapixels, table

SIDE = 192
EXACT = "switchable:inference=exact"
SWITCHED = ["switchable-foe", "switchable", EXACT]
UNSWITCHED = ["gaussian", "nlmeans", "foe", "bp-truncated", "bp-student", "bp-foe"]
METHODS = SWITCHED + UNSWITCHED
EXPERIMENTS = {
    "Variance of Gaussian noise": ("gaussian variance", [0.005, 0.01, 0.02, 0.05, 0.1]),
    "Density of shot noise": ("shot density", [0.02, 0.1, 0.2, 0.3]),
}

Rows = dict[str, dict[str, str]]
"""Compare's table, by method."""


def compare(bench: Bench, clean: Picture, methods: list[str], options: str) -> tuple[Rows, float]:
    """Also gives the largest gap between its scores and scikit-image's on the same layers."""
    image, layer = bench.gimp.open(clean)
    arguments = f'{image} {layer} "denoise" {quote(" ".join(methods))} -1 {quote(options)}'
    (group, text), _ = bench.gimp.timed(f"(plug-in-mrf-compare RUN-NONINTERACTIVE {arguments})")
    rows = {row["method"]: row for row in csv.DictReader(text.splitlines())}
    first = bench.gimp.read(
        bench.gimp.number(f"(vector-ref (cadr (gimp-item-get-children {group})) 0)")
    )
    bench.gimp.delete(image)
    pair = clean.astype(float), first.astype(float)
    scores = {"psnr": peak_signal_noise_ratio, "ssim": structural_similarity}
    gaps = [
        float(rows[methods[0]][key]) - score(*pair, data_range=255) for key, score in scores.items()
    ]
    return rows, float(np.abs(gaps).max())


def trial(bench: Bench, clean: Picture, options: str) -> tuple[Rows, float]:
    """Measuring passes over shots, so the methods that cannot detach them are told their size."""
    if "shot" not in options:
        return compare(bench, clean, METHODS, options)
    rows, gap = compare(bench, clean, SWITCHED, options)
    sigma = 255 * 10 ** (-float(rows[EXACT]["input_psnr"]) / 20)
    return rows | compare(bench, clean, UNSWITCHED, f"{options} sigma={sigma:.1f}")[0], gap


def mean(tables: list[Rows], method: str, column: str) -> float:
    return float(np.mean([float(rows[method][column]) for rows in tables]))


def speeds(tables: list[Rows], size: float) -> Iterator[list[str]]:
    for method in METHODS:
        seconds = mean(tables, method, "seconds")
        ratio = mean(tables, "foe", "seconds") / seconds
        yield [f"`{method}`", f"{seconds / size:.3f}", f"{ratio:.2f}x"]


def run(bench: Bench) -> None:
    cleans = [load(path)[64:, 64:][:SIDE, :SIDE] for path in bench.files("bsd68/*")[::7]]
    print(f"{len(cleans)} grey crops of {SIDE}x{SIDE} from BSD68, in 8 bits.\n")
    figure = Figure(figsize=(10, 4), layout="constrained")
    results: dict[str, list[list[Rows]]] = {}
    gap = 0.0
    for axes, (title, (damage, levels)) in zip(
        figure.subplots(1, 2), EXPERIMENTS.items(), strict=True
    ):
        results[title] = []
        for level in levels:
            runs = [
                trial(bench, clean, f"damage={damage}={level} seed={seed}")
                for seed, clean in enumerate(cleans)
            ]
            results[title].append([rows for rows, _ in runs])
            gap = max(gap, *(each for _, each in runs))
        curves = {method: [mean(at, method, "psnr") for at in results[title]] for method in METHODS}
        curves["input"] = [mean(at, "foe", "input_psnr") for at in results[title]]
        table(
            [f"{title}: dB", *map(str, levels)],
            ([f"`{name}`", *(f"{value:.2f}" for value in curve)] for name, curve in curves.items()),
        )
        for name, curve in curves.items():
            style = "o-" if name in SWITCHED else "k:" if name == "input" else ".--"
            axes.plot(levels, curve, style, label=name, markersize=4)
        axes.set(xlabel=title, ylabel="PSNR, dB")
    figure.axes[1].legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    publish(bench, figure, "papers.svg")

    gaussian = [rows for at in next(iter(results.values())) for rows in at]
    header = ["With Gaussian noise", "s per megapixel", "Speed to `foe`"]
    table(header, speeds(gaussian, megapixels(cleans[:1])))
    print(f"PSNR and SSIM are within {gap:.0e} of scikit-image's.\n")
