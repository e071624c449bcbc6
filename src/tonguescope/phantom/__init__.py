"""A drawn mouth and tongue whose colours, coating and marks are known."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from tonguescope.phantom.canvas import Canvas
from tonguescope.phantom.coating import draw_coating
from tonguescope.phantom.mouth import Lab, draw_mouth, light_tongue, tongue_shape
from tonguescope.phantom.signs import draw_dots, draw_fissure, draw_peeled, draw_tooth_marks, draw_veins

BODY_COLORS: dict[str, Lab] = {"pale": (68, 20, 9), "light_red": (60, 28, 10), "red": (50, 40, 15)}


@dataclass(frozen=True)
class Phantom:
    """What to draw. Sizes are in tongue widths, and shares are of the tongue's area."""

    width: int = 400  # pixels
    frame: float = 1.7  # the picture's side
    length: float = 1.1
    deviation: float = 0.0
    body: Lab = BODY_COLORS["light_red"]
    skin: Lab = (68, 13, 18)
    coating_color: Lab = (78, 4, 5)
    coating: float = 0.45
    thick_coating: float = 0.0
    yellow_coating: float = 0.0
    fissures: tuple[float, ...] = ()  # their lengths
    tooth_marks: int = 0
    peeled: tuple[float, ...] = ()  # their radii
    spots: int = 0
    petechiae: int = 0
    veins: float = 0.0  # their width, which makes it an underside
    groove: float = 0.6
    wetness: float = 0.3
    seed: int = 0

    @classmethod
    def random(cls, seed: int) -> "Phantom":
        rng = np.random.default_rng([seed, 1])
        coating = rng.uniform(0.15, 0.8) if rng.random() < 0.92 else 0.0
        body = rng.choice(list(BODY_COLORS.values())) + rng.normal(0, 1.8, 3)

        def sometimes(chance: float, value: float) -> float:
            return value if rng.random() < chance else 0

        return cls(
            width=int(rng.integers(280, 460)),
            frame=rng.uniform(1.5, 2.0),
            length=rng.uniform(0.85, 1.35),
            deviation=rng.normal(0, 0.03),
            body=tuple(body),
            skin=(rng.uniform(35, 76), rng.uniform(9, 17), rng.uniform(13, 24)),
            coating_color=(body[0] + rng.uniform(12, 22), rng.uniform(1, 7), rng.uniform(2, 7)),
            coating=coating,
            thick_coating=sometimes(0.4, coating * rng.uniform(0.45, 0.9)),
            yellow_coating=sometimes(0.4, coating * rng.uniform(0.45, 0.95)),
            fissures=tuple(rng.uniform(0.1, 0.45, int(sometimes(0.55, int(rng.integers(1, 6)))))),
            tooth_marks=int(sometimes(0.55, int(rng.integers(1, 10)))),
            peeled=tuple(rng.uniform(0.07, 0.15, int(sometimes(0.15, int(rng.integers(1, 3)))))),
            spots=int(sometimes(0.25, int(rng.integers(5, 40)))),
            petechiae=int(sometimes(0.15, int(rng.integers(1, 6)))),
            groove=rng.uniform(0, 1.3),
            wetness=sometimes(0.7, rng.uniform(0, 0.8)),
            seed=seed,
        )

    def draw(self) -> Canvas:
        """The picture (`.pixels`), the true outline (`.tongue`) and the signs that found room (`.signs`)."""
        rng = np.random.default_rng(self.seed)
        side = round(self.width * self.frame)
        tongue = tongue_shape(side, self.width, self.width * self.length, self.deviation, rng)
        canvas = draw_mouth(tongue, self.body, self.skin, rng)
        draw_tooth_marks(canvas, self.tooth_marks)
        canvas = replace(canvas)  # measures the dented outline anew
        draw_coating(canvas, self.coating_color, self.coating, self.thick_coating, self.yellow_coating)
        for radius in self.peeled:
            island = draw_peeled(canvas, radius)
            canvas.signs = [
                replace(sign, mask=sign.mask & ~island) if sign.kind.endswith("coating") else sign
                for sign in canvas.signs
            ]
        for length in self.fissures:
            draw_fissure(canvas, length)
        draw_dots(canvas, "petechia", self.petechiae)
        draw_dots(canvas, "spot", self.spots)
        if self.veins:
            draw_veins(canvas, self.veins)
        light_tongue(canvas, self.groove, self.wetness)
        canvas.image = cv2.GaussianBlur(canvas.image, (0, 0), 0.5)
        return canvas
