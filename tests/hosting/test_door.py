"""Who gets through the door, and as whom."""

import asyncio
import socket
import tomllib
from pathlib import Path

import httpx
import pytest
from starlette.responses import PlainTextResponse
from starlette.websockets import WebSocketDisconnect
from streamlit import config, net_util
from streamlit.web import bootstrap

from classlab.cli import main
from classlab.cli.open import APP
from classlab.hosting import arriving, codes, running, starts
from classlab.hosting.people import HEADER
from classlab.hosting.roster import Limits
from classlab.hosting.site import CLASS
from classlab.runtime import headroom
from mlcore.refusal import Refusal


def who(browser, **headers):
    """The role with which a page's socket gets through, if it does."""
    url = str(browser.base_url).replace("http", "ws", 1)
    own = {"origin": str(browser.base_url)}
    try:
        with browser.websocket_connect(f"{url}/_stcore/stream", headers=own | headers) as stream:
            return stream.receive_text()
    except WebSocketDisconnect:
        return "refused"


@pytest.fixture
def serving(site):
    site.mode = CLASS


def test_a_private_dashboard_just_works_and_writes_nothing(browser, home):
    for url in ("http://127.0.0.1:8501", "http://localhost:8501"):
        assert browser(url).get("/train").text == who(browser(url)) == "owner:"
    assert "closed" in browser().get("/join/BCDFGHJK").text and not home.exists()


@pytest.mark.parametrize("mode", ["", CLASS])
@pytest.mark.parametrize("origin", ["http://127.0.0.1:3000", "http://school.example", "null"])
def test_another_origin_is_refused_even_with_the_teachers_cookie(browser, site, mode, origin):
    site.mode, teacher = mode, browser()
    teacher.get(running.teachers_link(site))
    assert (who(teacher), who(teacher, origin=origin)) == ("owner:", "refused")
    answer = teacher.post("/send?page=train", headers={"origin": origin})
    assert answer.status_code == 403 and "another address" in answer.text
    # Behind a bare proxy_pass, the page's first script shows the reason.
    script = teacher.get("/static/js/index.js", headers={"origin": origin})
    assert script.text.startswith("document.body.textContent") and "Host header" in script.text


@pytest.mark.parametrize(
    "url, headers",
    [
        ("http://school.example", {}),
        ("http://127.0.0.1:8080", {}),
        ("http://127.0.0.1:8501", {"x-forwarded-for": "127.0.0.1"}),
    ],
)
def test_through_a_proxy_there_are_only_guests_who_are_known_again(browser, url, headers):
    first, second = browser(url, **headers), browser(url, **headers | {HEADER: "owner:"})
    assert who(first) == "guest:"  # A host that drops cookies gets no further than this.
    for guest in (first, second):
        guest.get("/")
    assert who(first) == who(first) != who(second)
    assert all(codes.is_key(who(guest).removeprefix("guest:")) for guest in (first, second))
    assert first.get("/teacher").status_code == 403


def test_on_a_host_for_guests_nobody_is_at_home(browser, site):
    site.mode, site.any_origin = "guests", True
    assert who(browser()) == who(browser(), origin="https://host.example") == "guest:"


def test_once_served_only_the_key_makes_a_teacher(browser, site, serving, lab):
    stranger, teacher = browser(**{HEADER: "owner:"}), browser()
    assert "Join Classifier Lab" in stranger.get("/classroom").text and who(stranger) == "refused"
    for path in ("/teacher", "/teacher?key=é", f"/teacher?key={lab.terms().code}", "/media/a.zip"):
        assert stranger.get(path).status_code == 403
    assert teacher.get(running.teachers_link(site)).url.path == "/class"
    assert who(teacher) == "owner:"
    (lab.store.folder / "teacher-key.json").unlink()
    assert who(teacher) == "refused"


def test_looking_like_this_computer_never_earns_the_key(browser, site):
    teacher, other = browser(), browser()
    teacher.get(running.teachers_link(site))
    assert other.get("/teacher").status_code == other.post("/send?page=train").status_code == 403
    site.listener = object()  # As when the button has opened the lab.
    assert (who(teacher), who(other)) == ("owner:", "refused")


