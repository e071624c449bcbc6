"""The JavaScript module in Chromium, served as plain files on loopback."""

import base64
import os
import shutil
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

JS = Path(__file__).parents[1] / "js"
NODE_MODULES = Path(os.environ.get("NODE_PATH", JS / "node_modules"))
CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")

PAGE = """<!doctype html><link rel="icon" href="data:,">
<script type="importmap">
  {"imports": {"onnxruntime-web": "./node_modules/onnxruntime-web/dist/ort.wasm.min.mjs",
               "tonguescope": "./src/reader.js"}}
</script>
<script type="module">
  import { openReader } from "tonguescope";
  window.openReader = openReader;
  window.reader = openReader("models");
  window.decode = async (base64) => {
    const bitmap = await createImageBitmap(await (await fetch(`data:;base64,${base64}`)).blob());
    const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d", { willReadFrequently: true });
    context.drawImage(bitmap, 0, 0);
    return context.getImageData(0, 0, bitmap.width, bitmap.height);
  };
</script>"""


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def lay_out(folder):
    """Copy the module into a folder as `npm install` leaves it. Its networks go in `models`."""
    shutil.copytree(JS, folder, ignore=shutil.ignore_patterns("node_modules", "models"), dirs_exist_ok=True)
    (folder / "node_modules").symlink_to(NODE_MODULES.resolve())
    (folder / "index.html").write_text(PAGE)
    return folder


@contextmanager
def serving(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def read_in(page, file, language="en"):
    """The module's reading of a photo's bytes, which the browser decodes."""
    script = "async ([photo, language]) => (await reader).read(await decode(photo), language)"
    return page.evaluate(script, [base64.b64encode(file).decode(), language])
