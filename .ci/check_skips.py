"""Fails if a ctest run skipped something that expected-skips.txt does not list.

Usage: check_skips.py PLACE RESULTS.xml

The results are those of `ctest --output-junit`.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from xml.etree import ElementTree

EXPECTED = Path(__file__).with_name("expected-skips.txt")
# How pytest, cmocka, malicl::testing and malicl_add_skipped_test report one skip.
SKIP = re.compile(r"^(?:SKIPPED \[\d+\] |\[  SKIPPED \] (?=\w+$)|.*\bskipped: ).*", re.M)


def skips(results: str) -> Iterator[tuple[str, str]]:
    """Each skip, as the name of its test and the line that reports it."""
    tests = ElementTree.parse(results).findall("testcase")
    if not tests:
        sys.exit(f"check_skips: {results} holds no test")
    for test in tests:
        output = test.findtext("system-out", "")
        lines = sorted(set(SKIP.findall(output)))
        if not lines and test.get("status") != "run":
            lines = [output.strip().rpartition("\n")[2]]
        yield from ((test.attrib["name"], line) for line in lines)


def main(place: str, results: str) -> int:
    lines = [line for line in EXPECTED.read_text().splitlines() if line and line[0] != "#"]
    rules = [line.split(maxsplit=2) for line in lines]
    status = 0
    for test, line in skips(results):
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
