import pytest

from simfarkle import golf, trash
from tests.publish.companion.pages import FARKLE, YAHTZEE, Tab, build, phone


@pytest.fixture
def context(browser):
    with phone(browser) as context:
        yield context


@pytest.fixture(scope="session")
def farkle_page(tmp_path_factory):
    return build(tmp_path_factory.mktemp("farkle"), FARKLE)


@pytest.fixture(scope="session")
def yahtzee_page(tmp_path_factory):
    return build(tmp_path_factory.mktemp("yahtzee"), YAHTZEE)


@pytest.fixture(scope="session")
def golf_page(tmp_path_factory):
    return build(tmp_path_factory.mktemp("golf"), golf.Rules(), 3)


@pytest.fixture(scope="session")
def trash_page(tmp_path_factory):
    return build(tmp_path_factory.mktemp("trash"), trash.Rules())


@pytest.fixture
def tab(context, farkle_page):
    """A game of Farkle that has just begun."""
    return Tab(context, farkle_page).start(["North", "South"])
