import os

import pytest
from hypothesis import settings

# Tests run two at a time, and two pools of BLAS threads on the same cores slow each other badly.
os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A notebook's cells must share a kernel, so they must go to the same test process."""
    for item in items:
        if item.path.suffix == ".ipynb":
            item.add_marker(pytest.mark.xdist_group(item.path.stem))
