import os
import re

import pytest

from tests.configs import ROOT

# Haystack reads this once, when it is first imported.
os.environ["HAYSTACK_TELEMETRY_ENABLED"] = "False"


@pytest.fixture
def example():
    """The Python under a heading of the manual's page."""
    page = (ROOT / "docs/scaling.md").read_text()
    return lambda heading: re.search(f"## {heading}\n.*?```python\n(.*?)```", page, re.DOTALL)[1]
