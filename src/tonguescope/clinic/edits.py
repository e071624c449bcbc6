"""Records that are edited field by field, so that no edit erases another unseen."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any, ClassVar, Self

from tonguescope.errors import FormatError, TonguescopeError
from tonguescope.language import Text
from tonguescope.stored import Stored

Changes = Mapping[str, Any]  # JSON values by path, such as "grades.fissures"; None gives a field its default


def now() -> datetime:
    return datetime.now(UTC)


class Conflict(TonguescopeError):
    """Someone else changed a field after the editor last saw it."""

    code = "conflict"


@dataclass(frozen=True)
class Stamp:
    """A field's last change."""

    revision: int
    at: datetime
    editor: str = ""  # a browser tab


@dataclass(frozen=True)
class Editable(Stored):
    # A pattern for each path that may be edited, with a group for each step into the record.
    PATHS: ClassVar[tuple[str, ...]]

    stamps: dict[str, Stamp] = field(default_factory=dict, kw_only=True)

    @property
    def revision(self) -> int:
        return max((stamp.revision for stamp in self.stamps.values()), default=0)

    def _place(self, document: dict[str, Any], path: str) -> tuple[dict[str, Any], str]:
        found = next(filter(None, (re.fullmatch(pattern, path) for pattern in self.PATHS)), None)
        *steps, last = found.groups() if found else [""]
        holder: Any = document
        for step in steps:
            holder = (holder or {}).get(step)
        if not found or holder is None:
            raise TonguescopeError(Text("There is no such field to edit.", "没有可修改的这一项。"), "unknown_field")
        return holder, last

    def values(self, paths: Mapping[str, object]) -> dict[str, Any]:
        """The JSON value at each path."""
        document = self.to_dict()
        return {path: dict.get(*self._place(document, path)) for path in paths}

    def with_values(self, changes: Changes) -> Self:
        """Set and validate these fields, without stamping them."""
        document = self.to_dict()
        for path, value in changes.items():
            holder, key = self._place(document, path)
            if value is None:
                holder.pop(key, None)
            else:
                holder[key] = value
        try:
            changed = self.from_dict(document)
            changed.to_json()  # half a surrogate pair cannot be stored
        except (FormatError, ValueError) as error:
            raise TonguescopeError(Text("This value cannot be saved.", "无法保存这个值。"), "invalid_value") from error
        return changed

    def edited(self, changes: Changes, seen: int | None = None, editor: str = "") -> Self:
        """Apply the changes that an editor made to revision `seen`. Sending the same ones again does no harm.

        Raises `Conflict` if another editor has since given one of the fields another value.
        """
        changed = self.with_values(changes)
        before, after = self.values(changes), changed.values(changes)
        paths = [path for path in changes if before[path] != after[path]]
        later = [self.stamps[path] for path in paths if path in self.stamps]
        if seen is not None and any(stamp.revision > seen and stamp.editor != editor for stamp in later):
            raise Conflict(Text("It was changed in another window.", "这一项已在另一个窗口中修改。"))
        return replace(changed, stamps=self.stamps | dict.fromkeys(paths, Stamp(self.revision + 1, now(), editor)))

    def differences(self, other: Self) -> dict[str, bool]:
        """The edited fields in which another copy of this record differs, and whether its edit is the later."""
        paths = self.stamps | other.stamps
        ours, theirs = self.values(paths), other.values(paths)
        never = Stamp(0, datetime.min.replace(tzinfo=UTC))
        return {
            path: other.stamps.get(path, never).at > self.stamps.get(path, never).at
            for path in paths
            if ours[path] != theirs[path]
        }

    def taking(self, other: Self, paths: list[str]) -> Self:
        """Take these fields from another copy, with the times of their edits."""
        stamps = {path: Stamp(self.revision + 1, other.stamps[path].at) for path in paths}
        return replace(self.with_values(other.values(stamps)), stamps=self.stamps | stamps)
