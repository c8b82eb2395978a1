"""The endurance run's checks can fail."""

import numpy as np

from benchmarks.endurance import memory, saved
from benchmarks.endurance.server import Server
from benchmarks.endurance.tab import Person


def test_memory_may_fill_its_caches_and_peak_but_not_keep_growing():
    actions = np.arange(900)
    level = np.minimum(200 + 2 * actions, 700) + 400 * (actions % 3 == 0) * (actions > 600)
    assert memory.verdict(level.tolist())[0]
    assert not memory.verdict((200 + 0.6 * actions).tolist())[0]


def test_an_item_is_lost_unless_its_removal_was_asked_for(tmp_path):
    cards = [tmp_path / "runs/a.json", tmp_path / "data/b.json"]
    for card in cards:
        card.parent.mkdir()
        card.touch()
    ledger = saved.Ledger(Person("Owner", tmp_path, {}, {"runs": saved.monotonic()}))
    assert ledger.lost() == []
    for card in cards:
        card.unlink()
    assert ledger.lost() == ["data/b has gone from the disk."]


def test_each_traceback_in_the_log_is_found_once(tmp_path):
    server = Server(tmp_path, for_a_class=False)
    traceback = 'Traceback (most recent call last):\n  File "a.py", line 1\n    f()\nKeyError: 3'
    server.log.write_text(f"Started\n{traceback}\nGoing on\n", encoding="utf-8")
    assert (server.new_tracebacks(), server.new_tracebacks()) == ([traceback], [])
