"""Fails if a ctest run skipped something that expected-skips.txt does not list.

Usage: check_skips.py PLACE BUILD/Testing/Temporary/LastTest.log
"""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

EXPECTED = Path(__file__).with_name("expected-skips.txt")
TEST = re.compile(r"^\d+/\d+ Test: (\S+)$(.*?)^<end of output>$(.*?) end time: ", re.M | re.S)
# How pytest, cmocka, malicl::testing and malicl_add_skipped_test report one skip.
SKIP = re.compile(r"^(?:SKIPPED \[\d+\] |\[  SKIPPED \] (?=\w+$)|(?:\S+ +)?skipped: ).*", re.M)


def skips(log: str) -> Iterator[tuple[str, str]]:
    """Each skip, as the name of its test and the line that reports it."""
    tests = TEST.findall(log)
    if not tests:
        sys.exit("check_skips: the log holds no test")
    for name, text, outcome in tests:
        output = text.partition("\nOutput:\n")[2]
        lines = sorted(set(SKIP.findall(output)))
        # ctest's log calls a skipped test failed. Real failures have stopped CI before this.
        if not lines and "Test Passed." not in outcome:
            lines = [output.strip().rpartition("\n")[2]]
        yield from ((name, line) for line in lines)


def main(place: str, log: str) -> int:
    lines = [line for line in EXPECTED.read_text().splitlines() if line and line[0] != "#"]
    rules = [line.split(maxsplit=2) for line in lines]
    status = 0
    for test, line in skips(Path(log).read_text(errors="replace")):
        expected = any(
            place in places.split(",") and fnmatchcase(test, pattern) and words in line
            for places, pattern, words in rules
        )
        print(f"{'expected skip' if expected else 'UNEXPECTED SKIP'} in {test}: {line}")
        status |= not expected
    if status:
        print(f"Install what is missing, or list the skip for {place} in {EXPECTED}.")
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
