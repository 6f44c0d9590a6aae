"""CI's own checks, which would pass in silence if they broke."""

import sys
from pathlib import Path

import pytest
from programs import SOURCE, run

sys.path.insert(0, str(SOURCE / ".ci"))
from check_includes import objection

PYTEST = [sys.executable, "-m", "pytest", "-qra", "-p", "skip_status", "-p", "no:cacheprovider"]


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("def test_a(): pass\ndef test_b(): pytest.skip()", 77),
        ("pytest.importorskip('no_such_module')", 77),
        ("def test_a(): assert 0\ndef test_b(): pytest.skip()", 1),
    ],
)
def test_a_pytest_file_that_skips_does_not_pass(tmp_path, text, status):
    (tmp_path / "test_it.py").write_text(f"import pytest\n{text}\n")
    run(*PYTEST, tmp_path, status=status)


@pytest.mark.parametrize(
    ("place", "name", "output", "exit_status", "status"),
    [
        ("pocl", "any", "all is well", 0, 0),
        ("pocl", "any", "no reason that we know", 77, 1),
        ("pocl", "any", "case ... skipped: the harness exits with 0 if another passed", 0, 1),
        ("pocl", "capture_command", "SKIPPED [1] x.py:1: the device has no pipes", 77, 0),
        ("intel", "capture_command", "SKIPPED [1] x.py:1: the device has no pipes", 77, 1),
        ("pocl", "capture_command", "SKIPPED [1] x.py:1: install protobuf-compiler", 77, 1),
        ("pocl", "device_queue", "[  SKIPPED ] another_case", 77, 1),
    ],
)
def test_only_listed_skips_are_accepted(tmp_path, place, name, output, exit_status, status):
    (tmp_path / "CTestTestfile.cmake").write_text(
        f"add_test({name} sh -c \"echo '{output}' && exit {exit_status}\")\n"
        f"set_tests_properties({name} PROPERTIES SKIP_RETURN_CODE 77)\n"
    )
    run("/usr/bin/env", "ctest", "--output-junit", "results.xml", cwd=tmp_path)
    log = tmp_path / "results.xml"
    result = run(sys.executable, SOURCE / ".ci/check_skips.py", place, log, status=status)
    assert (output in result.stdout) == (output != "all is well")


@pytest.mark.parametrize(
    ("user", "file", "allowed"),
    [
        ("tools/trace", "tools/trace/src/dict.h", True),
        ("tests/trace", "tools/trace/src/dict.h", True),
        ("tools/report", "tools/trace/include/malicl/trace.h", True),
        ("tools/report", "tools/trace/src/dict.h", False),
        ("tests/doctor", "tools/trace/src/dict.h", False),
        ("common/imageio", "common/src/internal.h", False),
        ("tools/capture", "samples/sgemm/main.c", False),
        ("routines/resize", "support/options.h", False),
    ],
)
def test_the_rule_for_includes(user, file, allowed):
    assert (objection(Path(user), Path(file)) is None) == allowed
