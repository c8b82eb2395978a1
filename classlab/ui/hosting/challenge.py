"""The challenge: setting it, entering it, and its leaderboard."""

from functools import partial

import streamlit as st

from classlab.catalog import DATA
from classlab.catalog.measures import MEASURES
from classlab.experiment.settings import Settings
from classlab.figures import text
from classlab.figures.templates import render
from classlab.hosting import challenges, handouts
from classlab.hosting.challenges import Challenge
from classlab.hosting.lab import Lab
from classlab.runs import naming, record
from classlab.ui.common import session, show
from classlab.ui.hosting.asking import with_care
from classlab.ui.train import actions


def for_teacher(lab: Lab) -> None:
    challenge = challenges.current(lab)
    if challenge:
        _heading(challenge)
        _leaderboard(lab, challenge)
    if challenge and challenge.entries:
        table = partial(challenges.leaderboard_csv, lab, challenge)
        show.download("Download the leaderboard", table, "leaderboard.csv")
    if challenge and not challenge.ended:
        with_care(
            "End the challenge",
            "No more entries are taken. The leaderboard stays until you set another challenge.",
            lambda: challenges.end(lab),
            "challenge_end",
        )
    else:
        _set(lab, replaces=bool(challenge and challenge.entries))


def _set(lab: Lab, replaces: bool) -> None:
    state, titles = st.session_state, challenges.offered(lab)
    titles |= {id: f"{DATA[id]} (new points)" for id in titles if id in DATA}
    st.write(
        "Students train on three quarters of a data set, and their models are scored on rows "
        "that stay hidden. Upload a file on Data, or choose a shape. The other built-in data "
        "sets cannot be hidden, because every student has them whole."
    )

    def begin() -> None:
        challenges.begin(
            lab, state.challenge_data, state.challenge_measure, state.challenge_entries
        )

    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox("Data set", titles, 0, titles.__getitem__, key="challenge_data", width=240)
        st.selectbox(
            "Scored by",
            challenges.MEASURES,
            format_func=lambda name: MEASURES[name].title,
            key="challenge_measure",
            width=200,
            help=f"Balanced accuracy: {MEASURES['balanced_accuracy'].help}",
        )
        st.number_input(
            "Entries each",
            1,
            challenges.MOST_ENTRIES,
            5,
            key="challenge_entries",
            width=140,
            help="With many entries, a student can tune a model to the hidden rows by trial.",
        )
        if replaces:
            loss = "This erases the leaderboard above and its entries, so download it first."
            with_care("Set the challenge", loss, begin, "challenge_replace")
        else:
            st.button("Set the challenge", type="primary", on_click=session.attempt, args=(begin,))


def for_student(lab: Lab) -> None:
    if not (challenge := challenges.current(lab)):
        st.write("Your teacher has not set a challenge yet. It will appear here.")
        return
    _heading(challenge)
    left, right = st.columns(2, gap="large")
    with left, show.sentences():
        mine = challenge.entries_of(session.person().id)
        if not challenge.ended:
            _take_part(lab, challenge, challenge.most_entries - len(mine))
        if mine:
            rows = [(entry.title, text.percent(entry.score, 1)) for entry in mine]
            st.html(render("hosting/entries.html", table=text.table(("Your entry", "Score"), rows)))
    with right:
        _leaderboard(lab, challenge)


def _take_part(lab: Lab, challenge: Challenge, left: int) -> None:
    workspace = session.workspace()
    runs = [run for run in record.saved(workspace) if run.outcome != "diverged"]
    ours = [run for run in runs if run.settings.data == challenge.handout]
    names = naming.names(ours, workspace.data_titles())
    titles = names | workspace.titles("models", names.values())
    if st.button("Train on the challenge's data", type="secondary" if ours else "primary"):
        handouts.deliver(lab, challenge.handout, workspace)
        session.open_page("train", Settings(challenge.handout))
    st.write(f"You have **{text.count(left, 'entry', 'entries')}** left.")
    if actions.running():
        note = "Your run is still training. You can enter it when it ends."
        show.live(lambda: st.caption(note), actions.running, True, every=1)
    if not (titles and left):
        return
    key = f"challenge_model_{hash(tuple(titles.items()))}"

    def enter() -> None:
        if id := st.session_state.get(key):
            with st.spinner("Scoring your model…"):
                challenges.enter(lab, session.person().id, id, titles[id])

    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox("Your model", titles, format_func=titles.__getitem__, key=key)
        st.button("Enter it", type="primary", on_click=session.attempt, args=(enter,))


def _heading(challenge: Challenge) -> None:
    kind = "Finished challenge" if challenge.ended else "Challenge"
    are, counts = ("were", "counted") if challenge.ended else ("are", "counts")
    st.subheader(f"{kind}: {show.plain(challenge.name)}", anchor=False)
    st.write(
        f"There {are} {challenge.training_rows:,} rows to train on. A score is the "
        f"{MEASURES[challenge.measure].noun} on {challenge.hidden_rows:,} hidden rows, and the "
        f"best of {text.count(challenge.most_entries, 'entry', 'entries')} {counts}. Always "
        f"answering the commonest class would score {text.percent(challenge.baseline, 1)}."
    )


def _leaderboard(lab: Lab, challenge: Challenge) -> None:
    if not (standings := challenges.standings(lab, challenge)):
        st.caption("The leaderboard is empty, since nobody has entered.")
        return
    rows = [(one.place, one.name, text.percent(one.best, 1), one.entries) for one in standings]
    me = session.person().id
    marked = next((at for at, one in enumerate(standings) if one.student == me), -1)
    table = text.table(("Place", "Name", "Best score", "Entries"), rows, marked=marked)
    st.html(render("hosting/leaderboard.html", table=table))
