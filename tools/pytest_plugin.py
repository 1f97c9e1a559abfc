"""Rules for every test run, of tests/ and of notebooks/ alike. pyproject.toml loads them."""

import os
from collections.abc import Generator
from typing import TypeVar

import pytest

from mlmap_cli.launch.settings import ONE_BLAS_THREAD

Report = TypeVar("Report", pytest.TestReport, pytest.CollectReport)

os.environ.update(ONE_BLAS_THREAD)  # before NumPy loads, and as when the lessons were built


def pytest_collectstart(collector: pytest.Collector) -> None:
    """nbval must not look for the widgets' marker, which a built notebook does not keep."""
    if hasattr(collector, "skip_compare"):
        from mlmap_cli.builder.running import MARKER, list_fonts

        collector.skip_compare += (MARKER,)
        list_fonts()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport() -> Generator[None, Report, Report]:
    return _forbid_skip_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report() -> Generator[None, Report, Report]:
    return _forbid_skip_in_ci((yield))


def _forbid_skip_in_ci(report: Report) -> Report:
    """CI installs everything, so there a skip means that something went unchecked."""
    if os.environ.get("CI") == "true" and report.skipped and isinstance(report.longrepr, tuple):
        report.outcome = "failed"
        report.longrepr = f"No test may be skipped when CI=true. {report.longrepr[2]}"
    return report
