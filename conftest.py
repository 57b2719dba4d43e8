import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A notebook's cells must share a kernel, so they must go to the same test process."""
    for item in items:
        if item.path.suffix == ".ipynb":
            item.add_marker(pytest.mark.xdist_group(item.path.stem))
