"""Signing in, when the clinic has set a password."""

import secrets
import threading
import time
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Body, HTTPException, Request, Response

from tonguescope.clinic.password import Password
from tonguescope.web.views import View

PAUSE_AFTER_WRONG = 1.0  # seconds
SESSION_HOURS = 12
Secret = Annotated[str, Body(embed=True, max_length=200)]


class Lock:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._password = Password.load(path) if path.exists() else None
        # Browsers share cookies between ports, so each server has a name of its own.
        self._cookie = f"tonguescope_{secrets.token_hex(4)}"
        self._sessions: dict[str, float] = {}
        self._trying = threading.Lock()
        self._next_try = 0.0

    def is_open(self, request: Request) -> bool:
        return self._password is None or self._sessions.get(request.cookies.get(self._cookie, ""), 0) > time.time()

    async def require(self, request: Request) -> None:
        if not self.is_open(request):
            raise HTTPException(423, "The records are locked.")

    def _verify(self, password: str) -> None:
        with self._trying:
            if time.monotonic() < self._next_try:
                raise HTTPException(429, "Wait a moment, then try again.")
            if self._password and not self._password.matches(password):
                self._next_try = time.monotonic() + PAUSE_AFTER_WRONG
                raise HTTPException(403, "That is not the password.")

    def _begin_session(self, response: Response) -> None:
        session = secrets.token_urlsafe()
        self._sessions[session] = time.time() + 3600 * SESSION_HOURS
        response.set_cookie(self._cookie, session, httponly=True, samesite="strict")

    def routes(self) -> APIRouter:
        router = APIRouter()

        @router.get("/lock")
        def state(request: Request) -> View:
            return {"hasPassword": self._password is not None, "open": self.is_open(request)}

        @router.post("/session", status_code=204)
        def sign_in(password: Secret, response: Response) -> None:
            self._verify(password)
            self._begin_session(response)

        @router.delete("/session", status_code=204)
        def sign_out(request: Request) -> None:
            self._sessions.pop(request.cookies.get(self._cookie, ""), None)

        @router.put("/password", status_code=204)
        def change(old: Secret, new: Secret, response: Response) -> None:
            self._verify(old)
            password = Password.of(new) if new else None
            if password:
                password.save(self._path)
            else:
                self._path.unlink(missing_ok=True)
            self._password = password
            self._sessions.clear()
            self._begin_session(response)

        return router
