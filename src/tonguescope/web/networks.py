"""The addresses at which a phone could reach this computer."""

import ipaddress
import re

import ifaddr

# Adapters that virtual machines, containers, VPNs and proxies add, as Linux, macOS and Windows name them.
VIRTUAL = re.compile(
    r"^(docker|br-|veth|virbr|vmnet|vboxnet|lx[cd]|cni|podman|u?tun|tap|wg|zt|ppp|ipsec|bridge)"
    r"|virtualbox|vmware|hyper-v|parallels|wsl|vpn|wintun|wireguard|tailscale|zerotier|tunnel|clash|bluetooth",
    re.IGNORECASE,
)


def local_addresses() -> list[str]:
    """Those on private networks: a real adapter's first, and of these a home router's usual range."""
    found = [
        (bool(VIRTUAL.search(adapter.nice_name)), not ip.ip.startswith("192.168."), ipaddress.ip_address(ip.ip))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
    ]
    return [str(ip) for *_, ip in sorted(found) if ip.is_private and not ip.is_loopback and not ip.is_link_local]
