"""How the dashboard's own time is shared, on a clock of the test's."""

from types import SimpleNamespace

import pytest
from pytest import approx

from classlab.runtime import audience


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0, worked=0.0)
    monkeypatch.setattr(audience, "monotonic", lambda: clock.now)
    monkeypatch.setattr(audience, "thread_time", lambda: clock.worked)
    monkeypatch.setattr(audience, "sleep", lambda s: setattr(clock, "now", clock.now + s))
    return clock


def test_a_crowd_shares_the_paints_that_one_person_would_get(clock):
    watchers = audience.Audience()
    assert watchers.period("first", 0.1) == watchers.period("first", 0.1) == 0.1
    periods = [watchers.period(str(i), 0.1) for i in range(29)]
    assert (periods[8], periods[-1]) == (1, audience.SLOWEST)
    assert watchers.outgrew("first", 0.1, 0.1) and not watchers.outgrew("first", 0.1, 2)
    clock.now += 60
    assert watchers.outgrew("first", 0.1, 2) and watchers.period("first", 0.1) == 0.1


@pytest.mark.parametrize(("others", "period"), [(0, 0.1), (9, 1)])
def test_a_long_run_gets_its_part_of_the_paints_and_leaves_the_rest(clock, others, period):
    watchers = audience.Audience()
    for other in range(others):
        watchers.present.count(str(other))
    periods = []
    for clock.now in range(12):
        periods.append(watchers.period("patient", 0.1))
    assert (periods[0], periods[-1]) == (0.1, period)
    assert watchers.period("brief", 0.1) == 0.1


@pytest.mark.parametrize(("crowded", "share"), [(False, 1), (True, audience.MOST_SHARE)])
def test_a_drag_is_at_full_speed_but_an_endless_one_leaves_time_for_others(clock, crowded, share):
    watchers, times = audience.Audience(), []
    for _ in range(400):
        if crowded:
            watchers.present.count("other")
        with watchers.share("dragging"):
            clock.now, clock.worked = clock.now + 0.05, clock.worked + 0.05
        times.append(clock.now)
    assert times[39] == approx(2)
    assert 200 * 0.05 / (times[-1] - times[199]) == approx(share)
