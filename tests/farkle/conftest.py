import pytest

from simfarkle.farkle.wins.estimate import stored


@pytest.fixture
def rough_estimates(monkeypatch):
    """Fitted in about a second, for tests that need no accuracy."""
    monkeypatch.setattr(stored, "EFFORT", 0.02)
