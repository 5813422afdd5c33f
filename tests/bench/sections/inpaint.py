"""Inpaint: thin and large holes beside the peers, and cost against the size of the hole."""

from collections.abc import Callable, Iterator
from functools import partial

import cv2
import numpy as np
from skimage.restoration import inpaint_biharmonic

from gimp import Picture
from harness import Bench, command_seconds, load, psnr, save, table, timed, to_bytes

Inpainter = Callable[[Bench, Picture, Picture], tuple[Picture, float]]
"""From a damaged picture and its hole (255 inside) to the repair, and the seconds it took."""

GMIC = "G'MIC `inpaint_matchpatch`"


def thin_hole(height: int, width: int, seed: int) -> Picture:
    """Lines of 2-pixel lettering every 55 rows, and five scratches 2 to 5 pixels wide."""
    random = np.random.default_rng(seed)
    hole = np.zeros((height, width), np.uint8)
    for y in range(35, height, 55):
        text = "The quick brown fox jumps over the lazy dog"
        cv2.putText(hole, text, (5, y), cv2.FONT_HERSHEY_SIMPLEX, 0.9, 255, 2)
    for _ in range(5):
        start, end = ((int(random.integers(width)), int(random.integers(height))) for _ in range(2))
        cv2.line(hole, start, end, 255, int(random.integers(2, 6)))
    return hole


def large_hole(height: int, width: int, seed: int) -> Picture:
    """Three discs of radius 32."""
    random = np.random.default_rng(seed)
    hole = np.zeros((height, width), np.uint8)
    for _ in range(3):
        centre = int(random.integers(40, width - 40)), int(random.integers(40, height - 40))
        cv2.circle(hole, centre, 32, 255, -1)
    return hole


def texture(repair: Picture, clean: Picture, hole: Picture) -> float:
    inside = cv2.erode(hole, np.ones((9, 9), np.uint8)) > 0

    def gradient(picture: Picture) -> float:
        return float(np.hypot(*np.gradient(picture.mean(axis=2)))[inside].mean())

    return gradient(repair) / gradient(clean)


def telea(_: Bench, picture: Picture, hole: Picture) -> tuple[Picture, float]:
    return timed(partial(cv2.inpaint, picture, hole, 3, cv2.INPAINT_TELEA))


def biharmonic(_: Bench, picture: Picture, hole: Picture) -> tuple[Picture, float]:
    repair, seconds = timed(partial(inpaint_biharmonic, picture, hole > 0, channel_axis=-1))
    return 255 * repair, seconds


def fsr(_: Bench, picture: Picture, hole: Picture) -> tuple[Picture, float]:
    repair = np.empty_like(picture)
    fast = cv2.xphoto.INPAINT_FSR_FAST
    return repair, timed(partial(cv2.xphoto.inpaint, picture, ~hole, repair, fast))[1]


def gmic(bench: Bench, picture: Picture, hole: Picture) -> tuple[Picture, float]:
    damaged, mask, repair = (bench.scratch / f"{name}.bmp" for name in ("in", "hole", "out"))
    save(damaged, picture)
    save(mask, hole)
    start = ["gmic", "-v", "-1", str(damaged), str(mask), "channels[1]", "0"]
    end = ["output[0]", str(repair)]
    seconds = command_seconds([*start, "inpaint_matchpatch[0]", "[1]", *end], [*start, *end])
    return load(repair), seconds


def call(bench: Bench, image: int, layer: int, method: str = "auto") -> float:
    code = f'(plug-in-mrf-inpaint RUN-NONINTERACTIVE {image} {layer} "{method}" -1 "")'
    return bench.gimp.timed(code)[1]


def ours(method: str) -> Inpainter:
    def inpaint(bench: Bench, picture: Picture, hole: Picture) -> tuple[Picture, float]:
        image, layer = bench.gimp.open(picture)
        bench.gimp.select(image, hole)
        seconds = call(bench, image, layer, method)
        repair = bench.gimp.read(bench.gimp.number(f"(gimp-image-flatten {image})"))
        bench.gimp.delete(image)
        return repair, seconds

    return inpaint


ENTRANTS: dict[str, Inpainter] = {
    GMIC: gmic,
    "OpenCV Telea": telea,
    "scikit-image biharmonic": biharmonic,
    "OpenCV FSR, fast": fsr,
    "**Default**": ours("auto"),
}
THIN_METHODS = ["patches", "switchable", "gaussian", "foe", "bp-student", "bp-foe"]
LARGE_METHODS = ["switchable", "gaussian"]


def race(bench: Bench, large: bool) -> None:
    cleans = [load(path) for path in sorted(bench.data.glob("cbsd68/*"))[:: 9 * bench.every]]
    make_hole = large_hole if large else thin_hole
    holes = [make_hole(len(clean), len(clean[0]), seed) for seed, clean in enumerate(cleans)]
    methods = {f"`{name}`": ours(name) for name in (LARGE_METHODS if large else THIN_METHODS)}

    def rows() -> Iterator[list[str]]:
        times: dict[str, float] = {}
        for name, inpainter in (ENTRANTS | methods).items():
            scores, textures, times[name] = [], [], 0
            for clean, hole in zip(cleans, holes, strict=True):
                repair, seconds = inpainter(bench, clean & ~hole[..., None], hole)
                times[name] += seconds / len(cleans)
                scores.append(psnr(to_bytes(repair)[hole > 0], clean[hole > 0]))
                if large:
                    textures.append(texture(repair, clean, hole))
            yield [
                name,
                f"{np.mean(scores):.2f}",
                *([f"{np.median(textures):.2f}"] if large else []),
                f"{times[name]:.3f}",
                f"{times[GMIC] / times[name]:.1f}x",
            ]

    title = f"{'Large' if large else 'Thin'} holes, every ninth CBSD68 image"
    table([title, "dB", *(["Texture"] if large else []), "s", "Speed to G'MIC"], rows())


def scale(bench: Bench) -> Iterator[list[str]]:
    def rectangle(side: int) -> str:
        return f"gimp-image-select-rectangle {{}} CHANNEL-OP-REPLACE 2000 1500 {side} {side}"

    corners = "#(0 0 3 0 6000 4000 5997 4000)"
    scratch = f"gimp-image-select-polygon {{}} CHANNEL-OP-REPLACE 8 {corners}"
    cases = {
        (6000, 4000): {
            "A 200x200 hole": rectangle(200),
            "An 800x800 hole": rectangle(800),
            "A 3-pixel scratch from corner to corner": scratch,
        },
        (12000, 8400): {"A 5x5 speck": rectangle(5)},
    }
    picture = load(bench.files("cbsd68/*")[0])
    for size, selections in cases.items():
        image, layer = bench.gimp.open(picture, size=size)
        for name, selection in selections.items():
            bench.gimp.timed(f"({selection.format(image)})")
            yield [name, f"{size[0] * size[1] / 1e6:.0f}", f"{call(bench, image, layer):.3f}"]
        bench.gimp.delete(image)


def run(bench: Bench) -> None:
    race(bench, large=False)
    race(bench, large=True)
    table(["Selection", "Megapixels", "s"], scale(bench))
