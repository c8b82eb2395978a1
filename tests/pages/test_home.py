"""The home page."""

import app


def test_it_leads_to_every_page_and_keeps_a_links_settings(visit):
    test = visit("home", data="iris", model="tree")
    assert not test.error
    assert {link.proto.page for link in test.get("page_link")} == set(app.NAMES[1:])
    assert "Decision tree on Iris" in test.caption[0].value
    assert not visit("home").caption
