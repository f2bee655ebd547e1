#!/usr/bin/env python3
"""Runs each recipe of docs/cookbook.md and compares what it writes with the pictures shown.

A recipe is a `sh` or `python` block; it runs in a copy of docs/images. With --keep it runs in
docs/images itself, which renews the pictures.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

DOCS = Path(__file__).resolve().parents[2] / "docs"
RECIPE = re.compile(r"^```(sh|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)
TOLERANCE = 2  # codes; sines differ in their last bit between math libraries


def succeeds(*command: str) -> bool:
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


def interpreter(language: str) -> list[str] | None:
    if language == "sh":
        return ["sh", "-ec"]
    probe = "import gi; gi.require_version('GstController', '1.0')"
    usable = (python for python in (sys.executable, "/usr/bin/python3") if shutil.which(python))
    return next(([python, "-c"] for python in usable if succeeds(python, "-c", probe)), None)


def pixels(picture: Path) -> bytes:
    command = "gst-launch-1.0 -q fdsrc ! pngdec ! fdsink"
    with picture.open("rb") as file:
        return subprocess.run(command.split(), stdin=file, capture_output=True, check=True).stdout


def run_recipe(command: list[str], folder: Path) -> str:
    """Returns what went wrong, if anything."""
    for picture in folder.glob("*.png"):
        os.utime(picture, (0, 0))
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if result.returncode != 0 or "WARNING" in result.stderr:
        return f"exit status {result.returncode}: {result.stderr}"
    written = [picture for picture in folder.glob("*.png") if picture.stat().st_mtime > 0]
    for picture in written:
        made, shown = pixels(picture), pixels(DOCS / "images" / picture.name)
        if len(made) != len(shown) or any(abs(a - b) > TOLERANCE for a, b in zip(made, shown)):
            return f"{picture.name} is not the picture in the docs; see tools/make-pictures"
    return ""


def main(folder: Path) -> int:
    sections = re.split(r"^## ", (DOCS / "cookbook.md").read_text("utf-8"), flags=re.MULTILINE)
    recipes = [
        (section.partition("\n")[0], language, code)
        for section in sections
        for language, code in RECIPE.findall(section)
    ]
    print(f"1..{len(recipes)}")
    failures = 0
    for number, (title, language, code) in enumerate(recipes, 1):
        command = interpreter(language)
        if not command:
            print(f"ok {number} {title} # SKIP no PyGObject with GStreamer")
            continue
        problem = run_recipe([*command, code], folder)
        print(f"{'not ok' if problem else 'ok'} {number} {title}")
        if problem:
            print(problem, file=sys.stderr)
            failures += 1
    return 1 if failures or not recipes else 0


if __name__ == "__main__":
    if "--keep" in sys.argv:
        sys.exit(main(DOCS / "images"))
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(shutil.copytree(DOCS, Path(scratch) / "docs") / "images"))
