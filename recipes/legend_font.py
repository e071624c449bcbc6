"""Cut the pictures' font down to the characters that a legend can hold. Needs fontTools.

Run it after naming a new mark: python -m recipes.legend_font NotoSansCJK-Regular.ttc
"""

import string
import sys

from tonguescope.render.picture import FONT, legend_texts

SIMPLIFIED_CHINESE = 2  # its place in the collection


def main(collection: str) -> None:
    from fontTools import subset  # type: ignore[import-untyped]

    letters = "".join(sorted({*string.printable.strip(), " ", *"".join(legend_texts())}))
    options = [f"--font-number={SIMPLIFIED_CHINESE}", "--layout-features=", "--no-hinting", "--desubroutinize"]
    subset.main([collection, f"--text={letters}", f"--output-file={FONT}", *options])


if __name__ == "__main__":
    main(sys.argv[1])
