"""Errors that are the input's fault. Each has a code for programs and a one-line text for people."""

import errno
from collections.abc import Sequence

from tonguescope.language.text import Text


def as_text(text: Text | str) -> Text:
    return Text(text, text) if isinstance(text, str) else text


class TonguescopeError(Exception):
    """Something given to tonguescope cannot be used. `str()` gives the English, and `text` every language."""

    code = "invalid_input"

    def __init__(self, text: Text | str, code: str | None = None) -> None:
        super().__init__(text)
        self.text = as_text(text)
        self.code = code or self.code


class PhotoError(TonguescopeError):
    """A photo cannot be read."""

    code = "unreadable_photo"


class FormatError(TonguescopeError):
    """A stored result, profile, model or label table cannot be read."""

    code = "unreadable_file"


class LabelError(FormatError):
    """Several faults at once, so that they can all be mended in one go."""

    code = "faulty_labels"

    def __init__(self, faults: Sequence[Text | str]) -> None:
        self.texts = [as_text(fault) for fault in faults]
        self.faults = [text.en for text in self.texts]
        super().__init__(Text(" ", "").join(self.texts))

    def __reduce__(self) -> tuple[type, tuple[list[Text]]]:
        """Pickle by the faults, so that the error can come back from a worker."""
        return type(self), (self.texts,)


SYSTEM_REASONS = {
    errno.ENOENT: "文件或文件夹不存在",
    errno.EACCES: "没有权限，或文件正被其他程序使用",
    errno.EPERM: "不允许此操作",
    errno.EEXIST: "同名文件已存在",
    errno.EISDIR: "这是一个文件夹",
    errno.ENOTDIR: "路径中有一段不是文件夹",
    errno.ENOTEMPTY: "文件夹不是空的",
    errno.ENOSPC: "磁盘已满",
    errno.EDQUOT: "磁盘配额已用完",
    errno.EFBIG: "文件过大",
    errno.EROFS: "磁盘为只读",
    errno.ENAMETOOLONG: "名称过长",
    errno.EINVAL: "名称或参数无效",
    errno.EIO: "磁盘读写出错",
    errno.EBUSY: "文件或设备正被占用",
    errno.EMFILE: "打开的文件过多",
    errno.EADDRINUSE: "端口已被占用",
    errno.EADDRNOTAVAIL: "本机没有这个地址",
    errno.ECONNREFUSED: "连接被拒绝",
    errno.ETIMEDOUT: "连接超时",
}


def system_reason(error: OSError) -> Text:
    """Why the operating system refused, with no full stop. Python gives `strerror` only in English."""
    chinese = SYSTEM_REASONS.get(error.errno or 0, f"系统错误 {error.errno or ''}".strip())
    return Text(error.strerror or str(error), chinese)
