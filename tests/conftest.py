import os

import pytest
from helpers import SHARED
from hypothesis import HealthCheck, settings

os.environ.setdefault("MPLBACKEND", "Agg")

common = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=60, derandomize=True, **common)
settings.register_profile("thorough", max_examples=3000, derandomize=False, **common)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


def pytest_runtest_setup(item):
    if item.get_closest_marker("shared") and not (SHARED / "corpora").is_dir():
        pytest.skip("the shared data folder is not beside this checkout")
