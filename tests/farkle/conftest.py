import pytest

from simfarkle.farkle.value import methods


@pytest.fixture
def rough_estimates(monkeypatch):
    """Fitted in about a second, for tests that need no accuracy."""
    monkeypatch.setattr(methods, "EFFORT", 0.02)
