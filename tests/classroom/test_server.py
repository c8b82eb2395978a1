import asyncio
import json
import re
import socket
import struct
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from threading import Event
from types import SimpleNamespace
from unittest.mock import AsyncMock

import httpx
import psutil
import pytest

from classlab.classroom import gate, network, room, routes, server
from classlab.classroom.routes import device_id


def connect(teacher):
    return socket.create_connection(("127.0.0.1", teacher.server.port), timeout=10)


def hung_up(line):
    try:
        return line.recv(1) == b""
    except ConnectionError:
        return True


def test_it_listens_only_from_start_to_end_and_only_where_it_was_told(teacher):
    def listening():
        return {c.laddr for c in psutil.Process().net_connections() if c.status == "LISTEN"}

    before = listening()
    teacher.start("127.0.0.1", 0)
    first = teacher.server
    teacher.start("127.0.0.1", 0)
    assert listening() - before == {("127.0.0.1", first.port)}
    with connect(teacher) as slow:
        slow.sendall(b"POST /draw HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\n{")
        teacher.end()
    assert listening() == before
    teacher.start("127.0.0.1", 0)
    assert teacher.server.code != first.code


def test_a_busy_port_gives_way_to_another_or_to_a_sentence(teacher, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        monkeypatch.setattr(server, "PORTS", [port])
        with pytest.raises(ValueError, match="No port"):
            teacher.start("127.0.0.1", port)
        assert not teacher.interrupted
        monkeypatch.setattr(server, "PORTS", [0])
        teacher.start("127.0.0.1", port)
        assert teacher.server.port != port


def test_an_interrupted_class_resumes_with_its_code_and_port(teacher, send, reopen, kill):
    send()
    kill(teacher)
    again = reopen()
    assert again.interrupted and not again.server
    again.start("127.0.0.1")
    assert again.server.link == teacher.server.link
    assert [send(number=n).status_code for n in (1, 2)] == [200, 200]
    assert len(again.room.drawings()) == 2
    again.room.decide(started=0.0)
    kill(again)
    assert not reopen().interrupted


def test_the_page_is_small_and_whole_and_nothing_else_is_served(teacher, client, send):
    send()
    page = client.get("/")
    assert len(page.content) < 30_000 and teacher.server.code not in page.text
    assert not re.search(r'https?://|src=|href="(?!data:)', page.text)
    for path in ("/draw", "/join", "/classroom", "/class/state.json", "/%2e%2e/app.py"):
        assert client.get(path).status_code in (404, 405)


def test_a_drawing_is_on_disk_when_it_is_answered(send, home):
    asked = send(path="/join").json()["ask"]
    answer = send().json()
    assert asked in range(10) and answer["ask"] != 7
    assert (answer["digit"], answer["read"], answer["sure"]) == (7, 7, True)
    assert [file.stem for file in home.glob("drawings/*")] == [f"{device_id('00000001')}-00000001"]
    assert send().json() == answer


def test_a_drawing_that_cannot_be_stored_is_not_acknowledged(teacher, send, home):
    (home / "drawings").write_text("in the way")
    assert (send().status_code, teacher.room.drawings()) == (503, [])
    (home / "drawings").unlink()
    assert send().status_code == 200


def test_the_code_may_be_typed_loosely(teacher, send):
    code = teacher.server.code.lower()
    assert send(code=f" {code[:4]}-{code[4:]} ").status_code == 200


def test_bad_requests_are_refused_and_leave_the_class_alone(teacher, client, send, message, caplog):
    for status, changes in [
        *[(403, {"code": code}) for code in (None, "", "é" * 8, "BBBBBBBB")],
        *[
            (400, {name: bad})
            for name in ("device", "id")
            for bad in (None, "../../x", "a" * 33, "a" * 8 + "\n")
        ],
        *[(400, {"digit": digit}) for digit in (10, -1, "7", True, 7.5, None)],
        *[
            (400, {"strokes": bad})
            for bad in (None, "77", [], [[]], [[[500, 500]]], [[["1", "2"]]])
        ],
        (400, {"code": 7}),
        (400, {"strokes": [[[0, 0], [10**30, 5]]]}),
        (400, {"strokes": [[[0, 0], [float("nan"), 5]]]}),
        (400, {"strokes": [[[0, 0], [1000, 1000]] * 100]}),
        (400, {"strokes": [[[0, i] for i in range(1001)]]}),
        (400, {"strokes": [[[0, 0], [0, 100]]] * 101}),
    ]:
        answer = client.post("/draw", content=json.dumps(message(len(str(changes))) | changes))
        assert (answer.status_code, answer.json()["error"][-1]) == (status, "."), changes
    for body in (b"", b"{", b"[]", b"\xff\xfe\xfd", b'{"x":' + b"[" * 30_000, b"9" * 30_000):
        assert client.post("/draw", content=body).status_code == 400
    for body in (b" " * 40_000, iter([b" " * 10_000] * 100)):
        assert client.post("/draw", content=body).status_code == 413
    with connect(teacher) as line:
        line.sendall(b"not HTTP\r\n\r\n")
        assert line.recv(12) == b"HTTP/1.1 400"
    assert (teacher.room.drawings(), send().status_code, caplog.text) == ([], 200, "")


def test_pause_lock_and_removal_reach_the_phone(teacher, send):
    send(1)
    teacher.room.decide(paused=True)
    assert [send(1, 1).status_code, send(1, 2).status_code] == [200, 423]
    teacher.room.decide(paused=False, locked=True)
    assert [send(1, 2).status_code, send(2).status_code] == [200, 423]
    teacher.remove([device_id("00000001")])
    assert [send(1, 3).status_code, send(1, path="/join").status_code] == [410, 410]


def test_a_watching_phone_is_told_of_the_end(teacher, send, message, monkeypatch):
    monkeypatch.setattr(routes, "WATCH", 0)
    assert send(path="/watch").json() == {"ended": False}
    assert send(path="/watch", code="BBBBBBBB").status_code == 403
    monkeypatch.setattr(routes, "WATCH", 15)
    arrived = Event()
    monkeypatch.setattr(routes, "device_id", lambda secret: arrived.set() or secret)
    with ThreadPoolExecutor(1) as pool:
        answer = pool.submit(send, path="/watch")
        assert arrived.wait(10)
        teacher.end()
        assert answer.result().json() == {"ended": True}


def test_joins_and_their_order_outlast_a_kill(teacher, send, reopen, kill):
    for phone in (5, 3, 9, 1):
        send(phone, path="/join")
    send(1), send(5)
    teacher.decide(locked=True)
    kill(teacher)
    again = reopen()
    again.start("127.0.0.1")
    try:
        assert again.room.phones() == [device_id(f"{phone:08x}") for phone in (5, 3, 9, 1)]
        assert [send(9).status_code, send(2).status_code] == [200, 423]
    finally:
        again.end()


def test_a_flood_of_drawings_stops_only_its_own_device(send):
    assert 429 in {send(1, number).status_code for number in range(60)}
    assert send(2).status_code == 200


def test_wrong_codes_and_minted_devices_lock_nobody_out(send, monkeypatch):
    for module in (gate, room):
        monkeypatch.setattr(module, "SEATS", 5)
    assert send(1).status_code == 200
    assert {send(100 + i, code="BBBBBBBB").status_code for i in range(25)} == {403}
    assert {send(200 + i).status_code for i in range(10)} == {200}
    assert [send(1, 2).status_code, send(2).status_code] == [200, 200]


def test_who_waits_in_the_slow_lane(teacher, add, monkeypatch):
    async def waits(address, device, code="BCDFBCDF"):
        door._queue = AsyncMock()
        with suppress(room.Refused):
            await door.admit(address, device, code)
        return door._queue.called

    async def lesson():
        assert not await waits("shared", "early")
        guesses = [await waits("shared", f"guess{i}", "BBBBBBBB") for i in range(22)]
        assert not any(guesses[:20]) and guesses[-1]
        assert await waits("shared", "late")
        assert not await waits("shared", "late") and not await waits("shared", "early")
        assert not await waits("another", "newcomer")
        monkeypatch.setattr(room, "SEATS", 1)
        add("early", 1)
        assert await waits("shared", "late") and not await waits("shared", "early")

    door = gate.Gate(teacher.room, "BCDFBCDF")
    asyncio.run(lesson())


def test_senders_who_hang_up_leave_no_backlog(teacher, client, send, message, monkeypatch, caplog):
    disk, write = Event(), teacher.room.store.write
    monkeypatch.setattr(teacher.room.store, "write", lambda *file: disk.wait(10) and write(*file))
    for phone in range(100, 140):
        body = json.dumps(message(phone))
        with connect(teacher) as line:
            head = f"POST /draw HTTP/1.1\r\nHost: a\r\nContent-Length: {len(body)}\r\n\r\n"
            line.sendall((head + body).encode())
            client.get("/")
    disk.set()
    assert send(1).status_code == 200
    assert len(teacher.room.drawings()) < 10 and caplog.text == ""


def test_a_phone_keeps_its_connection_for_drawings_while_there_is_room(teacher, send, monkeypatch):
    def port(answer):
        return answer.extensions["network_stream"].get_extra_info("client_addr")[1]

    assert port(send(number=1)) == port(send(number=2))
    monkeypatch.setattr(server, "CROWDED", 0)
    answer = send(number=3)
    assert (answer.status_code, answer.headers["connection"]) == (200, "close")


def test_hoarded_connections_give_way(teacher, client, message, monkeypatch, caplog):
    monkeypatch.setattr(server, "MOST_CONNECTIONS", 10)
    with ExitStack() as stack:
        lines = [stack.enter_context(connect(teacher)) for _ in range(30)]
        assert hung_up(lines[0])
        assert client.post("/draw", json=message()).status_code == 200
    assert caplog.text == ""


@pytest.mark.parametrize(
    "sent", [b"", b"POST /dr", b"POST /draw HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\n{"]
)
def test_a_request_that_never_ends_is_dropped(teacher, client, monkeypatch, caplog, sent):
    monkeypatch.setattr(server, "PATIENCE", 0.1)
    with connect(teacher) as line:
        line.sendall(sent)
        assert hung_up(line)
    teacher.end()
    assert caplog.text == ""
    with pytest.raises(httpx.ConnectError):
        client.get("/")


def test_addresses_come_from_the_interfaces_with_the_likeliest_first(monkeypatch):
    cards = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "10.0.0.5", "eth1": "169.254.1.1"}
    cards |= {"wlan0": "192.168.1.9", "down": "10.9.9.9"}
    entries = {
        name: [SimpleNamespace(family=socket.AF_INET, address=a)] for name, a in cards.items()
    }
    entries["wlan0"].append(SimpleNamespace(family=socket.AF_INET6, address="fe80::1"))
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    stats = {name: SimpleNamespace(isup=name != "down") for name in cards}
    monkeypatch.setattr(psutil, "net_if_stats", lambda: stats)
    assert list(network.addresses()) == [
        cards[n] for n in ("wlan0", "eth0", "docker0", "eth1", "lo")
    ]


