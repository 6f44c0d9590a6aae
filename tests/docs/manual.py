"""The manual's pages, and the fenced blocks in them."""

import re
from pathlib import Path
from typing import NamedTuple

SOURCE = Path(__file__).resolve().parents[2]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


class Block(NamedTuple):
    language: str
    text: str
    lead_in: str  # the paragraph before it, on one line
    line: int


def blocks_of(page):
    text = page.read_text()
    for match in FENCE.finditer(text):
        before = text[: match.start()]
        lead_in = " ".join(before.strip().rsplit("\n\n", 1)[-1].split())
        yield Block(match[1], match[2], lead_in, before.count("\n") + 2)


def all_pages():
    readmes = [
        page
        for folder in ("assets", "common", "samples", "tests")
        for page in sorted((SOURCE / folder).rglob("*.md"))
    ]
    return [*sorted(SOURCE.glob("*.md")), *sorted(SOURCE.glob("docs/*.md")), *readmes]
