"""The home page."""

TEACHING_PAGES = "draw play make data train evaluate compare learn classroom"


def test_it_leads_to_the_teaching_pages_and_keeps_a_links_settings(visit):
    test = visit("home", data="iris", model="tree")
    assert not test.error
    assert {link.proto.page for link in test.get("page_link")} == set(TEACHING_PAGES.split())
    assert "Decision tree on Iris" in test.caption[0].value
    assert not visit("home").caption
