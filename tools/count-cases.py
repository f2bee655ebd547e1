#!/usr/bin/env python3
"""Counts the test cases in Meson's JSON logs. Meson's own summary counts programs."""

import json
import re
import sys
from collections import Counter


def count_program(result: str, output: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    for line in output.splitlines():
        if re.match(r"ok \d", line):
            counts["skipped" if "# SKIP" in line else "passed"] += 1
        elif re.match(r"not ok \d", line):
            counts["failed"] += 1
    # A program that crashed, or that reports no cases, is one case.
    outcome = {"OK": "passed", "SKIP": "skipped"}.get(result, "failed")
    if not counts or (outcome == "failed" and not counts["failed"]):
        counts[outcome] += 1
    return counts


def main() -> None:
    total: Counter[str] = Counter()
    for path in sys.argv[1:]:
        with open(path, encoding="utf-8") as log:
            for line in log:
                program = json.loads(line)
                total += count_program(program["result"], program["stdout"] or "")
    print(f"{total['passed']} passed, {total['failed']} failed, {total['skipped']} skipped")


if __name__ == "__main__":
    main()
