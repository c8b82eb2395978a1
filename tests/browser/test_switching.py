"""A button that leads to another page, pressed while something on this one is repainting."""

from playwright.sync_api import expect

from benchmarks.browser import serve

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
