"""Sending photos from a phone. Each pairing gets a server of its own, which has no route to the records.

Photos and answers are sealed with NaCl's secretbox. Its key is in the fragment of the code's address, which a
browser never sends.
"""

import json
import secrets
import threading
from collections.abc import Callable
from typing import Annotated

import segno
from fastapi import APIRouter, Body, FastAPI, Request, Response
from nacl.exceptions import CryptoError
from nacl.secret import SecretBox

from tonguescope import TonguescopeError
from tonguescope.clinic.capture import Source
from tonguescope.clinic.desk import Clinic
from tonguescope.clinic.patient import new_id
from tonguescope.language import Language, Text
from tonguescope.language.app import APP
from tonguescope.render import wording
from tonguescope.signs.sign import Part
from tonguescope.web.base import PhotoUpload, base_app, page, working
from tonguescope.web.guard import Access, Refusal
from tonguescope.web.listening import listen, server_for, url_of
from tonguescope.web.views import View, words

LONGEST_SECONDS = 15 * 60
MOST_PAIRINGS = 8
NO_NETWORK = Text(
    "This computer is not on a local network. Join the phone's Wi-Fi or hotspot.",
    "这台电脑没有连接局域网。请连接手机所在的无线网络或手机热点。",
)


class Pairing:
    """One browser tab's link to one phone. It listens on the network until it is ended or its time runs out."""

    def __init__(self, clinic: Clinic, address: str, seconds: float) -> None:
        self._clinic, self._receiving = clinic, threading.Lock()
        self._nonces: set[bytes] = set()
        self.reached = False  # by the phone, which a firewall may prevent
        self.draft: str | None = None  # later photos join it, as retakes or other parts
        self.latest: str | None = None  # a photo's id
        self.shown: set[str] = set()
        token, key, socket = secrets.token_urlsafe(12), secrets.token_bytes(SecretBox.KEY_SIZE), listen(address, 0)
        self._box = SecretBox(key)
        self.url = f"{url_of(socket)}#token={token}&secret={key.hex()}"
        self._server = server_for(self._app(token))
        threading.Thread(target=self._server.run, args=([socket],), daemon=True).start()
        self._timer = threading.Timer(seconds, self.end)
        self._timer.daemon = True
        self._timer.start()

    @property
    def is_on(self) -> bool:
        return not self._server.should_exit

    def end(self) -> None:
        self._server.should_exit = True
        self._timer.cancel()

    def _unseal(self, sealed: bytes) -> bytes:
        """Only what was sealed with the code's key, and each thing once."""
        refusal, nonce = Refusal(403, APP["phone_failed"], "not_paired"), sealed[: SecretBox.NONCE_SIZE]
        if not self.is_on or nonce in self._nonces:
            raise refusal
        try:
            photo = self._box.decrypt(sealed)
        except CryptoError as error:
            raise refusal from error
        self._nonces.add(nonce)
        return photo

    def _receive(self, sealed: bytes, part: Part, language: Language) -> View:
        clinic = self._clinic
        with self._receiving, working:
            visit = clinic.draft([self._unseal(sealed)], Source("phone"), part)
            ((key, shot),) = visit.shots.items()
            with clinic.store.transaction():
                if self.draft and clinic.is_draft(self.draft):
                    visit = clinic.attach(visit.id, self.draft)
            self.draft, self.latest = visit.id, key
        return {"photo": key, "problems": wording.problem_lines(shot.problems, language)}

    def _app(self, token: str) -> FastAPI:
        app = base_app(lambda: page("phone"), Access(token), openapi_url=None)
        app.add_api_route("/words", words)

        @app.post("/photo")
        def upload(photo: PhotoUpload, part: Part = "tongue", lang: Language = "en") -> Response:
            answer = self._receive(photo.file.read(), part, lang)
            return Response(bytes(self._box.encrypt(json.dumps(answer).encode())))

        @app.get("/shown")
        def shown(photo: str = "") -> bool:
            self.reached = True
            return photo in self.shown

        return app


class Pairings:
    def __init__(self, clinic: Clinic, addresses: Callable[[], list[str]]) -> None:
        self._clinic, self._addresses = clinic, addresses
        self._open: dict[str, Pairing] = {}

    def end(self, key: str) -> None:
        if pairing := self._open.pop(key, None):
            pairing.end()

    def end_all(self) -> None:
        for key in list(self._open):
            self.end(key)

    def routes(self, seconds_until_lock: Callable[[Request], float]) -> APIRouter:
        router = APIRouter()

        @router.post("/phones")
        def start(
            request: Request,
            lang: Language = "en",
            part: Part = "tongue",
            address: Annotated[str | None, Body(embed=True)] = None,
        ) -> View:
            if not (choices := self._addresses()):
                raise TonguescopeError(NO_NETWORK, "no_network")
            for old in list(self._open)[: 1 - MOST_PAIRINGS]:
                self.end(old)
            address, key = address if address in choices else choices[0], new_id()
            pairing = Pairing(self._clinic, address, min(LONGEST_SECONDS, seconds_until_lock(request)))
            self._open[key], url = pairing, f"{pairing.url}&lang={lang}&part={part}"
            code = segno.make(url).svg_data_uri(scale=5)
            return {"id": key, "url": url, "code": code, "address": address, "addresses": choices}

        @router.post("/phones/{key}")
        def news(key: str, shown: Annotated[str | None, Body(embed=True)] = None) -> View:
            """The tab says which photo is on its screen, and hears of the latest."""
            if not (pairing := self._open.get(key)):
                return {"on": False}
            if shown and shown == pairing.latest:
                pairing.shown.add(shown)
            return {"on": pairing.is_on, "reached": pairing.reached, "visit": pairing.draft, "photo": pairing.latest}

        @router.delete("/phones/{key}", status_code=204)
        def end(key: str) -> None:
            self.end(key)

        return router
