"""One headless GIMP that evaluates Script-Fu for as long as the benchmarks run."""

import os
import select
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Picture = NDArray[Any]
"""Rows, columns and perhaps channels (grey or RGB, then alpha), on the 0 to 255 scale."""

U8, U16, FLOAT = "PRECISION-U8-GAMMA", "PRECISION-U16-GAMMA", "PRECISION-FLOAT-GAMMA"

# A reply ends with a form feed. Script-Fu cannot flush a port, so each reply has a port of its own.
SERVER = """
(let ((requests (open-input-file (getenv "REQUESTS"))))
  (do ((code (read requests) (read requests))) ((eof-object? code))
    (let* ((start (gettimeofday))
           (values (eval code))
           (end (gettimeofday))
           (port (open-output-file (getenv "REPLIES"))))
      (for-each (lambda (value) (display value port) (write-char (integer->char 31) port))
                (cons (+ (* 1000000 (- (car end) (car start))) (- (cadr end) (cadr start)))
                      (if (list? values) values (list values))))
      (write-char (integer->char 12) port)
      (close-output-port port))))
"""


def quote(text: object) -> str:
    """A Scheme string."""
    return '"' + str(text).replace("\\", "\\\\").replace('"', '\\"') + '"'


class Gimp:
    def __init__(self, build: Path, scratch: Path) -> None:
        self._file = scratch / "pixels"
        pipes = {"REQUESTS": str(scratch / "requests"), "REPLIES": str(scratch / "replies")}
        for pipe in pipes.values():
            os.mkfifo(pipe)
        self._requests, self._replies = (os.open(pipe, os.O_RDWR) for pipe in pipes.values())
        session = Path(__file__).resolve().parents[1] / "gimp/session.sh"
        script = 'source "$0"; session_start "$1" "$2" despeckle; session_batch "$3" >&2'
        helper = build / "tests/bench/mrf-bench-pixels"
        self.process = subprocess.Popen(
            ["bash", "-c", script, session, build, helper, SERVER], env=os.environ | pipes
        )

    def close(self) -> None:
        os.close(self._requests)
        self.process.wait()

    def timed(self, code: str) -> tuple[list[str], float]:
        """The values of one expression, and the seconds that it took by GIMP's clock."""
        os.write(self._requests, code.encode() + b"\n")
        reply = b""
        while not reply.endswith(b"\f"):
            if select.select([self._replies], [], [], 1)[0]:
                reply += os.read(self._replies, 1 << 16)
            elif self.process.poll() is not None:
                raise RuntimeError(f"GIMP stopped at {code}")
        microseconds, *values, _ = reply.decode().split("\x1f")
        return values, float(microseconds) / 1e6

    def number(self, code: str) -> int:
        """The first value of an expression, such as an image's or a layer's identifier."""
        return int(self.timed(code)[0][0])

    def open(
        self, picture: Picture, precision: str = U8, size: tuple[int, int] | None = None
    ) -> tuple[int, int]:
        """A new image and its one layer. The picture repeats to fill `size` (width, height)."""
        width, height = size or (picture.shape[1], picture.shape[0])
        base = "RGB" if np.atleast_3d(picture).shape[2] >= 3 else "GRAY"
        image = self.number(f"(gimp-image-new-with-precision {width} {height} {base} {precision})")
        return image, self.add_layer(image, picture, size)

    def add_layer(self, image: int, picture: Picture, size: tuple[int, int] | None = None) -> int:
        """A new layer on top."""
        width, height = size or (picture.shape[1], picture.shape[0])
        kind = ["GRAY", "GRAYA", "RGB", "RGBA"][np.atleast_3d(picture).shape[2] - 1]
        layer = self.number(
            f'(gimp-layer-new {image} {width} {height} {kind}-IMAGE "Layer" 100 LAYER-MODE-NORMAL)'
        )
        self.timed(f"(gimp-image-insert-layer {image} {layer} 0 0)")
        self.write(layer, picture)
        return layer

    def select(self, image: int, mask: Picture) -> None:
        """Replaces the selection; 255 is selected."""
        height, width = mask.shape
        channel = self.number(f'(gimp-channel-new {image} {width} {height} "" 100 \'(0 0 0))')
        self.timed(f"(gimp-image-insert-channel {image} {channel} 0 0)")
        self.write(channel, mask)
        self.timed(f"(gimp-image-select-item {image} CHANNEL-OP-REPLACE {channel})")
        self.timed(f"(gimp-image-remove-channel {image} {channel})")

    def write(self, drawable: int, picture: Picture) -> None:
        planes = np.atleast_3d(picture).transpose(2, 0, 1)
        (np.ascontiguousarray(planes, np.float32) / np.float32(255)).tofile(self._file)
        height, width = picture.shape[:2]
        self.timed(f"(mrf-bench-write {drawable} {quote(self._file)} {width} {height})")

    def read(self, drawable: int) -> Picture:
        """Floats; a drawable with one channel gives two dimensions."""
        width = self.number(f"(gimp-drawable-width {drawable})")
        height = self.number(f"(gimp-drawable-height {drawable})")
        self._file.unlink(missing_ok=True)
        self.timed(f"(mrf-bench-read {drawable} {quote(self._file)})")
        planes = np.fromfile(self._file, np.float32).reshape(-1, height, width) * np.float32(255)
        picture: Picture = planes[0] if len(planes) == 1 else planes.transpose(1, 2, 0)
        return picture

    def delete(self, image: int) -> None:
        self.timed(f"(gimp-image-delete {image})")
