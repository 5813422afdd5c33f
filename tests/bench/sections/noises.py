"""Denoise: other noise, with nothing given."""

from collections.abc import Iterator

import numpy as np

import denoisers
from denoisers import ours
from gimp import Picture
from harness import Bench, load, mean_psnr, megapixels, table

DENSITY = 0.2


def shot_noise(clean: Picture, extreme: bool, seed: int) -> Picture:
    """Sets pixels to black or white, or else to a random grey."""
    random = np.random.default_rng(seed)
    size = (*clean.shape[:2], 1)
    greys = random.integers(0, 2, size) * 255 if extreme else random.integers(0, 256, size)
    return np.where(random.random(size) < DENSITY, greys, clean).astype(np.uint8)


def rows(bench: Bench) -> Iterator[list[str]]:
    def row(
        name: str, noisy: list[Picture], cleans: list[Picture], *entrants: denoisers.Denoiser
    ) -> list[str]:
        scores = [
            f"{mean_psnr(results, cleans):.2f} ({seconds / megapixels(cleans):.2f})"
            for results, seconds in (entrant(bench, noisy) for entrant in entrants)
        ]
        before = "" if noisy is cleans else f"{mean_psnr(noisy, cleans):.2f}"
        return [name, before, *scores, *[""] * (4 - len(scores))]

    both = (ours(), ours("switchable"))
    real = bench.files("cc15/*_real.*")
    means = [load(path.with_name(path.name.replace("_real", "_mean"))) for path in real]
    yield row("Real cameras, CC15", [load(path) for path in real], means, *both)
    cleans = denoisers.landscapes(bench, "cbsd68/*")
    for name, extreme in (("Salt and pepper, CBSD68", True), ("Random grey, CBSD68", False)):
        noisy = [shot_noise(clean, extreme, seed) for seed, clean in enumerate(cleans)]
        yield row(name, noisy, cleans, *both, denoisers.despeckle, denoisers.median)
    yield row("Clean photographs, CBSD68", cleans, cleans, *both)


def run(bench: Bench) -> None:
    entrants = ["Default", "`switchable`", "GIMP's Despeckle", "3x3 median"]
    table(["dB (s per megapixel)", "Input", *entrants], rows(bench))
