from benchmarks.endurance import roam, still_trains


def test_random_use_in_two_tabs_ends_in_a_working_dashboard(visit, server):
    pages = [visit("train"), visit("compare?data=moons")]
    assert roam(pages, server.url, seed=1, seconds=30) > 0
    still_trains(pages[0], server.url)
