"""Our denoiser and its peers, each as a function from pictures to results and seconds."""

from collections.abc import Callable
from functools import partial

import cv2
import numpy as np

from gimp import FLOAT, U8, Picture, quote
from harness import Bench, command_seconds, load, save, timed

Outcome = tuple[list[Picture], float]
Denoiser = Callable[[Bench, list[Picture]], Outcome]


def denoise_call(image: int, layer: int, method: str = "auto", options: str = "") -> str:
    arguments = f"{image} {layer} {quote(method)} 1 {quote(options)}"
    return f"(plug-in-mrf-denoise RUN-NONINTERACTIVE {arguments})"


def ours(method: str = "auto", options: str = "") -> Denoiser:
    """The whole Script-Fu call, with undo on. Pictures of floats become float images."""

    def denoise(bench: Bench, pictures: list[Picture]) -> Outcome:
        results, total = [], 0.0
        for picture in pictures:
            image, layer = bench.gimp.open(picture, U8 if picture.dtype == np.uint8 else FLOAT)
            values, seconds = bench.gimp.timed(denoise_call(image, layer, method, options))
            results.append(bench.gimp.read(int(values[0])))
            total += seconds
            bench.gimp.delete(image)
        return results, total

    return denoise


def each(function: Callable[[Picture], Picture]) -> Denoiser:
    return lambda _, pictures: timed(lambda: [function(picture) for picture in pictures])


opencv = each(partial(cv2.fastNlMeansDenoising, h=23, templateWindowSize=3, searchWindowSize=21))
median = each(partial(cv2.medianBlur, ksize=3))


# The programs below start once, and get pictures of one size as a single tall one. G'MIC and
# ffmpeg cut it up again; GEGL and Despeckle see the neighbouring picture at a border.


def unstack(stack: Picture, pictures: list[Picture], seconds: float) -> Outcome:
    return np.split(stack, len(pictures)), seconds


def on_file(
    command: Callable[[str, str, list[Picture], list[str]], list[str]], work: list[str]
) -> Denoiser:
    def denoise(bench: Bench, pictures: list[Picture]) -> Outcome:
        source, result = bench.scratch / "peer-in.png", bench.scratch / "peer-out.png"
        save(source, np.concatenate(pictures))
        words = partial(command, str(source), str(result), pictures)
        seconds = command_seconds(words(work), words([]))
        return unstack(load(result), pictures, seconds)

    return denoise


def gegl(operation: str) -> Denoiser:
    return on_file(
        lambda source, result, _, work: ["gegl", source, "-o", result, "--", *work, "gegl:nop"],
        operation.split(),
    )


def gmic(command: str) -> Denoiser:
    return on_file(
        lambda source, result, pictures, work: [
            *f"gmic -v -1 {source} split y,{len(pictures)}".split(),
            *work,
            *f"append y cut 0,255 round output {result}".split(),
        ],
        command.split(),
    )


def ffmpeg(graph: str) -> Denoiser:
    def denoise(bench: Bench, pictures: list[Picture]) -> Outcome:
        source, result = bench.scratch / "peer-in.rgb", bench.scratch / "peer-out.rgb"
        stack = np.concatenate(pictures)
        stack.tofile(source)
        raw = ["-f", "rawvideo", "-pix_fmt", "rgb24"]
        size = f"{pictures[0].shape[1]}x{pictures[0].shape[0]}"
        start = ["ffmpeg", "-y", *raw, "-s", size, "-i", str(source), "-vf"]
        seconds = command_seconds([*start, graph, *raw, result], [*start, "null", *raw, result])
        return unstack(np.fromfile(result, np.uint8).reshape(stack.shape), pictures, seconds)

    return denoise


def despeckle(bench: Bench, pictures: list[Picture]) -> Outcome:
    """Adaptive at radius 2, with no black or white level."""
    image, layer = bench.gimp.open(np.concatenate(pictures))
    _, seconds = bench.gimp.timed(
        f"(plug-in-despeckle RUN-NONINTERACTIVE {image} {layer} 2 1 -1 256)"
    )
    stack = bench.gimp.read(layer)
    bench.gimp.delete(image)
    return unstack(stack, pictures, seconds)


def landscapes(bench: Bench, pattern: str) -> list[Picture]:
    """The Berkeley photographs have one size once the upright ones are turned."""
    pictures = map(load, bench.files(pattern))
    return [np.ascontiguousarray(np.rot90(p) if len(p) > p.shape[1] else p) for p in pictures]


def mosaic(pictures: list[Picture]) -> Picture:
    """A square of up to 36 of them."""
    side = min(int(len(pictures) ** 0.5), 6)
    return np.concatenate([np.hstack(pictures[row * side :][:side]) for row in range(side)])
