from unittest import mock

import pytest

from simfarkle.farkle.value import methods
from simfarkle.publish.companion import part
from tests.publish.browser import chromium


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


def _skip(rules, players):
    pass


@pytest.fixture(scope="module", autouse=True)
def _rough_estimates():
    """A companion holds a model for each size of table, and their accuracy is a benchmark.
    No helper may fit them, since another process would do so at full effort."""
    with mock.patch.object(methods, "EFFORT", 0.01), mock.patch.object(part, "fit_models", _skip):
        yield
