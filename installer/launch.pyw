"""What the shortcuts run: `tonguescope serve` with no console. With `--quit`, it stops the running app."""

import _thread
import ctypes
import gc
import sys
import threading
import traceback
from ctypes import wintypes
from pathlib import Path

QUIT_EVENT = "tonguescope-quit"  # setup.nsi sets it too
LOG = Path(__file__).parents[1] / "app.log"
FOREVER, ERROR_IN_FRONT = 0xFFFFFFFF, 0x10010

windows = ctypes.windll.kernel32
windows.CreateEventW.restype = wintypes.HANDLE
# Windows forgets the event, and that it was set, once the last process that holds it has gone.
quit_event = wintypes.HANDLE(windows.CreateEventW(None, True, False, QUIT_EVENT))


def stop_when_asked() -> None:
    windows.WaitForSingleObject(quit_event, FOREVER)
    _thread.interrupt_main()  # as Ctrl+C would, so that a visit being saved is finished


def serve(options: list[str]) -> str | None:
    """Run the app until it is quit. If it cannot start, give the reason in the user's language."""
    from tonguescope import TonguescopeError
    from tonguescope.cli import app
    from tonguescope.language.system import system_language

    # Someone who clicks a shortcut has no way to choose another port.
    for other_port in ([], ["--port", "0"]):
        try:
            app(["serve", *options, *other_port], standalone_mode=False)
        except TonguescopeError as error:
            if error.code != "port_in_use" or other_port:
                return error.text[system_language()]
        else:
            break
        gc.collect()  # the failed start holds the records' lock until it is freed
    return None


def main() -> None:
    if sys.argv[1:] == ["--quit"]:
        windows.SetEvent(quit_event)
        return
    sys.stdout = sys.stderr = LOG.open("a", buffering=1, encoding="utf-8", errors="backslashreplace")
    threading.Thread(target=stop_when_asked, daemon=True).start()
    try:
        failure = serve(sys.argv[1:])
    except Exception as error:
        traceback.print_exc()
        failure = f"{error}\n\n{LOG}"
    if failure:
        print(failure)
        ctypes.windll.user32.MessageBoxW(None, failure, "tonguescope", ERROR_IN_FRONT)
        sys.exit(2)


main()
