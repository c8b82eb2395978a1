"""This computer's addresses, from its own list of interfaces. No other host is asked."""

import socket
from ipaddress import IPv4Address

import psutil

LOOPBACK = "127.0.0.1"
VIRTUAL = (
    "br-", "bridge", "docker", "tailscale", "tap", "tun", "utun", "vbox", "veth", "virbr",
    "virtualbox", "vmnet", "vmware", "wg", "zt",
)  # fmt: skip


def addresses() -> dict[str, str]:
    """Each IPv4 address and what it is, with the likeliest for a class first."""
    up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    found = {
        entry.address: name
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == socket.AF_INET
        if not IPv4Address(entry.address).is_loopback
    }

    def doubts(address: str) -> tuple[bool, ...]:
        name, ip = found[address].lower(), IPv4Address(address)
        wireless = name.startswith(("wl", "wi-fi", "en0"))
        return ip.is_link_local, name.startswith(VIRTUAL), not ip.is_private, not wireless

    ranked = {address: found[address] for address in sorted(found, key=doubts)}
    return ranked | {LOOPBACK: "this computer only"}
