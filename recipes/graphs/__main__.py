"""Write the two files for a device: `python -m recipes.graphs --out FOLDER`."""

import argparse
import sys
from pathlib import Path

from recipes.graphs.files import write_device_files
from recipes.graphs.vectors import write_vectors
from tonguescope import Analyzer
from tonguescope.errors import TonguescopeError


def main() -> None:
    parser = argparse.ArgumentParser("python -m recipes.graphs", description="Write the two ONNX files for a device.")
    parser.add_argument("--out", type=Path, required=True, help="the folder to write them in")
    parser.add_argument("--models", type=Path, help="a model folder, in place of the shipped one")
    parser.add_argument("--vectors", action="store_true", help="also write test vectors, from drawn tongues")
    arguments = parser.parse_args()
    try:
        analyzer = Analyzer(arguments.models, gpu=False)
        write_device_files(analyzer.networks, arguments.out)
        if arguments.vectors:
            write_vectors(analyzer, arguments.out)
    except (TonguescopeError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
