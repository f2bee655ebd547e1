#!/usr/bin/env python3
"""Runs each recipe of docs/cookbook.md and compares what it writes with the pictures shown.

A recipe is a `sh` or `python` block; it runs in a copy of docs/images. With --keep it runs in
docs/images itself, which renews the pictures. Files other than pictures must not be empty, and are
removed.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import tap

DOCS = Path(__file__).resolve().parents[2] / "docs"
RECIPE = re.compile(r"^```(sh|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)
IMPORT = re.compile(r"^(?:import |from |gi\.require_version).*", re.MULTILINE)
OPTIONAL_ELEMENTS = ["interlace", "jpegenc", "x264enc"]  # not every distribution has them
TOLERANCE = 2  # codes; sines differ in their last bit between math libraries


def command_for(language: str, code: str) -> list[str]:
    if language == "sh":
        return ["sh", "-ec", code]
    return [tap.python_with("\n".join(IMPORT.findall(code))), "-c", code]


def pixels(picture: Path) -> bytes:
    command = "gst-launch-1.0 -q fdsrc ! pngdec ! fdsink"
    with picture.open("rb") as file:
        return subprocess.run(command.split(), stdin=file, capture_output=True, check=True).stdout


def skip_without_elements(code: str) -> None:
    for name in OPTIONAL_ELEMENTS:
        exists = ["gst-inspect-1.0", "--exists", name]
        if name in code and subprocess.run(exists, check=False).returncode != 0:
            raise tap.Skip(f"there is no {name}")


def run_recipe(language: str, code: str, folder: Path) -> None:
    skip_without_elements(code)
    command = command_for(language, code)
    for picture in folder.glob("*.png"):
        os.utime(picture, (0, 0))
    before = set(folder.iterdir())
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert result.returncode == 0 and "WARNING" not in result.stderr, result.stderr
    written = [picture for picture in folder.glob("*.png") if picture.stat().st_mtime > 0]
    others = set(folder.iterdir()) - before - set(written)
    assert written or others, "the recipe wrote nothing"
    for file in others:
        assert file.stat().st_size > 0, f"{file.name} is empty"
        file.unlink()
    for picture in written:
        made, shown = pixels(picture), pixels(DOCS / "images" / picture.name)
        same = len(made) == len(shown) and all(abs(a - b) <= TOLERANCE for a, b in zip(made, shown))
        assert same, f"{picture.name} is not the picture in the docs; see tools/make-pictures"


def run_all(folder: Path) -> None:
    cases = {}
    for section in re.split(r"^## ", (DOCS / "cookbook.md").read_text("utf-8"), flags=re.MULTILINE):
        title = section.partition("\n")[0]
        for number, (language, code) in enumerate(RECIPE.findall(section), 1):
            cases[f"{title} ({number})"] = partial(run_recipe, language, code, folder)
    tap.run(cases)


if "--keep" in sys.argv:
    run_all(DOCS / "images")
else:
    with tempfile.TemporaryDirectory() as scratch:
        run_all(shutil.copytree(DOCS, Path(scratch) / "docs") / "images")
