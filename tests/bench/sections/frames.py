"""Denoise Frames: clips, bursts and optical flow beside the peers."""

import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np

import denoisers
from denoisers import Denoiser, Outcome
from gimp import Picture, quote
from harness import (
    Bench,
    gaussian_noise,
    load,
    mean_psnr,
    megapixels,
    peak_megabytes,
    psnr,
    save,
    table,
    timed,
    to_bytes,
)

SIGMA = 20
Flow = Callable[[Bench, list[Picture], float], tuple[Picture, float]]


def add_noise(cleans: list[Picture], sigma: float = SIGMA) -> list[Picture]:
    return [to_bytes(gaussian_noise(clean, sigma, seed)) for seed, clean in enumerate(cleans)]


def open_clip(bench: Bench, frames: list[Picture]) -> tuple[int, list[int]]:
    image, first = bench.gimp.open(frames[0])
    return image, [first, *(bench.gimp.add_layer(image, frame) for frame in frames[1:])]


def frames_call(image: int, layer: int, method: str, options: str) -> str:
    arguments = f"{image} {layer} {quote(method)} 1 {quote(options)}"
    return f"(plug-in-mrf-denoise-frames RUN-NONINTERACTIVE {arguments})"


def ours(method: str = "auto", options: str = "") -> Denoiser:
    def denoise(bench: Bench, frames: list[Picture]) -> Outcome:
        gimp = bench.gimp
        image, layers = open_clip(bench, frames)
        (result, _), seconds = gimp.timed(frames_call(image, layers[0], method, options))
        stack, _ = gimp.timed(f"(vector->list (cadr (gimp-image-get-layers {result})))")
        results = [gimp.read(int(layer)) for layer in reversed(stack)]
        gimp.delete(int(result))
        gimp.delete(image)
        return results, seconds

    return denoise


def opencv(_: Bench, frames: list[Picture]) -> Outcome:
    """The clip is mirrored at its ends, so that every frame has a window of five."""
    padded = frames[2:0:-1] + frames + frames[-2:-4:-1]
    return timed(
        lambda: [
            cv2.fastNlMeansDenoisingMulti(padded, index + 2, 5, None, 17, 3, 15)
            for index in range(len(frames))
        ]
    )


DENOISERS = {
    "OpenCV `fastNlMeansDenoisingMulti`, 5 frames, h=17, 3, 15": opencv,
    "ffmpeg `hqdn3d=16:16:24:24`": denoisers.ffmpeg("hqdn3d=16:16:24:24"),
    "ffmpeg `dctdnoiz=s=17`": denoisers.ffmpeg("dctdnoiz=s=17"),
    "Denoise, on single frames": denoisers.ours(),
    "**Default**": ours(),
    "**`quality=fast`**": ours(options="quality=fast"),
    "**`quality=best`**": ours(options="quality=best"),
    "**`switchable`**": ours("switchable"),
}


def flicker(results: list[Picture], cleans: list[Picture]) -> float:
    """The root mean square change of the error from one frame to the next."""
    errors = np.array(results, np.float32) - np.array(cleans)
    return float(np.sqrt(np.mean(np.diff(errors, axis=0) ** 2)))


def clips(bench: Bench) -> None:
    folders = bench.files("video/*")
    cleans = [[load(path) for path in sorted(folder.iterdir())] for folder in folders]
    noisy = list(map(add_noise, cleans))

    def rows() -> Iterator[list[str]]:
        rival = 0.0
        for name, denoiser in DENOISERS.items():
            results, times = zip(*(denoiser(bench, clip) for clip in noisy), strict=True)
            pairs = list(zip(results, cleans, strict=True))
            rival = rival or sum(times)
            yield [
                name,
                *(f"{mean_psnr(*pair):.2f}" for pair in pairs),
                " / ".join(f"{flicker(*pair):.2f}" for pair in pairs),
                f"{sum(times) / sum(map(megapixels, cleans)):.2f}",
                f"{rival / sum(times):.1f}x",
            ]

    names = [f"{folder.name}, dB" for folder in folders]
    title = f"Sigma {SIGMA}, user protocol"
    table([title, *names, "Flicker", "s per megapixel", "Speed to OpenCV"], rows())


