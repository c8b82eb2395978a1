"""What belongs to one visitor: their workspace and their settings."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from secrets import token_hex
from time import monotonic
from typing import Any

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

import mlcore
from classlab import experiment
from classlab.experiment import changes
from classlab.experiment.settings import Settings
from classlab.hosting import lab
from classlab.hosting.people import HEADER, OWNER, Person
from classlab.hosting.site import LOOPBACK
from classlab.ui.common.server import SITE
from classlab.workspace.items import Workspace
from classlab.workspace.store import MEGABYTE, MemoryStore
from mlcore.refusal import Refusal

GRACE = 10  # Seconds that work goes on without its tab, which is time enough for a reload.
NOT_KEPT = "Your work here ends when you reload or close this page. Download it under My work."


def person() -> Person:
    """Who is at this tab, as the door said when it connected."""
    if "person" not in st.session_state:
        follow_browser()
    return st.session_state.person


def follow_browser() -> None:
    """Forget everything if the tab has connected again as someone else, as on a shared computer."""
    state = st.session_state
    if not SITE.app:  # A script without the door, such as a test's.
        local = st.get_option("server.address") in LOOPBACK
        state.setdefault("person", OWNER if local else Person("guest"))
    elif not (told := st.context.headers.get(HEADER)):  # The tab has just gone.
        st.stop()
    elif (now := Person.from_header(told)) != state.setdefault("person", now):
        state.clear()
        state.person = now


def is_owner() -> bool:
    return person() == OWNER


def visitor() -> str:
    """An id for the person at this tab, which is no secret, and is the same in all their tabs."""
    if is_owner() or person().key:
        return person().id
    return st.session_state.setdefault("visitor", token_hex(8))


def workspace() -> Workspace:
    if "workspace" not in st.session_state:
        st.session_state.workspace = _workspace_of(person())
    st.session_state.workspace.last_used = monotonic()
    return st.session_state.workspace


def _workspace_of(who: Person) -> Workspace:
    if who == OWNER:
        return lab.current().teachers
    roster = lab.current().roster_of(who)
    if who.role == "student":
        return roster.workspace(who.id)
    if who.key:
        with suppress(Refusal):  # There is no room on the disk for another guest.
            roster.admit(who.id)
            return roster.workspace(who.id)
    st.session_state.notice = NOT_KEPT
    return Workspace(MemoryStore(roster.limits().megabytes * MEGABYTE))


def upload_megabytes() -> int:
    """The largest file that this person may upload. The door refuses one beyond their quota."""
    most, quota = st.get_option("server.maxUploadSize"), workspace().store.quota
    return min(most, max(1, quota // MEGABYTE)) if quota else most


class Presence:
    """Tells a background job whether the tab that started it is still there."""

    def __init__(self) -> None:
        context = get_script_run_ctx()
        self.tab, self.seen = context.session_id if context else "", monotonic()

    @property
    def connected(self) -> bool:
        return not runtime.exists() or runtime.get_instance().is_active_session(self.tab)

    def __call__(self) -> bool:
        if self.connected:
            self.seen = monotonic()
        return monotonic() - self.seen < GRACE


def settings() -> Settings:
    """This tab's settings, which begin as those in its link."""
    if "settings" not in st.session_state:
        st.session_state.settings = Settings()
        attempt(
            lambda: use(Settings.from_text(st.query_params.to_dict())), "The link was not used: "
        )
    return st.session_state.settings


def use(new: Settings, chosen: set[str] | None = None) -> None:
    """Put settings in place. Of a link's or a run's, it is presumed which were chosen by hand."""
    # Refuse data that is not there, or a rare class that it does not have.
    experiment.kept_rows(experiment.load(new, workspace()), new)
    if chosen is None:
        chosen = changes.presumed_by_hand(new, settings(), by_hand())
    st.session_state.settings, st.session_state.by_hand = new, chosen


def by_hand() -> set[str]:
    """The settings that the user chose, which a new model or data set leaves alone."""
    return st.session_state.get("by_hand", set())


def attempt(action: Callable[[], Any], preface: str = "") -> None:
    """Run a callback. If it is refused, the page shows why, once."""
    try:
        action()
    except Refusal as error:
        st.session_state.notice = f"{preface}{error}"


def key_showing(name: str, value: object, titles: Iterable[str] = ()) -> str:
    """The key for a widget that must show `value`, which it also takes as its default.

    If it shows anything else, it gets a new key. Setting its state instead would not reach a
    widget that is folded away, and the browser would later send the old value back. A choice also
    gets a new key when its options' `titles` change, because the browser knows it by its title.
    """
    state, options = st.session_state, hash(tuple(titles))
    turn, known = state.get(f"{name}_turn", (0, options))
    if known != options or state.get(f"{name}_{turn}", value) != value:
        turn += 1
    state[f"{name}_turn"] = turn, options
    return f"{name}_{turn}"


def when_changed(key: str, shown: object, action: Callable[[Any], object]) -> Callable[[], None]:
    """A widget's callback, which passes its value to `action` if it is no longer the one shown.

    Streamlit also calls back for a widget that has just been replaced, if a quick click still
    carries its old value. That must not undo the change that replaced it.
    """

    def callback() -> None:
        if (value := st.session_state.get(key)) not in (None, shown):
            attempt(lambda: action(value))

    return callback


def remembered(key: str, default: Any) -> Any:
    """A widget's latest value, even from before a page switch, for it to take as its default."""
    state = st.session_state
    value = state[f"{key}_kept"] = state.get(key, state.get(f"{key}_kept", default))
    return value


def data() -> mlcore.Dataset:
    """The chosen data set. If it has been deleted or damaged, the course's digits take over."""
    try:
        return experiment.load(settings(), workspace())
    except Refusal as error:
        st.session_state.notice, st.session_state.settings = str(error), Settings()
        st.rerun()


def open_page(page: str, new: Settings | None = None) -> None:
    """Go to a page, such as "train", with these settings in place."""
    if new:
        use(new)
    # A repaint of this page that is still on its way would blank the next. Streamlit drops it only
    # if it no longer knows the fragment.
    if context := get_script_run_ctx():
        context.fragment_storage.clear()
    st.switch_page(st.session_state.pages[page])
