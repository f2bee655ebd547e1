"""Reports test cases to Meson, and finds the Python that has a test's modules."""

import os
import shutil
import subprocess
import sys
import traceback
from collections.abc import Callable, Mapping


class Skip(Exception):
    """Raised by a case that lacks something to run on."""


def python_with(imports: str) -> str:
    """This Python or else the system's, whichever can run `imports`."""
    for python in filter(shutil.which, [sys.executable, "/usr/bin/python3"]):
        if subprocess.run([python, "-c", imports], capture_output=True).returncode == 0:
            return python
    raise Skip("no Python can run: " + "; ".join(imports.splitlines()))


def require(module: str) -> None:
    """Starts the program again in a Python that has the module, or skips all of it."""
    try:
        python = python_with(f"import {module}")
    except Skip as reason:
        print(f"1..0 # SKIP {reason}")
        sys.exit(0)
    if python != sys.executable:
        os.execv(python, [python, *sys.argv])


def at_most(tolerance: float, measure: Callable[[], float]) -> str:
    error = measure()
    assert error <= tolerance, f"off by {error}, where {tolerance} is allowed"
    return f"off by {error:.4f}"


def run(cases: Mapping[str, Callable[[], str | None]]) -> None:
    """Runs the cases and exits. A case may return a remark."""
    print(f"1..{len(cases)}")
    failed = False
    for number, (name, case) in enumerate(cases.items(), 1):
        try:
            remark = case()
            print(f"ok {number} {name}" + (f": {remark}" if remark else ""))
        except Skip as reason:
            print(f"ok {number} {name} # SKIP {reason}")
        except Exception:
            traceback.print_exc()
            print(f"not ok {number} {name}")
            failed = True
    sys.exit(failed or not cases)
