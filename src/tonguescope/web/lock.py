"""Signing in, when the clinic has set a password."""

import secrets
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Body, Request, Response

from tonguescope.clinic.encryption import BackupKey
from tonguescope.clinic.password import Password
from tonguescope.language import Text
from tonguescope.language.app import APP
from tonguescope.web.guard import Refusal

PAUSE_AFTER_WRONG = 1.0  # seconds
SESSION_SECONDS = 12 * 3600.0
Secret = Annotated[str, Body(embed=True, max_length=200)]


class Lock:
    def __init__(self, path: Path, on_lock: Callable[[], None]) -> None:
        self._path, self._on_lock = path, on_lock
        self._password = Password.load(path) if path.exists() else None
        # It comes from the password and is never stored, so it is known only after someone has signed in.
        self.backup_key: BackupKey | None = None
        # Browsers share cookies between ports, so each server has a name of its own.
        self._cookie = f"tonguescope_{secrets.token_hex(4)}"
        self._sessions: dict[str, float] = {}
        self._trying = threading.Lock()
        self._next_try = 0.0

    @property
    def has_password(self) -> bool:
        return self._password is not None

    def remaining(self, request: Request) -> float:
        """The seconds for which this browser may still see the records."""
        if not self.has_password:
            return SESSION_SECONDS
        return max(self._sessions.get(request.cookies.get(self._cookie, ""), 0) - time.time(), 0)

    async def require(self, request: Request) -> None:
        if not self.remaining(request):
            raise Refusal(423, APP["locked"], "locked")

    def _verify(self, password: str) -> None:
        with self._trying:
            if time.monotonic() < self._next_try:
                raise Refusal(429, Text("Wait a moment, then try again.", "请稍等片刻再试。"), "too_soon")
            if self._password and not self._password.matches(password):
                self._next_try = time.monotonic() + PAUSE_AFTER_WRONG
                raise Refusal(403, Text("That is not the password.", "密码不正确。"), "wrong_password")

    def _begin_session(self, response: Response) -> None:
        session = secrets.token_urlsafe()
        self._sessions[session] = time.time() + SESSION_SECONDS
        response.set_cookie(self._cookie, session, httponly=True, samesite="strict")

    def _end_sessions(self) -> None:
        self._sessions.clear()
        self._on_lock()

    def routes(self) -> APIRouter:
        router = APIRouter()

        @router.post("/session", status_code=204)
        def sign_in(password: Secret, response: Response) -> None:
            self._verify(password)
            if self._password and not self.backup_key:
                self.backup_key = BackupKey.of(password)
            self._begin_session(response)

        @router.delete("/session", status_code=204)
        def lock_everywhere() -> None:
            self._end_sessions()

        @router.put("/password", status_code=204)
        def change(old: Secret, new: Secret, response: Response) -> None:
            self._verify(old)
            password, key = (Password.of(new), BackupKey.of(new)) if new else (None, None)
            if password:
                password.save(self._path)
            else:
                self._path.unlink(missing_ok=True)
            self._password, self.backup_key = password, key
            self._end_sessions()
            self._begin_session(response)

        return router
