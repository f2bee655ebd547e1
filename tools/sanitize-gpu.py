#!/usr/bin/env python3
"""Runs the tests' CUDA cases under compute-sanitizer, several in each process.

memcheck takes every case, and racecheck those of the kernels. The tests must have been built.
"""

import argparse
import json
import math
import os
import re
import shutil
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, replace
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FAILURE_LINES = 40
CASES_AT_ONCE = 20  # starting CUDA takes longer than most cases do
JOBS = min(os.cpu_count() or 1, 10)  # they take turns on the GPU, so more gain little


@dataclass
class Check:
    tool: str
    program: str
    cases: list[str]
    folder: str | None

    def name(self, case: str) -> str:
        return f"{self.tool} {Path(self.program).name} {case}"


def list_checks(build: Path, pattern: str) -> Iterator[Check]:
    tests = json.loads((build / "meson-info/intro-tests.json").read_text(encoding="utf-8"))
    suites = {test["cmd"][0]: (test["suite"][0], test["workdir"]) for test in tests}
    for program, (suite, folder) in suites.items():
        if not Path(program).is_relative_to(build):  # a script
            continue
        listing = subprocess.run(
            [program, "-l"], cwd=folder, capture_output=True, text=True, check=True
        )
        every_case = re.findall(r"^(?:# )?(/\S+/cuda)$", listing.stdout, re.MULTILINE)
        for tool in ["memcheck", "racecheck"] if suite.endswith(":kernels") else ["memcheck"]:
            whole = Check(tool, program, every_case, folder)
            cases = [case for case in every_case if re.search(pattern, whole.name(case))]
            n_processes = math.ceil(len(cases) / CASES_AT_ONCE)
            for i in range(n_processes):
                yield replace(whole, cases=cases[i::n_processes])


def run(check: Check, timeout: float) -> tuple[Counter[str], str]:
    """Returns the outcomes and their report. A finding fails all the cases of its process."""
    # Failing calls are no finding: tests provoke them, and GStreamer's nvcodec probes with them.
    command = ["compute-sanitizer", "--tool", check.tool, "--error-exitcode", "1"]
    command += ["--report-api-errors", "no"] if check.tool == "memcheck" else []
    command += [check.program, *(word for case in check.cases for word in ("-p", case))]
    start = time.monotonic()
    # Unlike subprocess's time limit, timeout(1) also ends the sanitizer's child.
    result = subprocess.run(
        ["timeout", "--kill-after=5", str(timeout), *command],
        cwd=check.folder,
        env=os.environ | {"G_TEST_SRCDIR": str(ROOT)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    title = f"{check.name(check.cases[0])}, {len(check.cases)} in all"
    title += f" ({time.monotonic() - start:.0f} s)"
    skips = re.findall(r"^ok \d+ \S+( # SKIP.*)?$", result.stdout, re.MULTILINE)
    outcomes = Counter("skipped" if skip else "passed" for skip in skips)
    # The summary also counts racecheck's warnings. Without a CUDA call there is none.
    summary = re.search(r"(ERROR SUMMARY: 0 errors|RACECHECK SUMMARY: 0 hazards)", result.stdout)
    if len(skips) == len(check.cases) and (all(skips) or (summary and result.returncode == 0)):
        return outcomes, f"{'skipped' if all(skips) else 'passed'} {title}"
    cause = "out of time" if result.returncode == 124 else f"exit code {result.returncode}"
    lines = [f"failed {title}: {cause}", *result.stdout.splitlines()[-FAILURE_LINES:]]
    return Counter(failed=len(check.cases)), "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="a regex for 'TOOL PROGRAM CASE'")
    parser.add_argument("--jobs", type=int, default=JOBS, help="processes, which share the GPU")
    parser.add_argument("--timeout", type=float, default=600, help="seconds for each process")
    options = parser.parse_args()
    build = (ROOT / os.environ.get("TEXEL_BUILD", "build")).resolve()
    if not shutil.which("compute-sanitizer"):
        sys.exit("compute-sanitizer, from the CUDA toolkit, is not on PATH")
    if not (build / "meson-info").is_dir():
        sys.exit(f"{build} holds no build; run tools/build first")

    checks = list(list_checks(build, options.pattern))
    counts: Counter[str] = Counter()
    with ThreadPoolExecutor(options.jobs) as pool:
        for done in as_completed(pool.submit(run, check, options.timeout) for check in checks):
            outcomes, report = done.result()
            counts += outcomes
            print(report, flush=True)
    print(f"{counts['passed']} passed, {counts['failed']} failed, {counts['skipped']} skipped")
    sys.exit(0 if counts["passed"] and not counts["failed"] else 1)


if __name__ == "__main__":
    main()
