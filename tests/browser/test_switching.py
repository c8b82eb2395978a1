"""A tab that changes page while something on it is repainting, or changes server."""

import re
from urllib.parse import urlsplit

from playwright.sync_api import expect

from benchmarks.browser import choose, serve

APP = """
import time
import streamlit as st
from classlab.ui.common import session, show

def here():
    if st.button("Go"):
        session.open_page("there")
    show.live(lambda: st.write("Working"), lambda: True, True, 0.05)

def there():
    time.sleep(1.5)
    st.write("Arrived")

st.session_state.pages = {"here": st.Page(here), "there": st.Page(there)}
st.navigation(list(st.session_state.pages.values())).run()
"""
SLOW_LINE = """
const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (data) {
  const copy = data.slice();
  setTimeout(() => send.call(this, copy), 500);
};
"""


def test_a_late_repaint_does_not_blank_the_new_page(browser, tmp_path):
    (tmp_path / "two_pages.py").write_text(APP)
    with serve(tmp_path, tmp_path / "two_pages.py") as server, browser.new_page() as page:
        page.add_init_script(SLOW_LINE)
        page.goto(server.url)
        expect(page.get_by_text("Working")).to_be_visible()
        page.get_by_role("button", name="Go").click()
        page.wait_for_url("**/there")
        page.wait_for_timeout(3000)  # For the repaints that were on their way to have their turn.
        expect(page.get_by_text("Arrived")).to_be_visible()


def test_a_tab_that_was_opened_by_a_link_keeps_its_changes_over_a_restart(browser, tmp_path):
    with browser.new_page() as page:
        with serve(tmp_path) as server:
            page.goto(f"{server.url}/data?data=iris")
            choose(page, "Data", "Wine")
            expect(page).to_have_url(re.compile("data=wine"))
        page.wait_for_selector(
            '[data-testid="stApp"]:not([data-test-connection-state="CONNECTED"])'
        )
        with serve(tmp_path, port=urlsplit(server.url).port):
            connected = '[data-testid="stApp"][data-test-connection-state="CONNECTED"]'
            page.wait_for_selector(connected)
            with page.expect_event("load"):
                page.get_by_text("Add your own").click()
            expect(page.get_by_role("combobox", name="Data")).to_have_value("Wine")
