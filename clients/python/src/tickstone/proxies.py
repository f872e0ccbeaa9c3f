"""Keeps traffic to this machine away from any proxy that the environment names, which could not deliver it."""

from http.client import HTTPResponse
from ipaddress import IPv6Address, ip_address
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener


def is_loopback(url: str) -> bool:
    host = (urlsplit(url).hostname or "").removesuffix(".")
    try:
        address = ip_address(host)
    except ValueError:
        return host.rpartition(".")[2] == "localhost"
    if isinstance(address, IPv6Address) and address.ipv4_mapped:
        address = address.ipv4_mapped
    return address.is_loopback or address.is_unspecified


def open_url(request: Request, timeout: float) -> HTTPResponse:
    """The same as urllib's `urlopen`, but with no proxy for this machine."""
    opener = build_opener(ProxyHandler({} if is_loopback(request.full_url) else None))
    response: HTTPResponse = opener.open(request, timeout=timeout)
    return response
