"""Denoise: quality and speed beside the peers."""

from collections.abc import Iterator

import denoisers
from denoisers import Denoiser, ours
from gimp import Picture
from harness import Bench, gaussian_noise, mean_psnr, megapixels, table, to_bytes

OPENCV = "OpenCV `fastNlMeansDenoising(rgb, h=23, 3, 21)`"
DCTDNOIZ = "ffmpeg `dctdnoiz=s=20`"
RIVALS = {OPENCV: denoisers.opencv, DCTDNOIZ: denoisers.ffmpeg("dctdnoiz=s=20")}
OURS = {
    "**Default**": ours(),
    "**`quality=fast`**": ours(options="quality=fast"),
    "**`quality=best`**": ours(options="quality=best"),
    "**`switchable`**": ours("switchable"),
}
OTHERS = {
    "GIMP's Noise Reduction, 4": denoisers.gegl("gegl:noise-reduction iterations=4"),
    "`gegl:denoise-dct sigma=20`": denoisers.gegl("gegl:denoise-dct sigma=20"),
    "ffmpeg `nlmeans=s=16`": denoisers.ffmpeg("nlmeans=s=16"),
    "G'MIC `denoise 10,8,5,6,1`": denoisers.gmic("denoise 10,8,5,6,1"),
}


def race(bench: Bench, title: str, cleans: list[Picture], entrants: dict[str, Denoiser]) -> None:
    noisy = [to_bytes(gaussian_noise(clean, 25, seed)) for seed, clean in enumerate(cleans)]

    def rows() -> Iterator[list[str]]:
        rival_seconds: list[float] = []
        for name, denoiser in (RIVALS | entrants).items():
            results, seconds = denoiser(bench, noisy)
            ratios = [f"{rival / seconds:.1f}x" for rival in rival_seconds]
            if name in RIVALS:
                rival_seconds.append(seconds)
            yield [
                name,
                f"{mean_psnr(results, cleans):.2f}",
                f"{seconds / megapixels(cleans):.3f}",
                *(["", ""] if name in RIVALS else ratios),
            ]

    table([title, "dB", "s per megapixel", "Speed to OpenCV", "To dctdnoiz"], rows())


def run(bench: Bench) -> None:
    cleans = denoisers.landscapes(bench, "cbsd68/*")
    race(bench, "CBSD68, sigma 25, user protocol", cleans, OTHERS | OURS)
    mosaic = denoisers.mosaic(cleans)
    race(bench, f"The same, as one picture of {megapixels([mosaic]):.1f} MP", [mosaic], OURS)
