"""Each task's photos and labels, and the networks that are trained for it."""

from dataclasses import dataclass

import cv2

from benchmarks.accuracy import five_classes
from benchmarks.accuracy.study import TONGUE_SETS
from recipes.labels import grade_of

MOST_OF_A_SET = {"fit": 250, "test": 40}


@dataclass(frozen=True)
class Trained:
    task: str
    name: str
    side: int
    steps: int
    batch: int
    learning_rate: float
    published: str  # the size and schedule that two cores do not allow
    crop: bool = False

    @property
    def title(self):
        return self.name + {"tooth marks": ", crop" if self.crop else ", whole photo"}.get(self.task, "")

    @property
    def classes(self):
        return len(five_classes.CLASSES) if self.task == "photo check" else 2

    def file(self, folder):
        return folder / f"{self.task} {self.title}.pt"

    def fitted(self, pixels, tongue=None):
        """As the network takes it. The crop is cut by the data's own mask, with all else black."""
        if self.crop:
            left, top, width, height = cv2.boundingRect(tongue.view("uint8"))
            pixels = (pixels * tongue[..., None])[top : top + height, left : left + width]
        return cv2.resize(pixels, (self.side, self.side), interpolation=cv2.INTER_AREA)


TEETH_PUBLISHED = "416 px, 40 epochs"
TRAINED = [
    Trained("outline", "U-Net", 96, 250, 8, 3e-4, "512 px"),
    Trained("outline", "SegNet", 96, 250, 8, 3e-4, "512 px"),
    *(Trained("tooth marks", "ResNet-34", 192, 250, 16, 1e-3, TEETH_PUBLISHED, crop) for crop in (False, True)),
    *(Trained("tooth marks", "VGG16", 128, 150, 16, 5e-5, TEETH_PUBLISHED, crop) for crop in (False, True)),
    Trained("photo check", "ResNet-34", 160, 300, 16, 1e-3, "224 px"),
]


def labelled(study, task):
    """Each photo's pixels, its tongue's mask, its label and its set."""
    if task == "photo check":
        for pixels, name in five_classes.composed(study):
            yield pixels, None, five_classes.CLASSES.index(name), ""
    elif task == "outline":
        for source in TONGUE_SETS:
            for example in study.tongues(source)[: MOST_OF_A_SET[study.part]]:
                yield example.pixels(), (mask := example.mask()), mask, source
    else:
        for example in study.tongues("tonguexpert"):
            marked = int(grade_of(example, "tooth_marks") != "none")
            yield (
                example.pixels(),
                example.mask(),
                float(example["model_coating_share"]) if task == "coating" else marked,
                "",
            )
