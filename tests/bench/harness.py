"""What every section of the benchmarks uses: data, scores, timing and tables."""

import subprocess
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import cv2
import numpy as np

from gimp import Gimp, Picture

T = TypeVar("T")


@dataclass(frozen=True)
class Bench:
    data: Path
    build: Path
    scratch: Path
    gimp: Gimp
    every: int
    """1 for the real run. Above that, a section takes only some of its cases."""

    def files(self, pattern: str) -> list[Path]:
        files = sorted(self.data.glob(pattern))
        if not files:
            raise SystemExit(f"No file matches {self.data / pattern}.")
        return files[:: self.every]


def load(path: Path) -> Picture:
    """8-bit grey or RGB."""
    picture: Picture = cv2.imread(str(path), cv2.IMREAD_ANYCOLOR)
    return picture if picture.ndim == 2 else np.ascontiguousarray(picture[..., ::-1])


def save(path: Path, picture: Picture) -> None:
    cv2.imwrite(str(path), picture if picture.ndim == 2 else picture[..., ::-1])


def to_bytes(picture: Picture) -> Picture:
    rounded: Picture = np.clip(np.rint(picture), 0, 255).astype(np.uint8)
    return rounded


def gaussian_noise(clean: Picture, sigma: float, seed: int) -> Picture:
    """The published protocol. The user protocol is to_bytes() of this."""
    noise = np.random.default_rng(seed).standard_normal(clean.shape, np.float32)
    noisy: Picture = clean + np.float32(sigma) * noise
    return noisy


def psnr(picture: Picture, clean: Picture) -> float:
    error = float(np.mean((np.clip(picture, 0, 255).astype(np.float64) - clean) ** 2))
    return float(10 * np.log10(255**2 / max(error, 1e-6)))


def mean_psnr(pictures: Iterable[Picture], cleans: Iterable[Picture]) -> float:
    return float(np.mean([psnr(a, b) for a, b in zip(pictures, cleans, strict=True)]))


def megapixels(pictures: Iterable[Picture]) -> float:
    return sum(picture.shape[0] * picture.shape[1] for picture in pictures) / 1e6


def timed(work: Callable[[], T]) -> tuple[T, float]:
    start = time.perf_counter()
    result = work()
    return result, time.perf_counter() - start


def command_seconds(command: Sequence[str | Path], idle: Sequence[str | Path]) -> float:
    """The time of `command` less that of `idle`, which only reads and writes the same files."""

    def seconds(words: Sequence[str | Path]) -> float:
        return timed(lambda: subprocess.run(words, check=True, capture_output=True))[1]

    overhead = min(seconds(idle), seconds(idle))
    return seconds(command) - overhead


def peak_megabytes(program: str, gimp: Gimp, work: Callable[[], T]) -> tuple[T, float]:
    """Does the work, and watches the peak resident memory of GIMP's plug-in `program`."""
    peak = 0.0
    done = threading.Event()

    def family(process: str) -> list[str]:
        children = Path(f"/proc/{process}/task/{process}/children").read_text().split()
        return [process, *(member for child in children for member in family(child))]

    def watch() -> None:
        nonlocal peak
        while not done.wait(0.02):
            try:
                for process in family(str(gimp.process.pid)):
                    lines = Path(f"/proc/{process}/status").read_text().splitlines()
                    status = dict(line.split(":", 1) for line in lines)
                    if status["Name"].strip() == program[:15] and "VmHWM" in status:
                        peak = max(peak, int(status["VmHWM"].split()[0]) * 1024 / 1e6)
            except (FileNotFoundError, ProcessLookupError):
                continue

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        result = work()
    finally:
        done.set()
        watcher.join()
    return result, peak


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Prints Markdown, each row as soon as it comes."""
    print("| " + " | ".join(header) + " |\n|" + " --- |" * len(header))
    for row in rows:
        print("| " + " | ".join(row) + " |", flush=True)
    print()