def hand_held(scene: Picture, count: int) -> list[Picture]:
    """Each shot is turned by up to half a degree, and moved by up to 1% of its width."""
    random = np.random.default_rng(1)
    height, width = scene.shape[:2]
    shots = []
    for _ in range(count):
        shake = cv2.getRotationMatrix2D((width / 2, height / 2), random.uniform(-0.5, 0.5), 1.04)
        shake[:, 2] += random.uniform(-0.01, 0.01, 2) * width
        shots.append(cv2.warpAffine(scene, shake, (width, height), flags=cv2.INTER_CUBIC))
    return shots


def burst(bench: Bench) -> None:
    pictures = denoisers.landscapes(bench, "cbsd68/*")
    side = min(int(len(pictures) ** 0.5), 8)
    cleans = hand_held(np.vstack([np.hstack(pictures[i * side :][:side]) for i in range(side)]), 5)
    image, layers = open_clip(bench, add_noise(cleans))

    def row(name: str, options: str) -> list[str]:
        call = frames_call(image, layers[2], "auto", f"output=active {options}")
        ((_, layer), seconds), peak = peak_megabytes(
            "mrf-frames", bench.gimp, lambda: bench.gimp.timed(call)
        )
        score = psnr(bench.gimp.read(int(layer)), cleans[2])
        bench.gimp.timed(f"(gimp-image-remove-layer {image} {layer})")
        return [name, f"{score:.2f}", f"{seconds:.1f}", f"{peak:.0f}"]

    title = f"A simulated hand-held burst, 5 shots of {megapixels(cleans[:1]):.1f} MP"
    table([title, "dB", "s", "Peak MB"], [row("One shot", "radius=0"), row("**Merged**", "")])
    bench.gimp.delete(image)


def our_flow(bench: Bench, pair: list[Picture], sigma: float) -> tuple[Picture, float]:
    first, second, flow = (bench.scratch / name for name in ["first.png", "second.png", "flow"])
    save(first, pair[0])
    save(second, pair[1])
    command: list[str | Path] = [bench.build / "tests/bench/mrf-bench-flow", first, second]
    output = subprocess.run([*command, str(sigma), flow], check=True, stdout=subprocess.PIPE).stdout
    return np.fromfile(flow, np.float32).reshape(*pair[0].shape, 2), float(output)


def opencv_flow(create: Callable[[], cv2.DenseOpticalFlow]) -> Flow:
    return lambda _, pair, __: min(
        (timed(lambda: create().calc(*pair, None)) for _ in range(3)), key=lambda run: run[1]
    )


FLOWS = {
    "OpenCV DeepFlow": opencv_flow(cv2.optflow.createOptFlow_DeepFlow),
    "OpenCV DIS, medium": opencv_flow(
        lambda: cv2.DISOpticalFlow_create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
    ),
    "**Ours**": our_flow,
}


def flow_error(bench: Bench, method: Flow, folder: Path, sigma: float) -> tuple[float, float]:
    """The mean end-point error, and the seconds."""
    pair = [cv2.cvtColor(load(path), cv2.COLOR_RGB2GRAY) for path in sorted(folder.glob("*.png"))]
    truth = cv2.readOpticalFlow(str(next(folder.glob("*.flo"))))
    flow, seconds = method(bench, add_noise(pair, sigma), sigma)
    known = np.abs(truth).max(axis=2) < 1e9
    return float(np.linalg.norm((flow - truth)[known], axis=1).mean()), seconds


def flows(bench: Bench) -> None:
    folders = bench.files("flow/*")

    def rows() -> Iterator[list[str]]:
        rival = 0.0
        for name, method in FLOWS.items():
            clean, noisy = (
                np.array([flow_error(bench, method, folder, sigma) for folder in folders])
                for sigma in (0, 10)
            )
            seconds = clean[:, 1].mean()
            rival = rival or seconds
            yield [
                name,
                *(f"{error:.3f}" for error in clean[:, 0]),
                " / ".join(f"{error:.2f}" for error in noisy[:, 0]),
                f"{seconds:.3f}",
                f"{rival / seconds:.1f}x",
            ]

    names = [folder.name for folder in folders]
    table(["Flow, EPE", *names, "At sigma 10", "s a pair", "Speed to DeepFlow"], rows())


def run(bench: Bench) -> None:
    clips(bench)
    burst(bench)
    flows(bench)
