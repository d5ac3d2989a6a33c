import pytest

from simfarkle.core.report.phrases import chance_digits, enough_digits, too_close


@pytest.mark.parametrize(
    ("spec", "figures", "wanted"),
    [
        (".2%", (1 / 3, 0.33332), ".3%"),
        (".2%", (0.6, 0.4, 0.39999), ".2%"),
        (",.2f", (1.0049, 1.0051), ",.4f"),
        (",.0f", (582.3, 582.1), ",.1f"),
        (".2f", (1, 1 + 1e-9), ".2f"),
        (".2f", (1,), ".2f"),
        (".2f", (), ".2f"),
    ],
)
def test_the_leader_is_told_from_the_next(spec, figures, wanted):
    assert enough_digits(spec, figures) == wanted


def test_figures_either_look_different_or_are_too_close():
    for power in range(12):
        pair = 1 / 3, 1 / 3 + 3 * 10**-power
        spec = enough_digits(".2%", pair)
        assert too_close(pair) == (format(pair[0], spec) == format(pair[1], spec))


def test_a_chance_does_not_pass_for_a_certainty():
    shown = [format(chance, chance_digits(".1%", chance)) for chance in (0.99998, 0.00002, 1)]
    assert shown == ["99.998%", "0.002%", "100.0%"]
