"""Where an address leads."""

import re
import socket
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
_PROTOCOL_ASSIGNMENTS = ip_network("192.0.0.0/24")  # older Pythons take most of it for global
_PUBLIC_NAME = re.compile(r"(?:[a-z0-9_-]+\.)+[a-z][a-z0-9-]+")
_LOCAL_ENDINGS = tuple(".localhost .localdomain .local .internal .intranet .lan .home .corp .private .arpa".split())


def is_web_address(name: str) -> bool:
    return name.lower().startswith(("http://", "https://"))


def is_loopback(url: str) -> bool:
    return is_loopback_host(urlsplit(url).hostname or "")


def is_loopback_host(host: str) -> bool:
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified


def literal_address(host: str) -> IPv4Address | IPv6Address | None:
    """The address that a host spells out, also as 2130706433, 0x7f.1 or 0177.0.0.1."""
    with suppress(ValueError):
        return ip_address(host)
    with suppress(OSError, ValueError):
        return IPv4Address(socket.inet_aton(host.removesuffix(".")))
    return None


def looks_public(host: str) -> bool:
    """All that can be told of an address or a name without asking DNS."""
    address = literal_address(host)
    if address is None:
        name = host.lower().removesuffix(".")
        return bool(_PUBLIC_NAME.fullmatch(name)) and not name.endswith(_LOCAL_ENDINGS)
    if isinstance(address, IPv6Address):
        translated = IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        if carried := address.ipv4_mapped or address.sixtofour or translated:
            return looks_public(str(carried))
        return address in _GLOBAL_UNICAST and address.is_global
    return address.is_global and not address.is_multicast and address not in _PROTOCOL_ASSIGNMENTS
