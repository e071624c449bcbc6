"""Training the grade network: a teacher, then a student alone, under the teacher, and on retakes."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from recipes.grades.colorimeter import Colorimeter, GradedColors, RatedColors, color_losses
from recipes.grades.crops import GradedCrops
from recipes.grades.distillation import STUDENT_SIZE, TEACHER_SIZE, Imitating, student_losses, taught_sample, teach
from recipes.grades.labels import RATED_SET
from recipes.grades.network import Graded, MobileStudent, Shipped, Teacher, grade_losses
from recipes.grades.observing import TYPICAL_FROM, surfaces_of, to_true_color
from recipes.grades.retakes import OnPairs, retake_losses, retaken_sample
from recipes.run import Run
from tonguescope import Analyzer
from tonguescope.imaging.arrays import Floats
from tonguescope.learning.export import export
from tonguescope.learning.loop import Schedule
from tonguescope.segmentation.tongue.crop import CROP_SIZE
from tonguescope.segmentation.tongue.view import GRID

PHANTOM_COUNT = 400


def rate_share(new_layers: float) -> Callable[[str], float]:
    """Let new layers learn this many times faster than pretrained ones, and the cut-offs faster still."""

    def share(name: str) -> float:
        return 6 * new_layers if name.endswith(("cutoffs", "log_slopes")) else new_layers if "head" in name else 1.0

    return share


TEACHER = Schedule(1350, 8, 1.6e-4, 0, rate_share(8))
STUDENT = Schedule(1700, 16, 9e-4, 1, rate_share(2))
TAUGHT_STUDENT = Schedule(4800, 16, 8e-4, 2, rate_share(1.5))
# A last round on the labels alone, with half of the crops in their own light, as most photos are. A sample is a pair.
SETTLING = Schedule(3000, 10, 2e-4, 3, rate_share(2))
COLORIMETER = Schedule(4000, 48, 6e-3, 4)


def export_student(student: Graded, colorimeter: Colorimeter, path: Path) -> None:
    inputs: dict[str, Floats] = {
        "image": np.zeros((1, CROP_SIZE, CROP_SIZE, 3), np.uint8),
        "mask": np.zeros((1, 1, GRID, GRID), np.float32),
    }
    trained = {"slopes": student.slopes.tolist(), "cutoffs": student.cutoffs.tolist()}
    export(Shipped(student.network, colorimeter, STUDENT_SIZE), inputs, Shipped.outputs, path, trained)


def build_grade(run: Run) -> None:
    crops, analyzer = GradedCrops(), Analyzer()
    crops.add_examples(run.examples, analyzer)
    crops.add_phantoms(run.phantoms(PHANTOM_COUNT))
    teacher = Graded(Teacher(run.is_new("grade-teacher")), crops.prevalence)
    student = Graded(MobileStudent(run.is_new("grade-1")), crops.prevalence)
    run.train("grade-teacher", teacher, partial(crops.sample, crops.shares(0.28), TEACHER_SIZE), grade_losses, TEACHER)
    run.train("grade-1", student, partial(crops.sample, crops.shares(0.4, 0.05), STUDENT_SIZE), grade_losses, STUDENT)
    sample = partial(taught_sample, crops, teach(teacher, crops), crops.shares(0.38, 0.06, 0.1))
    run.train("grade-2", Imitating(student), sample, student_losses, TAUGHT_STUDENT)
    pairs = partial(retaken_sample, crops, crops.shares(0.42, 0.05))
    run.train("grade-3", OnPairs(student), pairs, retake_losses, SETTLING)
    rated = [example for example in run.examples if example.source == RATED_SET][:TYPICAL_FROM]
    colors, colorimeter = RatedColors(crops, to_true_color(surfaces_of(analyzer.networks, rated))), GradedColors()
    run.train("colorimeter", colorimeter, colors.sample, color_losses, COLORIMETER)
    export_student(student, colorimeter.network, run.out / "grade.onnx")
