"""Denoise: quality against speed, for every method and peer."""

from matplotlib.figure import Figure

from charts import publish
from denoisers import Denoiser, landscapes, ours
from gimp import Picture
from harness import Bench, gaussian_noise, mean_psnr, megapixels, table, to_bytes
from sections.denoise import OTHERS, OURS, RIVALS
from sections.papers import METHODS

PEERS = RIVALS | OTHERS
ENTRANTS = PEERS | OURS | {f"`{word}`": ours(*word.split(":")) for word in METHODS[2:]}


def point(
    bench: Bench, denoiser: Denoiser, noisy: list[Picture], cleans: list[Picture]
) -> tuple[float, float]:
    """Seconds a megapixel and dB. A time under a second is the median of three."""
    results, seconds = denoiser(bench, noisy)
    if seconds < 1:
        seconds = sorted([seconds, denoiser(bench, noisy)[1], denoiser(bench, noisy)[1]])[1]
    return seconds / megapixels(cleans), mean_psnr(results, cleans)


def run(bench: Bench) -> None:
    cleans = landscapes(bench, "cbsd68/*")[::17]
    noisy = [to_bytes(gaussian_noise(clean, 25, seed)) for seed, clean in enumerate(cleans)]
    points = {name: point(bench, each, noisy, cleans) for name, each in ENTRANTS.items()}
    title = f"{len(cleans)} photographs of CBSD68, sigma 25, user protocol"
    table(
        [title, "dB", "s per megapixel"],
        ([name, f"{score:.2f}", f"{seconds:.3f}"] for name, (seconds, score) in points.items()),
    )
    figure = Figure(figsize=(10, 4.6), layout="constrained")
    axes = figure.subplots()
    # Points lie too close for names, so they are numbered from the best picture down.
    for rank, name in enumerate(sorted(points, key=lambda name: -points[name][1]), 1):
        style = {"color": "C1", "marker": "s"} if name in PEERS else {"color": "C0", "marker": "o"}
        words = name.replace("*", "").replace("`", "").split("(")[0]
        axes.scatter(*points[name], label=f"{rank}  {words}", **style)
        axes.annotate(str(rank), points[name], xytext=(5, 3), textcoords="offset points")
    axes.set(title=title, xscale="log", xlabel="Seconds a megapixel", ylabel="PSNR, dB")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    publish(bench, figure, "tradeoff.svg")
