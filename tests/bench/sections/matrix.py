"""The matrix kernel: billions of multiply-adds a second on one core."""

import subprocess

from harness import Bench, table


def run(bench: Bench) -> None:
    program = bench.build / "tests/bench/mrf-bench-matrix"
    lines = subprocess.run([program], check=True, capture_output=True, text=True).stdout
    header = ["Step, for 180 cliques", "OpenBLAS `sgemm`", "Ours", "Ours in 16 bits"]
    table(header, (line.split("|") for line in lines.splitlines()))
