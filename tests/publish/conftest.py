from unittest import mock

import pytest

from simfarkle.farkle.wins.estimate import values
from tests.publish.browser import chromium


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module", autouse=True)
def _rough_estimates():
    """A companion holds a model for each size of table, and their accuracy is a benchmark."""
    with mock.patch.object(values, "EFFORT", 0.01):
        yield
