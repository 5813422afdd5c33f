"""Commands: whole runs, with their start-up and their files."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from denoisers import landscapes
from harness import Bench, gaussian_noise, save, table, timed, to_bytes

# The files' number, width, height, extension and type of sample.
CASES = [
    (1, 64, 64, "png", "uint8"),
    (20, 480, 320, "jpg", "uint8"),
    (1, 1728, 1152, "jpg", "uint8"),
    (1, 6000, 4000, "jpg", "uint8"),
    (1, 6000, 4000, "png", "uint8"),
    (1, 6000, 4000, "tif", "uint16"),
    (1, 6000, 4000, "tif", "float32"),
    (1, 12240, 8160, "jpg", "uint8"),
]
WHITES = {"uint8": 255, "uint16": 65535, "float32": 1}


def rows(bench: Bench) -> Iterator[list[str]]:
    root, inputs, outputs = (bench.scratch / name for name in ("root", "inputs", "outputs"))
    install: list[str | Path] = ["meson", "install", "--no-rebuild", "--quiet", "--destdir", root]
    subprocess.run(install, cwd=bench.build, check=True)
    own = subprocess.getoutput("pkg-config --variable=pluginsdir gegl-0.4")
    settings = {
        "GEGL_PATH": f"{own}:{bench.build}/plugins/gegl",
        "XDG_CACHE_HOME": str(bench.scratch),
    }

    def seconds(*words: str | Path) -> float:
        environment = os.environ | settings
        return timed(
            lambda: subprocess.run(words, env=environment, check=True, capture_output=True)
        )[1]

    command = next(root.glob("**/bin/gimp-mrf"))
    tile = to_bytes(gaussian_noise(landscapes(bench, "cbsd68/*")[0], 25, 0))
    for count, width, height, extension, kind in CASES:
        if width * height * bench.every > 100e6:
            continue
        inputs.mkdir()
        outputs.mkdir()
        picture = np.tile(tile, (height // len(tile) + 1, width // len(tile[0]) + 1, 1))
        picture = (picture[:height, :width] * np.float32(WHITES[kind] / 255)).astype(kind)
        files = [inputs / f"{i}.{extension}" for i in range(count)]
        for file in files:
            save(file, picture)
        ours: list[str | Path] = [command, "denoise", inputs, "-o", outputs, "--overwrite"]
        idle = min(seconds(*ours, "-s", "0") for _ in range(1 if width > 2000 else 2))
        times = [
            seconds(*ours),
            idle,
            sum(seconds("gegl", f, "-o", outputs / f.name, "--", "mrf:denoise") for f in files),
        ]
        shutil.rmtree(inputs)
        shutil.rmtree(outputs)
        yield [f"{count} of {width}x{height}, {kind} {extension}", *(f"{t:.1f}" for t in times)]


def run(bench: Bench) -> None:
    header = [
        "Files: seconds",
        "`gimp-mrf denoise`",
        "The same with `-s 0`",
        "`gegl`, for each file",
    ]
    table(header, rows(bench))
