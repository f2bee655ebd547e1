#!/usr/bin/env python3
"""Checks what the library and the plugin, which are the arguments, export, and the headers."""

import re
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import tap

ROOT = Path(__file__).resolve().parents[2]
PUBLIC = ROOT / "gst" / "public"
DECLARED = set(
    re.findall(r"^GST_TEXEL_API[^(]*?(\w+)\(", (PUBLIC / "gst/texel/texel.h").read_text(), re.M)
)
PLUGIN_ENTRIES = {"gst_plugin_texel_get_desc", "gst_plugin_texel_register"}
STRICT = ["-Wall", "-Wextra", "-Wconversion", "-pedantic", "-Werror", "-fsyntax-only"]


def output_of(*command: str) -> str:
    if not shutil.which(command[0]):
        raise tap.Skip(f"there is no {command[0]}")
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def exports(path: str) -> set[str]:
    names = {
        line.split()[-1] for line in output_of("nm", "-D", "--defined-only", path).splitlines()
    }
    return {name for name in names if not name.startswith("_")}  # the linker's own


def library_exports_the_header() -> None:
    assert exports(sys.argv[1]) == DECLARED | PLUGIN_ENTRIES, exports(sys.argv[1]) ^ DECLARED


def plugin_exports_nothing() -> None:
    assert not exports(sys.argv[2])


def plugin_is_as_new_as_library() -> None:
    """Or GStreamer's registry would keep the elements of an earlier build."""
    assert Path(sys.argv[2]).stat().st_mtime >= Path(sys.argv[1]).stat().st_mtime


def every_function_is_documented() -> None:
    documented = set(re.findall(r"gst_(?:is_)?texel_\w+", (ROOT / "docs" / "api.md").read_text()))
    assert documented - {"gst_texel_plane_row", "gst_texel_plane_pixel"} == DECLARED


def header_compiles(header: str, compiler: str, standard: str, suffix: str) -> None:
    flags = output_of("pkg-config", "--cflags", "gstreamer-video-1.0") if header == "texel" else ""
    with tempfile.NamedTemporaryFile("w", suffix=suffix) as source:
        print(f"#include <gst/texel/{header}.h>", file=source, flush=True)
        system = flags.replace("-I/", "-isystem/").split()
        output_of(compiler, f"-std={standard}", *STRICT, f"-I{PUBLIC}", *system, source.name)


tap.run(
    {
        case.__name__: case
        for case in [
            library_exports_the_header,
            plugin_exports_nothing,
            plugin_is_as_new_as_library,
            every_function_is_documented,
        ]
    }
    | {
        f"{header}.h as {language[1]}": partial(header_compiles, header, *language)
        for header in ["plane", "texel"]
        for language in [("cc", "c99", ".c"), ("c++", "c++11", ".cpp")]
    }
)
