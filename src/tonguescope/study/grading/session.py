"""One sitting of blind grading: whose turn is what, and taking their answers."""

import threading
from collections import Counter
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import get_args

import numpy as np

from tonguescope import Analyzer
from tonguescope.datasets.samples import CONSENSUS
from tonguescope.datasets.tables import is_blank
from tonguescope.datasets.text import tidy_name
from tonguescope.study.grading.agreement import first_answers, open_disputes
from tonguescope.study.grading.catalog import Catalog
from tonguescope.study.grading.order import common_order, queue_of, token_of
from tonguescope.study.grading.pictures import Picture, picture_of
from tonguescope.study.grading.rubric import Rubric
from tonguescope.study.grading.store import Look, Looks, Occasion, Store, Turn
from tonguescope.study.refusals import refusal

LONGEST_NAME = 40
LOOK_AHEAD = 3  # turns, whose pictures the page fetches early

Boxes = dict[str, list[list[float]] | None]


@dataclass(frozen=True)
class Task:
    """All that a rater is told of a turn."""

    token: str
    findings: list[str]
    kinds: list[str]
    votes: dict[str, Counter[str]]  # only when settling


@dataclass(frozen=True)
class Progress:
    rater: str
    done: int
    left: int
    tasks: list[Task]


def adopt_rubric(store: Store, findings: list[str], kinds: list[str]) -> Rubric:
    """The folder's rubric, as these options revise it. Raises if a value that was given would cease to exist."""
    rubric = Rubric(**store.setting("rubric", {})).revised(findings, kinds)
    for finding, values in rubric.custom.items():
        if lost := {look.answers.get(finding, "") for look in store.looks.values()} - {"", *values}:
            raise refusal("value_in_use", name=finding, value=min(lost))
    store.keep("rubric", asdict(rubric))
    return rubric


