"""This process's one site, and how it learns from Streamlit where it is being served."""

import asyncio
import os
import webbrowser
from threading import Thread

import streamlit as st
from starlette.middleware import Middleware
from streamlit import runtime

from classlab.hosting.door import Door
from classlab.hosting.site import MODE, URL, Site
from classlab.runtime.hang_ups import keep_listening

SITE = Site()
DOOR = Middleware(Door, site=SITE)


def begin(app: object) -> None:
    """Call this on the event loop, before any request. By now the server holds its port."""
    base = st.get_option("server.baseUrlPath").strip("/")
    SITE.address = st.get_option("server.address") or "0.0.0.0"
    SITE.port, SITE.base = st.get_option("server.port"), f"/{base}/" if base else "/"
    SITE.scheme = "https" if st.get_option("server.sslCertFile") else "http"
    SITE.mode, SITE.url = os.environ.get(MODE, ""), os.environ.get(URL, "")
    SITE.other_origins = tuple(st.get_option("server.corsAllowedOrigins"))
    SITE.any_origin = not st.get_option("server.enableCORS")
    SITE.app, SITE.loop = app, asyncio.get_running_loop()
    SITE.uploaded = _uploaded
    keep_listening(SITE.loop)


def _uploaded(tab: str) -> int:
    by_tab = runtime.get_instance().uploaded_file_mgr.file_storage  # type: ignore[attr-defined]
    return sum(len(file.data) for file in list(by_tab.get(tab, {}).values()))


def announce() -> None:
    """Print where the dashboard is, and open a browser, which Streamlit does for no `st.App`.

    Streamlit's own welcome is off, since it asks an outside service for this computer's address.
    """
    link, lines = SITE.local_link, [f"Classifier Lab is at {SITE.local_link.rstrip('/')}"]
    if not SITE.private:
        from classlab.hosting import running

        link, lines = running.teachers_link(SITE), running.announcement(SITE)
    print(*lines, "Press Ctrl+C to stop it.", sep="\n", flush=True)
    if not st.get_option("server.headless"):
        Thread(target=webbrowser.open, args=(link.rstrip("/"),), daemon=True).start()


async def end() -> None:
    """As the server stops, close the address that the button opened, and save unfinished runs."""
    from classlab.runtime import jobs  # Only now, since it loads NumPy.

    if SITE.listener:
        await asyncio.to_thread(SITE.listener.close)
    await asyncio.to_thread(jobs.wind_up)
