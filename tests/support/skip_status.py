"""A pytest plugin: a run in which anything was skipped exits with 77, so it shows as skipped."""

import pytest

EXIT_SKIPPED = 77


def pytest_sessionfinish(session, exitstatus):
    skipped = session.config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped")
    if skipped and exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED):
        session.exitstatus = EXIT_SKIPPED
