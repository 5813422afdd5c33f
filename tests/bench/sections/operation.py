"""The GEGL operation, beside the plug-in and GEGL's own denoisers."""

import os
import subprocess
from collections.abc import Iterator
from unittest.mock import patch

import numpy as np

from denoisers import gegl, landscapes, mosaic, ours
from harness import Bench, gaussian_noise, megapixels, psnr, table, to_bytes

# An operation, and the most pixels that GEGL asks it for at once.
CASES = [
    ("mrf:denoise", 1 << 20),
    ("mrf:denoise", 1 << 14),
    ("mrf:denoise quality=fast", 1 << 20),
    ("gegl:noise-reduction iterations=4", 1 << 20),
    ("gegl:denoise-dct sigma=20", 1 << 20),
]


def run(bench: Bench) -> None:
    clean = mosaic(landscapes(bench, "cbsd68/*"))
    noisy = to_bytes(gaussian_noise(clean, 25, 0))
    own = subprocess.getoutput("pkg-config --variable=pluginsdir gegl-0.4")
    size = megapixels([clean])

    def rows() -> Iterator[list[str]]:
        (layer,), seconds = ours()(bench, [noisy])
        yield ["The plug-in", "", f"{psnr(layer, clean):.2f}", f"{seconds / size:.3f}", ""]
        for operation, chunk in CASES:
            settings = {
                "GEGL_PATH": f"{own}:{bench.build}/plugins/gegl",
                "GEGL_CHUNK_SIZE": str(chunk),
            }
            with patch.dict(os.environ, settings):
                (result,), seconds = gegl(operation)(bench, [noisy])
            differing = np.count_nonzero(result != to_bytes(layer))
            figures = [str(chunk), f"{psnr(result, clean):.2f}", f"{seconds / size:.3f}"]
            yield [f"`{operation}`", *figures, str(differing) if operation == "mrf:denoise" else ""]

    title = f"{size:.1f} MP of CBSD68, sigma 25, by the `gegl` command"
    table([title, "Pixels a chunk", "dB", "s per megapixel", "Values unlike the plug-in's"], rows())
