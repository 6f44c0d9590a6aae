"""Doxygen's input filter: prints a header with its plain comments marked as documentation.

The first comment describes the file. A comment after code describes that line. Any other describes
the declarations that follow it, up to the next blank line.
"""

import re
import sys
from pathlib import Path

TOKEN = re.compile(
    r"(?P<ignored>/\* clang-format o\w+ \*/|^#(?:if|el|endif|include|pragma)[^\n]*)"
    r"|(?P<comment>/\*.*?\*/)"
    r"|(?P<blank>\n(?=\n))"
    r"|(?P<declaration>^(?=#define|typedef|struct|enum|\w[^\n]*\())",
    re.DOTALL | re.MULTILINE,
)


def escape(comment: str) -> str:
    """Keeps Doxygen from finding commands and tags outside code."""
    special = re.compile(r"(`[^`]*`|^ \*     .*)|([<>@#%&\\])", re.MULTILINE)
    return special.sub(lambda match: match[1] or "\\" + match[2], comment)


def mark(text: str) -> str:
    shared, used = "", False  # the comment of this group, and whether a declaration has taken it

    def replace(match: re.Match[str]) -> str:
        nonlocal shared, used
        before = text[: match.start()].rpartition("\n")[2]
        if match.lastgroup == "comment":
            body = escape(match[0][2:])
            if not before and match.start():
                shared, used = "/**" + re.sub(r"\n \*(?!/)", "", body), False
            return (
                "/**<" if before.strip() else "/**" if match.start() else "/** \\file\n *"
            ) + body
        if match.lastgroup == "declaration":
            repeat, used = used, True
            return shared if repeat else ""
        if match.lastgroup == "blank":
            shared = ""
        return match[0]

    return TOKEN.sub(replace, text)


if __name__ == "__main__":
    sys.stdout.buffer.write(mark(Path(sys.argv[1]).read_text("utf-8")).encode())
