"""Write docs/findings.zh.md from the guide's words: python -m recipes.guide

With --draw, first draw the guide's pictures again.
"""

import sys
from pathlib import Path

from tonguescope.render.guide import guide_markdown

ROOT = Path(__file__).parents[1]
CHINESE_GUIDE = ROOT / "docs" / "findings.zh.md"


def chinese_guide() -> str:
    return guide_markdown("zh", lambda path: f"../src/tonguescope/render/assets/guide/{path.name}")


if __name__ == "__main__":
    if "--draw" in sys.argv:
        from recipes.guide_pictures import draw_all

        draw_all()
    CHINESE_GUIDE.write_text(chinese_guide(), encoding="utf-8", newline="\n")
