"""Denoise by the published protocol.

The noise is added in float and not clipped, and sigma is given.
"""

from denoisers import landscapes, ours
from harness import Bench, gaussian_noise, mean_psnr, table

SIGMAS = (15, 25, 50)


def scores(bench: Bench, pattern: str, options: str) -> str:
    cleans = landscapes(bench, pattern)
    figures = []
    for sigma in SIGMAS:
        noisy = [gaussian_noise(clean, sigma, seed) for seed, clean in enumerate(cleans)]
        results, _ = ours(options=f"sigma={sigma} {options}")(bench, noisy)
        figures.append(f"{mean_psnr(results, cleans):.2f}")
    return " / ".join(figures)


def run(bench: Bench) -> None:
    table(
        ["dB at sigma 15 / 25 / 50", "CBSD68", "BSD68 (grey)"],
        (
            [name, scores(bench, "cbsd68/*", options), scores(bench, "bsd68/*", options)]
            for name, options in (("Default", ""), ("`quality=best`", "quality=best"))
        ),
    )
