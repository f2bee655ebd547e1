#!/usr/bin/env python3
"""Checks the tables of docs/elements.md against gst-inspect: names, defaults and enum values."""

import math
import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from pathlib import Path

import tap

PAGE = Path(__file__).resolve().parents[2] / "docs" / "elements.md"
SECTIONS = dict(re.findall(r"^## (.*?)\n(.*?)(?=^## |\Z)", PAGE.read_text("utf-8"), re.M | re.S))
INHERITED = {"name", "parent", "qos", "emit-signals", "latency", "min-upstream-latency"}
INHERITED |= {"start-time", "start-time-selection", "force-live"}


@dataclass
class Row:
    default: str
    quoted: set[str]  # the words in backquotes


def inspect(name: str) -> str:
    if not shutil.which("gst-inspect-1.0"):
        raise tap.Skip("there is no gst-inspect-1.0")
    command = ["gst-inspect-1.0", "--no-colors", name]
    return subprocess.check_output(command, env=os.environ | {"LC_ALL": "C"}, text=True)


def read_rows(section: str) -> dict[str, Row]:
    rows = {}
    for table in re.findall(r"^\| property \| default .*\n.*\n((?:\|.*\n)+)", section, re.M):
        for line in table.splitlines():
            _, first, default, *_, meaning, _ = (cell.strip() for cell in line.split("|"))
            names = re.findall(r"`(.*?)`", first)
            defaults = default.partition(":")[0].replace("`", "").split(", ")
            quoted = set(re.findall(r"`([\w-]+)`", default + meaning))
            for i, name in enumerate(names):
                rows[name] = Row(defaults[i if len(defaults) > 1 else 0], quoted)
    return rows


def read_properties(description: str) -> dict[str, str]:
    listing = re.split(r"\n(?=\S)", description.partition("Element Properties:")[2])[0]
    entries = re.findall(r"^  ([\w-]+) *: (.*?)(?=^  \S|\Z)", listing, re.M | re.S)
    return {name: entry for name, entry in entries if name not in INHERITED}


def check_default(name: str, row: Row, entry: str) -> None:
    (actual,) = re.findall(r'Default: (?:-?\d+, )?"?(.*?)"? *$', entry, re.M)
    if number := re.search(r"Range: +\S+ - +(\S+) +Default: +(\S+)", entry):
        stated = number[1] if row.default == "all" else row.default
        value = int(stated, 16) if stated.startswith("0x") else Fraction(stated)
        assert math.isclose(value, float(number[2]), rel_tol=1e-6 if "/" in stated else 0), (
            f"{name}: the default is {number[2]}"
        )
    elif choice := re.search(r'Default: (-?\d+), "', entry):  # it shows a value's last name
        assert re.search(rf"\({choice[1]}\): {row.default} ", entry), f"{name}: {actual}"
    else:
        assert row.default == actual.replace("null", ""), f"{name}: the default is {actual}"


def check_values(name: str, rows: dict[str, Row], entry: str) -> None:
    """A row may name another property, to take over its values."""
    if 'Enum "GstTexel' not in entry:
        return
    actual = set(re.findall(r"^ +\(-?\d+\): (\S+)", entry, re.M))
    words = rows[name].quoted
    taken_over = {word for other in words & rows.keys() for word in rows[other].quoted}
    assert actual <= words | taken_over, f"{name}: {actual - words - taken_over} is not listed"
    assert words <= actual | rows.keys(), f"{name}: there is no {words - actual - rows.keys()}"


def check_element(element: str) -> None:
    description = inspect(element)
    rows = read_rows(SECTIONS["On every element"])
    if "GstTexelElement" not in description:
        del rows["frames-in-flight"]
    if "GstTexelSampler" in description:
        rows |= read_rows(SECTIONS["texelsample"])
    rows |= read_rows(SECTIONS[element])
    properties = read_properties(description)
    assert rows.keys() == properties.keys(), f"on one side only: {rows.keys() ^ properties.keys()}"
    for name, entry in properties.items():
        check_default(name, rows[name], entry)
        check_values(name, rows, entry)


def every_element_has_a_section(documented: list[str]) -> None:
    assert set(re.findall(r"^  (texel\w+):", inspect("texel"), re.M)) == set(documented)


ELEMENTS = [title for title in SECTIONS if title.startswith("texel")]
tap.run(
    {"elements": partial(every_element_has_a_section, ELEMENTS)}
    | {element: partial(check_element, element) for element in ELEMENTS}
)
