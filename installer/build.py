"""Builds the offline Windows installer: `python installer/build.py`. docs/windows.md lists the tools that it needs."""

import argparse
import io
import json
import runpy
import shutil
import subprocess
import tempfile
from pathlib import Path

from PIL import Image

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
PYTHON = "3.11"  # the one that the tests run on
TOOLS = ("micromamba", "uv", "makensis", "rsvg-convert")
# Debug symbols, headers, Tk, and the Unix-style folders that micromamba fills when it installs for another system.
UNUSED = (
    *("*.pdb", "DLLs/*.pdb", "Library/bin/*.pdb", "include", "libs", "Library/include", "Library/lib", "Library/share"),
    *("Library/bin/t[ck]*", "Library/bin/wish*", "DLLs/_tkinter.pyd", "Lib/tkinter", "Lib/idlelib", "Lib/turtledemo"),
    *("Lib/test", "Lib/ensurepip", "Scripts", "Tools", "bin", "etc", "lib", "share", "conda-meta"),
    "Lib/site-packages/bin",
)


def run(*command: str | Path) -> bytes:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def add_python(runtime: Path) -> None:
    """Install Windows' Python and the C++ runtime that ONNX Runtime needs, with their licences."""
    source = ("--platform", "win-64", "--override-channels", "--channel", "conda-forge")
    run("micromamba", "create", "--yes", "--quiet", "--prefix", runtime, *source, f"python={PYTHON}", "vc14_runtime")
    for record in (runtime / "conda-meta").glob("*.json"):
        licenses = Path(json.loads(record.read_bytes())["extracted_package_dir"]) / "info" / "licenses"
        if licenses.is_dir():
            shutil.copytree(licenses, runtime / "licenses" / record.stem)


def add_packages(runtime: Path, scratch: Path) -> None:
    """Install tonguescope and what it needs. Unlike pip, uv picks dependencies for the target system, not this one."""
    run("uv", "build", "--quiet", "--wheel", "--out-dir", scratch, ROOT)
    target = ("--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON, "--only-binary", ":all:")
    (wheel,) = scratch.glob("*.whl")
    # An iPhone's photos are HEIC, and a clinic cannot add an extra later.
    run("uv", "pip", "install", "--quiet", *target, "--target", runtime / "Lib/site-packages", f"{wheel}[heic]")
    # It would name the folder in which the installer was built.
    for origin in runtime.glob("Lib/site-packages/*.dist-info/direct_url.json"):
        origin.unlink()


def remove_unused(runtime: Path) -> None:
    for path in [path for pattern in UNUSED for path in runtime.glob(pattern)]:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()


def draw_icon(path: Path) -> None:
    png = run("rsvg-convert", "--width=256", ROOT / "src/tonguescope/web/static/icon.svg")
    Image.open(io.BytesIO(png)).save(path)


def build(out: Path, compress: bool) -> Path:
    version = runpy.run_path(str(ROOT / "src/tonguescope/_version.py"))["__version__"]
    installer = out.resolve() / f"tonguescope-{version}-setup.exe"
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        runtime = Path(scratch) / "runtime"
        add_python(runtime)
        add_packages(runtime, Path(scratch))
        remove_unused(runtime)
        draw_icon(runtime / "tonguescope.ico")
        shutil.copy(HERE / "launch.pyw", runtime)
        settings = {
            "VERSION": version,
            "RUNTIME": runtime,
            "OUT": installer,
            "COMPRESS": "auto" if compress else "off",
        }
        defines = [f"-D{name}={value}" for name, value in settings.items()]
        subprocess.run(["makensis", "-V2", "-WX", "-INPUTCHARSET", "UTF8", *defines, HERE / "setup.nsi"], check=True)
    return installer


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=ROOT / "dist", help="the folder for the installer")
    parser.add_argument("--no-compression", action="store_true", help="build quickly, for a trial")
    arguments = parser.parse_args()
    if missing := [tool for tool in TOOLS if not shutil.which(tool)]:
        parser.error(f"install {', '.join(missing)} first")
    print(build(arguments.out, not arguments.no_compression))
