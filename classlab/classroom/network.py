"""This computer's addresses, from its own list of interfaces, and a port to listen on.

No other host is asked.
"""

import re
import socket
from contextlib import suppress
from ipaddress import IPv4Address

import psutil

from mlcore.refusal import Refusal

LOOPBACK = "127.0.0.1"
VIRTUAL = (
    "br", "docker", "tailscale", "tap", "tun", "utun", "vbox", "veth", "virbr",
    "virtualbox", "vmnet", "vmware", "wg", "zt",
)  # fmt: skip
# Windows calls a virtual adapter "Ethernet 2", but its hardware address begins as its maker's do:
# VirtualBox, VMware, Parallels, and the TAP driver of many VPNs.
VIRTUAL_HARDWARE = ("0a0027", "005056c0", "001c42000", "00ff")
WIRELESS = ("wl", "wifi", "wireless", "en0")


def addresses() -> dict[str, str]:
    """Each IPv4 address and what it is, with the likeliest for a class first."""
    up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    interfaces = psutil.net_if_addrs()
    found = {
        entry.address: name
        for name, entries in interfaces.items()
        for entry in entries
        if name in up and entry.family == socket.AF_INET
        if not IPv4Address(entry.address).is_loopback
    }

    def doubts(address: str) -> tuple[bool, ...]:
        name, ip = _bare(found[address]), IPv4Address(address)
        hardware = [
            _bare(e.address) for e in interfaces[found[address]] if e.family == psutil.AF_LINK
        ]
        virtual = name.startswith(VIRTUAL) or any(h.startswith(VIRTUAL_HARDWARE) for h in hardware)
        own_network = ip.packed[-1] == 1  # A router's address, so hardly on a Wi-Fi that it joined.
        return (
            ip.is_link_local,
            virtual,
            own_network,
            not name.startswith(WIRELESS),
            not ip.is_private,
        )

    ranked = {address: found[address] for address in sorted(found, key=doubts)}
    return ranked | {LOOPBACK: "this computer only"}


def listen(address: str, port: int, usual: range, backlog: int | None = None) -> socket.socket:
    """On this port, or else on the first of the usual ones that is free."""
    for tried in (port, *usual):
        with suppress(OSError):
            listener = socket.create_server((address, tried), backlog=backlog)
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Or answers lag 40 ms.
            return listener
    raise Refusal(f"No port from {usual[0]} to {usual[-1]} can be opened on {address}.")


def _bare(text: str) -> str:
    """In lower case and without separators, which differ from one system to the next."""
    return re.sub(r"[\W_]", "", text).lower()