def test_students_join_by_link_or_code_and_no_link_holds_their_key(browser, site, serving, lab):
    first, second = browser(), browser("https://127.0.0.1:8501")
    landed = first.get(running.join_link(site))
    assert 'value="train?data=iris"' in second.get("/train?data=iris").text
    form = {"code": codes.spaced(lab.terms().code).lower(), "onward": "train?data=iris"}
    joined = second.post("/join", data=form)
    assert (landed.url.raw_path, joined.url.raw_path) == (b"/", b"/train?data=iris")
    assert "HttpOnly; SameSite=Lax; Secure" in joined.history[0].headers["set-cookie"]
    assert who(first) != who(second) and who(first).startswith("student:")
    first.get(running.join_link(site))
    assert len(lab.students.members()) == 2
    assert first.post("/send?page=train").status_code == 403
    assert first.get("/_stcore/metrics").status_code == 403
    elsewhere = browser().post("/join", data=form | {"onward": "/other.example"})
    assert elsewhere.history[0].headers["location"] == "/"


def test_a_student_leaves_and_comes_back_by_key(browser, site, serving, lab):
    chromebook = browser()
    chromebook.get(running.join_link(site))
    before = who(chromebook)
    chromebook.post("/leave")
    assert (who(chromebook), chromebook.get("/pulse").json()["who"]) == ("refused", "")
    lab.change(locked=True)
    assert "locked" in chromebook.get(running.join_link(site)).text
    chromebook.post("/join", data={"code": codes.spaced(before.removeprefix("student:"))})
    assert who(chromebook) == before
    key = before.removeprefix("student:").encode()
    assert not any(key in file.read_bytes() for file in lab.store.folder.rglob("*.json"))
    lab.students.remove(*(member.id for member in lab.students.members()))
    assert who(chromebook) == "refused"


def test_a_wrong_or_old_code_is_refused_in_a_sentence(browser, site, serving, lab):
    link, code = running.join_link(site), lab.terms().code
    lab.change_code()
    assert browser().get(link).status_code == 403
    for typed, words in [
        (code, "not this class"),
        ("<é>", "not this class"),
        ("B" * 12, "that key"),
    ]:
        answer = browser().post("/join", data={"code": typed})
        assert answer.status_code == 403 and words in answer.text
    assert lab.students.members() == []


def test_a_guesser_is_slowed_and_others_are_not(monkeypatch):
    monkeypatch.setattr(codes, "MOST_WAITING", 3)

    async def flood():
        guesses = codes.Guesses()
        addresses = ["guesser"] * 200 + ["another"]
        return await asyncio.gather(*map(guesses.take_turn, addresses), return_exceptions=True)

    *guessed, other = asyncio.run(flood())
    assert other is None and sum(isinstance(one, Refusal) for one in guessed) > 100


def test_the_link_admits_a_class_that_shares_the_guessers_address(
    browser, site, serving, lab, monkeypatch
):
    monkeypatch.setattr(codes, "MOST_WAITING", 0)
    monkeypatch.setattr(codes.Allowance, "take", lambda self: False)
    student = browser()
    assert "Too many" in student.post("/join", data={"code": lab.terms().code}).text
    student.get(running.join_link(site))
    assert who(student).startswith("student:")


def test_an_upload_over_the_quota_is_refused_unread(browser, site, serving, lab):
    lab.change(limits=Limits(megabytes=1))
    (student := browser()).get(running.join_link(site))
    answer = student.put("/_stcore/upload_file/a/b", content=bytes(2_100_000))
    assert answer.status_code == 413 and "up to 1 MB" in answer.text


def test_a_students_uploads_are_bounded_over_all_their_tabs(
    browser, site, serving, lab, monkeypatch
):
    lab.change(limits=Limits(megabytes=1))
    held, student, other = {}, browser(), browser()
    site.uploaded = lambda tab: held.get(tab, 0)

    def upload(who, tab):
        answer = who.put(f"/_stcore/upload_file/{tab}/file", content=bytes(2_000_000))
        held[tab] = held.get(tab, 0) + 2_000_000 * answer.is_success
        return answer.status_code

    student.get(running.join_link(site)), other.get(running.join_link(site))
    assert [upload(student, tab) for tab in "abbc"] == [200, 200, 200, 413]
    assert upload(other, "d") == 200
    del held["a"]
    assert upload(student, "c") == 200
    monkeypatch.setattr(arriving, "SMALL_BYTES", 0)
    monkeypatch.setattr(headroom, "LOW", 1)
    assert upload(other, "d") == 413


