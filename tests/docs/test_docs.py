"""The manual's C examples compile, and every link in it leads somewhere."""

import os
import re
import subprocess

import pytest
from manual import FENCE, SOURCE, all_pages, blocks_of

EXAMPLES = [
    pytest.param(page, block, id=f"{page.name}:{block.line}")
    for page in all_pages()
    for block in blocks_of(page)
    if block.language == "c"
]
INCLUDES = [
    f"-I{folder}"
    for top in ("common", "routines", "tools")
    for folder in (SOURCE / top).glob("**/include")
]


@pytest.mark.parametrize(("page", "block"), EXAMPLES)
def test_c_example_compiles(page, block, tmp_path):
    for name in re.findall(r'#include "(\w+)\.cl\.h"', block.text):
        (tmp_path / f"{name}.cl.h").write_text(f'static const char {name}_cl[] = "";\n')
    warnings = ["-Wall", "-Wextra", "-Werror", "-Wno-unused-function"]
    command = [os.environ["MALICL_CC"], "-std=gnu11", "-fsyntax-only", *warnings, *INCLUDES]
    done = subprocess.run(
        [*command, f"-I{tmp_path}", "-xc", "-"],
        input=f'#line {block.line} "{page}"\n{block.text}',
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", all_pages(), ids=lambda page: str(page.relative_to(SOURCE)))
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`]*`", "", FENCE.sub("", page.read_text()))
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            broken.append(link)
    assert not broken


def test_readme_lists_every_page_and_sample():
    readme = (SOURCE / "README.md").read_text()
    listed = [*SOURCE.glob("docs/*.md"), *(m.parent for m in SOURCE.glob("samples/*/main.c"))]
    assert not [path for path in listed if f"]({path.relative_to(SOURCE)})" not in readme]
