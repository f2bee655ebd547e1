#!/usr/bin/env python3
"""Fails if includes run in a circle, or upward through the folders.

A source file and its header count as one, so it is a circle when a.c includes b.h and b.c includes
a.h. Also fails for a folder with too many source files.
"""

import re
import sys
from collections import Counter
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SUFFIXES = {".c", ".h", ".cu", ".cuh"}
MOST_FILES = 30

# A file may include from its own layer and from those before it.
LAYERS = [
    "common/",
    "kernels/text/",
    "kernels/geometry/",
    "kernels/warp/",
    "kernels/color/",
    "kernels/sample/",
    "kernels/recode/",
    "kernels/compose/",
    "kernels/tensor/",
    "kernels/bits/",
    "kernels/dither/",
    "kernels/fields/",
    "kernels/bayer/",
    "kernels/",
    "gst/public/",
    "gst/log.",
    "gst/readers/",
    "gst/caps/",
    "gst/memory/",
    "gst/view/",
    "gst/base/",
    "gst/deinterlace/",
    "gst/mixer/",
    "gst/tensor/",
    "gst/api/",
    "gst/elements/",
    "gst/python/",
    "tests/",
]


def layer(path: str) -> int:
    for index, prefix in enumerate(LAYERS):
        if path.startswith(prefix):
            return index
    sys.exit(f"{path} is in no layer; add its folder to {Path(__file__).name}")


def read_includes() -> dict[str, list[str]]:
    """The project's own headers that each of its files includes."""
    includes = {}
    for floor in ["common", "kernels", "gst"]:
        for file in sorted((ROOT / floor).rglob("*")):
            if file.suffix in SUFFIXES:
                names = re.findall(r'^\s*#\s*include "(.+)"', file.read_text("utf-8"), re.MULTILINE)
                includes[str(file.relative_to(ROOT))] = [n for n in names if (ROOT / n).exists()]
    return includes


def module(path: str) -> str:
    return str(Path(path).with_suffix(""))


def find_circles(includes: dict[str, list[str]]) -> list[str]:
    graph: dict[str, set[str]] = {}
    for path, headers in includes.items():
        graph.setdefault(module(path), set()).update({module(h) for h in headers} - {module(path)})
    circles: list[str] = []
    while True:
        try:
            TopologicalSorter(graph).prepare()
            return circles
        except CycleError as error:
            circle = error.args[1][::-1]
            circles.append("a circle: " + " -> ".join(circle))
            graph[circle[0]].remove(circle[1])


def main() -> None:
    includes = read_includes()
    faults = find_circles(includes)
    for path, headers in includes.items():
        faults += [f"upward: {path} includes {h}" for h in headers if layer(h) > layer(path)]
    for folder, count in Counter(Path(path).parent for path in includes).items():
        if count > MOST_FILES:
            faults.append(f"{folder} has {count} source files, more than {MOST_FILES}")
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
