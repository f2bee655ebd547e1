"""Reports test cases to Meson."""

import sys
import traceback
from collections.abc import Callable


class Skip(Exception):
    """Raised by a case that lacks something to run on."""


def run(cases: dict[str, Callable[[], None]]) -> None:
    """Runs the cases and exits."""
    print(f"1..{len(cases)}")
    failed = False
    for number, (name, case) in enumerate(cases.items(), 1):
        try:
            case()
            print(f"ok {number} {name}")
        except Skip as reason:
            print(f"ok {number} {name} # SKIP {reason}")
        except Exception:
            traceback.print_exc()
            print(f"not ok {number} {name}")
            failed = True
    sys.exit(failed)
