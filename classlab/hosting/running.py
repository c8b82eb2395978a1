"""What a serving process does besides answering: its links, opening and closing, and tidying."""

import logging
from threading import Lock
from time import sleep

from classlab.hosting import codes, lab
from classlab.hosting.listener import Listener
from classlab.hosting.site import Site
from mlcore.refusal import Refusal

TIDY_EVERY = 60  # Seconds.
_switching = Lock()  # A double click must not open two listeners.


def join_link(site: Site) -> str:
    return f"{site.public_link}join/{lab.current().invitation()}"


def teachers_path() -> str:
    lab.current().terms()  # A key opens nothing until the lab exists.
    return f"teacher?key={lab.current().teacher_key()}"


def teachers_link(site: Site) -> str:
    start = site.public_link if site.url and not site.listener else site.local_link
    return start + teachers_path()


def announcement(site: Site) -> list[str]:
    """The lines for the terminal of a dashboard that others can reach."""
    private = f"  Your own link, which is secret: {teachers_link(site)}"
    if not site.has_class:
        return [f"Classifier Lab is open to guests at {site.public_link}", private]
    terms = lab.current().terms()
    return [
        "Classifier Lab is open to your class.",
        f"  Students join at {join_link(site)}",
        f"  or type the code {codes.spaced(terms.code)} at {site.public_link}",
        f"  Each has {terms.limits.megabytes:,} MB, kept for {terms.limits.days:,} days after "
        "their last visit.",
        private,
    ]


def open_to_class(site: Site, address: str) -> None:
    if not site.loop:
        raise Refusal("This dashboard cannot be opened from here: run classlab serve instead.")
    with _switching:
        if not site.has_class:
            site.listener = Listener(site.app, address, lab.current().terms().port)
            site.listener.start(site.loop)  # Only now has the door stopped trusting this computer.
            lab.current().change(address=address, port=site.listener.port)


def close_to_class(site: Site) -> None:
    with _switching:
        if site.listener:
            site.listener.close()  # First, since without it the dashboard trusts its own computer.
            site.listener = None


def keep_tidy() -> None:
    """For a thread of its own: expire workspaces, and free idle ones' memory, again and again."""
    while True:
        for roster in (lab.current().students, lab.current().guests):
            try:
                roster.tidy()
            except (Refusal, OSError) as error:
                logging.getLogger("classlab").warning("Old workspaces were not removed: %s", error)
        sleep(TIDY_EVERY)
