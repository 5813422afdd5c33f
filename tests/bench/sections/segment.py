"""Segment: cut-outs from strokes, max-flow, and large pictures."""

import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from gimp import Picture, quote
from harness import Bench, gaussian_noise, load, peak_megabytes, save, table, timed, to_bytes

OBJECT, BACKGROUND = 1, 2
LARGE = (6000, 4000)


@dataclass(frozen=True)
class Case:
    picture: Picture
    labels: Picture
    truth: Picture

    def strokes(self) -> Picture:
        """Green and red on transparent grey."""
        inks = np.array([[128, 128, 128, 0], [0, 255, 0, 255], [255, 0, 0, 255]], np.uint8)
        painted: Picture = inks[self.labels]
        return painted

    def iou(self, kept: Picture) -> float:
        known, wanted = self.truth != 128, self.truth == 255
        return float((kept & wanted).sum() / ((kept | wanted) & known).sum())


Segmenter = Callable[[Bench, Case], tuple[Picture, float]]
"""Gives the pixels that are kept, and the seconds."""


def load_case(path: Path) -> Case:
    folder = path.parents[1]
    labels = np.array(Image.open(folder / f"images-labels/{path.stem}-anno.png"))
    truth = np.array(Image.open(folder / f"images-gt/{path.stem}.png").convert("L"))
    return Case(load(path), np.where(labels > BACKGROUND, 0, labels), truth)


def call(image: int, layer: int, strokes: int, options: str = "") -> str:
    return f"(plug-in-mrf-segment RUN-NONINTERACTIVE {image} {layer} {strokes} {quote(options)})"


def ours(options: str = "") -> Segmenter:
    def segment(bench: Bench, case: Case) -> tuple[Picture, float]:
        gimp = bench.gimp
        image, layer = gimp.open(case.picture)
        values, seconds = gimp.timed(
            call(image, layer, gimp.add_layer(image, case.strokes()), options)
        )
        mask = gimp.read(gimp.number(f"(gimp-layer-get-mask {values[0]})"))
        gimp.delete(image)
        return mask >= 127.5, seconds

    return segment


def grabcut(_bench: Bench, case: Case) -> tuple[Picture, float]:
    mask = np.array([cv2.GC_PR_BGD, cv2.GC_FGD, cv2.GC_BGD], np.uint8)[case.labels]
    models = np.zeros((1, 65)), np.zeros((1, 65))
    cv2.setRNGSeed(0)
    seconds = timed(
        partial(cv2.grabCut, case.picture, mask, (0, 0, 0, 0), *models, 5, cv2.GC_INIT_WITH_MASK)
    )[1]
    return (mask == cv2.GC_FGD) | (mask == cv2.GC_PR_FGD), seconds


def watershed(_bench: Bench, case: Case) -> tuple[Picture, float]:
    regions, seconds = timed(partial(cv2.watershed, case.picture, case.labels.astype(np.int32)))
    return regions == OBJECT, seconds


def score(bench: Bench, cases: list[Case], segmenter: Segmenter) -> tuple[float, float]:
    results = [segmenter(bench, case) for case in cases]
    ious = [case.iou(kept) for case, (kept, _) in zip(cases, results, strict=True)]
    return float(np.mean(ious)), float(np.mean([seconds for _, seconds in results]))


def quality(bench: Bench, cases: list[Case]) -> Iterator[list[str]]:
    noisy = [
        replace(case, picture=to_bytes(gaussian_noise(case.picture, 25, seed)))
        for seed, case in enumerate(cases)
    ]
    iou, rival = score(bench, cases, grabcut)
    yield ["OpenCV grabCut, 5 iterations", f"{iou:.3f}", "", f"{rival:.3f}", ""]
    entrants = {
        "OpenCV watershed": watershed,
        "**Default**: the switch graph": ours(),
        "**`feedback=yes`**": ours("feedback=yes"),
        "**`links=contrast`**": ours("links=contrast"),
    }
    for name, segmenter in entrants.items():
        iou, seconds = score(bench, cases, segmenter)
        noisy_iou = score(bench, noisy, segmenter)[0]
        yield [name, f"{iou:.3f}", f"{noisy_iou:.3f}", f"{seconds:.3f}", f"{rival / seconds:.1f}x"]


def inside_core(bench: Bench, task: str, case: Case) -> list[float]:
    files = bench.scratch / "photograph.bmp", bench.scratch / "strokes.bmp"
    save(files[0], case.picture)
    save(files[1], case.strokes()[..., :3])
    program = bench.build / "tests/bench/segment/mrf-bench-segment"
    output = subprocess.run([program, task, *files], check=True, stdout=subprocess.PIPE).stdout
    return [float(word) for word in output.split()]


def flows(bench: Bench, cases: list[Case]) -> Iterator[list[str]]:
    means = np.mean([inside_core(bench, "flow", case) for case in cases], axis=0).reshape(2, 2)
    for name, (own, rival) in zip(["Top level", "Full size"], means, strict=True):
        yield [name, f"{1000 * own:.2f}", f"{1000 * rival:.2f}", f"{rival / own:.1f}x"]


def large(bench: Bench, small: Case) -> list[str]:
    """Enlarged, with noise so that the finest levels are not blank."""
    picture = cv2.resize(small.picture, LARGE, interpolation=cv2.INTER_CUBIC)
    labels, truth = (
        cv2.resize(plane, LARGE, interpolation=cv2.INTER_NEAREST_EXACT)
        for plane in (small.labels, small.truth)
    )
    case = Case(to_bytes(gaussian_noise(picture, 3, 0)), labels, truth)
    (kept, seconds), peak = peak_megabytes("mrf-segment", bench.gimp, lambda: ours()(bench, case))
    previews = [f"{preview:.3f}" for preview in inside_core(bench, "preview", case)]
    ious = f"{case.iou(kept):.3f}", f"{small.iou(ours()(bench, small)[0]):.3f}"
    return [f"{seconds:.2f}", f"{peak:.0f}", *previews, *ious]


def run(bench: Bench) -> None:
    cases = [load_case(path) for path in bench.files("scribbles/images/*")]
    table(
        ["The given strokes only", "IoU", "With sigma 25", "s an image", "Speed to grabCut"],
        quality(bench, cases),
    )
    table(["Max-flow, the same graphs", "Ours, ms", "libmaxflow, ms", "Speed"], flows(bench, cases))
    header = [
        "24 megapixels: s",
        "MB",
        "Preview, whole: s",
        "At 100%: s",
        "IoU",
        "Before enlarging",
    ]
    table(header, [large(bench, load_case(bench.data / "scribbles/images/326038.jpg"))])