class Session:
    """Safe to share between threads."""

    def __init__(
        self,
        store: Store,
        rubric: Rubric,
        catalog: Catalog,
        sureness: dict[str, float],
        repeats: float,
        analyzer: Analyzer,
    ) -> None:
        self.store, self.rubric, self.catalog = store, rubric, catalog
        self.changed = threading.Event()
        self._order, self._repeats, self._analyzer = (
            common_order(store.seed, catalog.given, sureness),
            repeats,
            analyzer,
        )
        self._asked, self._kinds = set(rubric.findings), set(rubric.kinds)
        self._raters = {tidy_name(turn.rater): turn.rater for turn in store.looks}
        self._turns: dict[str, Turn] = {}  # by token, as far as any has been handed out
        self._queues: dict[str, dict[str, Turn]] = {}
        self._disputes: dict[str, list[str]] | None = None  # found when they are first asked for
        self._lock = threading.RLock()

    def looks(self) -> Looks:
        with self._lock:
            return dict(self.store.looks)

    def rater_named(self, name: str) -> str:
        """A rater's name as it was first spelled."""
        name = " ".join(name.split())
        if is_blank(name) or tidy_name(name) == CONSENSUS or len(name) > LONGEST_NAME or not name.isprintable():
            raise refusal("unfit_name", most=LONGEST_NAME)
        with self._lock:
            return self._raters.setdefault(tidy_name(name), name)

    def _queue(self, rater: str) -> dict[str, Turn]:
        if rater not in self._queues:
            self._queues[rater] = queue_of(self.store.seed, rater, self._order, self._repeats)
        return self._queues[rater]

    def _is_done(self, turn: Turn) -> bool:
        look = self.store.looks.get(turn)
        return bool(look and self._asked <= look.answers.keys() and self._kinds <= look.boxes.keys())

    def _due(self, rater: str) -> tuple[int, dict[str, Turn]]:
        """How many of a rater's turns are done, and the rest. They cannot be blind to a photo that they settled."""
        queue, looks = self._queue(rater), self.store.looks
        left = {token: turn for token, turn in queue.items() if not self._is_done(turn)}
        blind = {token: turn for token, turn in left.items() if (rater, turn.sha256, "settled") not in looks}
        return len(queue) - len(left), blind

    def grading(self, name: str) -> Progress:
        """A rater's next photos. Where the rubric has grown since their look, only what is new is asked."""
        with self._lock:
            done, due = self._due(rater := self.rater_named(name))
            tasks = []
            for token, turn in list(due.items())[:LOOK_AHEAD]:
                self._turns[token], look = turn, self.store.looks.get(turn)
                findings = [finding for finding in self.rubric.findings if not (look and finding in look.answers)]
                kinds = [kind for kind in self.rubric.kinds if not (look and kind in look.boxes)]
                tasks.append(Task(token, findings, kinds, {}))
            return Progress(rater, done, len(due), tasks)

    def settling(self, name: str) -> Progress:
        """The next disputes. One who is also a rater is not shown the votes on photos that they have yet to grade."""
        with self._lock:
            rater, looks = self.rater_named(name), self.store.looks
            if self._disputes is None:
                self._disputes = open_disputes(looks)
            done, due = self._due(rater)
            hidden = {turn.sha256 for turn in due.values()} if done else set()
            seen = {turn.sha256: look for turn, look in looks.items() if turn[::2] == (rater, "settled")}
            disputes = {
                sha256: unseen
                for sha256, findings in self._disputes.items()
                if sha256 in self.catalog.present and sha256 not in hidden
                if (unseen := set(findings) - (seen[sha256].answers.keys() if sha256 in seen else set()))
            }
            tasks = []
            for sha256 in list(disputes)[:LOOK_AHEAD]:
                turn = Turn(rater, sha256, "settled")
                self._turns[token := token_of(self.store.seed, *turn)] = turn
                findings = sorted(disputes[sha256], key=lambda finding: (self.rubric.sign(finding).order, finding))
                answers = first_answers(self._looks_at(sha256))[sha256]
                votes = {f: Counter(given[f] for given in answers if given.get(f)) for f in findings}
                tasks.append(Task(token, findings, [], votes))
            return Progress(rater, len(seen), len(disputes), tasks)

    def _looks_at(self, sha256: str) -> Looks:
        turns = (Turn(rater, sha256, occasion) for rater in self._raters.values() for occasion in get_args(Occasion))
        return {turn: self.store.looks[turn] for turn in turns if turn in self.store.looks}

    def _turn(self, token: str) -> Turn:
        if token not in self._turns:
            raise refusal("stale_page")
        return self._turns[token]

    def picture(self, token: str, whole: bool = False) -> Picture:
        sha256 = self._turn(token).sha256
        return picture_of(self._analyzer, self.store.folder / self.store.photos[sha256].path, sha256, whole)

    def answer(self, token: str, answers: dict[str, str], boxes: Boxes, seconds: float) -> Progress:
        """Save a look, over what an earlier one said of the same findings, and give what comes next."""
        turn = self._turn(token)
        for finding, value in answers.items():
            if value and value not in self.rubric.sign(finding).values:
                raise refusal("stale_page")
        if not boxes.keys() <= self._kinds or any(not self.rubric.sign(finding).values for finding in answers):
            raise refusal("stale_page")
        size = list(self.picture(token).size) if any(each is not None for each in boxes.values()) else None
        inside = {kind: within(each, size) if each and size else each for kind, each in boxes.items()}
        now = datetime.now().astimezone().isoformat(timespec="seconds")
        with self._lock:
            last = self.store.looks.get(turn) or Look({}, {}, None, 0, now)
            total = round(last.seconds + seconds, 1)
            self.store.save_look(turn, Look(last.answers | answers, last.boxes | inside, size or last.size, total, now))
            if self._disputes is not None:
                self._disputes[turn.sha256] = open_disputes(self._looks_at(turn.sha256)).get(turn.sha256, [])
        self.changed.set()
        return self.settling(turn.rater) if turn.occasion == "settled" else self.grading(turn.rater)


def within(boxes: list[list[float]], size: list[int]) -> list[list[float]]:
    """The boxes cut to the photo, each from its top left to its bottom right. One with no area is dropped."""
    corners = np.sort(np.reshape(boxes, (-1, 2, 2)).clip(0, size), axis=1).round(1)
    return list(corners[np.ptp(corners, axis=1).all(1)].reshape(-1, 4).tolist())
