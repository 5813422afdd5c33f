"""Measures the plug-ins through Script-Fu beside their peers, and prints Markdown.

A section is a file in sections/ with a function run(bench), and a docstring for its title.
"""

import argparse
import importlib
import os
import sys
import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path

from gimp import Gimp
from harness import Bench, timed


def processor() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    names = [line.split(":")[1].strip() for line in lines if line.startswith("model name")]
    return f"{len(os.sched_getaffinity(0))} cores of {names[0] if names else os.uname().machine}"


def main() -> None:
    known = sorted(path.stem for path in (Path(__file__).parent / "sections").glob("*.py"))
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder of the data sets")
    parser.add_argument("sections", nargs="*", help=f"{', '.join(known)}; all by default")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth case")
    parser.add_argument("--build", type=Path, default=Path("build"), help="meson's folder")
    arguments = parser.parse_intermixed_args()
    for name in set(arguments.sections) - set(known):
        parser.error(f"there is no section {name}; choose from {', '.join(known)}")
    if not arguments.data.is_dir():
        parser.error(f"{arguments.data} is not a folder")

    print(f"Measured on {processor()}.\n")
    build = arguments.build.resolve()
    with tempfile.TemporaryDirectory() as scratch, closing(Gimp(build, Path(scratch))) as gimp:
        bench = Bench(arguments.data, build, Path(scratch), gimp, max(arguments.every, 1))
        gimp.timed("(gimp-version)")
        for name in arguments.sections or known:
            section = importlib.import_module(f"sections.{name}")
            print(f"## {str(section.__doc__).splitlines()[0].rstrip('.')}\n")
            _, seconds = timed(partial(section.run, bench))
            print(f"{name} took {seconds:.0f} s", file=sys.stderr)


if __name__ == "__main__":
    main()
