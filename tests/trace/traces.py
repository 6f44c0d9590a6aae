"""Makes and reads traces for the tests."""

import json

from programs import BUILD, run

MALICL = "tools/malicl"
SUBJECT = BUILD / "tests/trace_subject"


def trace(path, *command, **options):
    """Traces a command. Returns its result and the trace's events, read by Python's own parser."""
    result = run(MALICL, "trace", "-o", path, "--", *command, **options)
    return result, json.loads(path.read_text())["traceEvents"]


def report(path):
    return json.loads(run(MALICL, "report", "--json", path).stdout)


def rules(path):
    return {item["rule"] for item in report(path)["advice"]}


def select(events, category, name=None):
    return [e for e in events if e.get("cat") == category and name in (None, e["name"])]


def by_name(rows):
    return {row["name"]: row for row in rows}
