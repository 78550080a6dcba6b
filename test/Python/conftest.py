import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings

import polymlir

settings.register_profile(
    "polymlir",
    max_examples=int(os.environ.get("POLYMLIR_EXAMPLES", "40")),
    derandomize="POLYMLIR_EXAMPLES" not in os.environ,
    database=None,
    deadline=None,
    phases=[Phase.explicit, Phase.generate] + [Phase.shrink] * ("POLYMLIR_EXAMPLES" in os.environ),
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("polymlir")


@pytest.fixture(autouse=True, scope="session")
def _private_environment(tmp_path_factory):
    """Keeps the user's cache out of the tests, and lets child processes import the package."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("POLYMLIR_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        roots = [Path(polymlir.__file__).parent.parent, Path(__file__).parent]
        patch.setenv("PYTHONPATH", os.pathsep.join(map(str, roots)))
        yield
