"""Sending a photo from a phone. It gets a server of its own, which has no route to the records."""

import ipaddress
import secrets
import threading
from collections import deque
from collections.abc import Callable
from typing import Annotated

import ifaddr
import segno
from fastapi import APIRouter, Body, FastAPI

from tonguescope import TonguescopeError
from tonguescope.clinic.desk import Clinic
from tonguescope.language import Language
from tonguescope.web.base import PhotoUpload, base_app, page, working
from tonguescope.web.listening import listen, server_for, url_of
from tonguescope.web.views import View

MINUTES = 15


def local_addresses() -> list[str]:
    """This computer's addresses on private networks, a home router's usual range first."""
    found = [
        ipaddress.ip_address(ip.ip) for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)
    ]
    private = [str(ip) for ip in found if ip.is_private and not ip.is_loopback and not ip.is_link_local]
    return sorted(private, key=lambda address: (not address.startswith("192."), address))


def phone_app(token: str, receive: Callable[[bytes], None]) -> FastAPI:
    app = base_app(lambda: page("phone"), token, openapi_url=None)

    @app.post("/photo", status_code=204)
    def upload(photo: PhotoUpload) -> None:
        with working:
            receive(photo.file.read())

    return app


class Pairing:
    """Listens on the network from when the user turns it on until they turn it off or the time runs out."""

    def __init__(self, clinic: Clinic, address: str) -> None:
        self.arrived: deque[str] = deque(maxlen=10)
        token, socket = secrets.token_urlsafe(16), listen(address, 0)
        self.url = f"{url_of(socket)}#token={token}"
        self._server = server_for(phone_app(token, lambda photo: self.arrived.append(clinic.draft(photo).id)))
        threading.Thread(target=self._server.run, args=([socket],), daemon=True).start()
        timer = threading.Timer(60 * MINUTES, self.stop)
        timer.daemon = True
        timer.start()

    @property
    def is_on(self) -> bool:
        return not self._server.should_exit

    def stop(self) -> None:
        self._server.should_exit = True


def phone_routes(clinic: Clinic, addresses: Callable[[], list[str]]) -> APIRouter:
    router = APIRouter()
    pairings: list[Pairing] = []

    @router.delete("/phone", status_code=204)
    def stop() -> None:
        while pairings:
            pairings.pop().stop()

    @router.post("/phone")
    def start(lang: Language = "en", address: Annotated[str | None, Body(embed=True)] = None) -> View:
        choices = addresses()
        if not choices:
            raise TonguescopeError("This computer is not on a local network. Join the phone's Wi-Fi or hotspot.")
        stop()
        address = address if address in choices else choices[0]
        pairings.append(pairing := Pairing(clinic, address))
        url = f"{pairing.url}&lang={lang}"
        return {"url": url, "code": segno.make(url).svg_data_uri(scale=6), "address": address, "addresses": choices}

    @router.post("/phone/next")
    def next_photo() -> View:
        arrived = next((pairing.arrived.popleft() for pairing in pairings if pairing.arrived), None)
        return {"on": any(pairing.is_on for pairing in pairings), "visit": arrived}

    return router