@pytest.mark.parametrize(
    ("name", "address"),
    [
        ("WiFi", "192.168.1.9"),
        ("WLAN", "10.2.0.7"),
        ("Wi-Fi 2", "131.1.2.3"),
        ("以太网", "10.0.0.5"),
    ],
)
def test_a_real_network_beats_windows_virtual_adapters(monkeypatch, name, address):
    cards = {
        "Ethernet 2": ("192.168.56.1", "0A-00-27-00-00-0C"),
        "Ethernet 3": ("10.8.0.6", "00-FF-3A-11-22-33"),
        "Ethernet 4": ("192.168.99.1", "02-11-22-33-44-55"),
        "vEthernet (WSL)": ("172.20.16.1", "00-15-5D-01-02-03"),
        name: (address, "3C-A9-F4-01-02-03"),
    }
    families = socket.AF_INET, psutil.AF_LINK
    entries = {
        card: [SimpleNamespace(family=f, address=a) for f, a in zip(families, both, strict=True)]
        for card, both in cards.items()
    }
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    stats = dict.fromkeys(cards, SimpleNamespace(isup=True))
    monkeypatch.setattr(psutil, "net_if_stats", lambda: stats)
    assert next(iter(network.addresses())) == address


def test_the_server_keeps_within_what_windows_selector_loop_can_watch(
    teacher, message, monkeypatch, caplog
):
    watched = []

    class Loop(asyncio.SelectorEventLoop):
        def _run_once(self):
            watched.append(len(self._selector.get_map()))
            super()._run_once()

    monkeypatch.setattr(asyncio, "SelectorEventLoop", Loop)
    monkeypatch.setattr(server, "PATIENCE", 3600)  # Or a busy machine would thin out the crowd.
    for name, value in zip(("LOOP", "MOST_CONNECTIONS"), server.ON_WINDOWS, strict=True):
        monkeypatch.setattr(server, name, value)
    teacher.start("127.0.0.1", 0)
    with ExitStack() as stack:
        for i in range(600):
            line = stack.enter_context(connect(teacher))
            if i % 20 == 0:  # A phone that walks out of range resets its connection.
                line.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
                line.close()
        address = f"http://{teacher.server.address}/draw"
        answer = httpx.post(address, json=message(), trust_env=False, timeout=60)
        assert (answer.status_code, answer.headers["connection"]) == (200, "close")
        teacher.end()
    assert room.SEATS < max(watched) <= 512 and caplog.text == ""