def test_a_starting_point_reaches_those_here_and_those_to_come(browser, site, serving, lab, iris):
    teacher, early, late = browser(), browser(), browser()
    teacher.get(running.teachers_link(site))
    early.get(running.join_link(site))
    id = lab.teachers.add_dataset("Flowers", iris)
    sent = teacher.post("/send?page=train", content=f"data={id}&lam=3&run=runs/mine#points")
    assert sent.text == "Sent to everyone: Train, with Flowers."
    lab.teachers.delete(id)
    assert early.get("/pulse").json()["start"]["title"] == "Train, with Flowers"
    for answer in (early.get("/start"), late.get(running.join_link(site))):
        copy = starts.current(lab).handout.replace("/", "%2F")
        assert f'href="/train?data={copy}&amp;lam=3#points"' in answer.text
    assert "start" not in early.get("/pulse").json()
    for member in lab.students.members():
        assert len(lab.students.workspace(member.id).dataset(starts.current(lab).handout).y) == 150
    assert teacher.post("/send?page=classroom").status_code == 403


def test_streamlit_prints_no_welcome_and_looks_up_no_address(monkeypatch, capsys):
    """Nothing listens: only the code that would print is run, with our configuration."""
    ours = tomllib.loads(Path(APP.parent, ".streamlit/config.toml").read_text())
    options = {"server.address": "0.0.0.0", "server.headless": True}
    options |= {f"logger.{name}": value for name, value in ours["logger"].items()}
    usual = config.get_option
    monkeypatch.setattr(config, "get_option", lambda name: options.get(name, usual(name)))
    for lookup in ("get_external_ip", "get_internal_ip"):
        monkeypatch.setattr(net_util, lookup, lambda: pytest.fail("It looked up its address."))
    bootstrap._print_url(is_running_hello=False)
    options["server.headless"] = False
    bootstrap._maybe_print_skills_recommendation()
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("flags", [["--quota", "0"], ["--students", "501"], ["--url", "school"]])
def test_the_command_refuses_bad_options(flags, capsys):
    assert main(["serve", "--address", "127.0.0.1", *flags]) == 1
    assert capsys.readouterr().err.startswith(f"{flags[0]} must")


def test_the_button_opens_an_address_closes_it_and_finds_it_again(site, lab):
    async def open_and_close():
        site.app, site.loop = PlainTextResponse("the lab"), asyncio.get_running_loop()
        for _ in range(2):  # A double click.
            running.open_to_class(site, "127.0.0.1")
        link = running.join_link(site)
        async with httpx.AsyncClient(trust_env=False, verify=False, timeout=60) as client:
            assert (await client.get(link)).text == "the lab" and not site.private
            await asyncio.to_thread(running.close_to_class, site)
            with pytest.raises(httpx.TransportError):
                await client.get(link)
        return link

    with socket.create_server(("127.0.0.1", 0)) as free:
        lab.change(port=(port := free.getsockname()[1]))
    first, second = (asyncio.run(open_and_close()) for _ in range(2))
    assert first == second and f":{port}/" in first and site.private


def test_typing_the_code_again_in_an_old_tab_keeps_the_workspace(browser, serving, lab):
    student, form = browser(), {"code": lab.terms().code}
    student.post("/join", data=form)
    first = who(student)
    student.post("/join", data=form)
    assert who(student) == first and len(lab.students.members()) == 1


def test_the_button_answers_nobody_while_the_dashboard_is_still_private(site, monkeypatch):
    private = []

    def serve(serving, loop):
        private.append(site.private)
        serving.close()

    monkeypatch.setattr(asyncio, "run_coroutine_threadsafe", serve)
    site.app, site.loop = PlainTextResponse("the lab"), object()
    running.open_to_class(site, "127.0.0.1")
    site.listener._socket.close()
    assert private == [False]


def test_an_abandoned_upload_raises_nothing_for_the_log(browser):
    assert browser().put("/abandoned").status_code == 500  # Nobody is there to receive that.
