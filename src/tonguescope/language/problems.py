"""What can be wrong with a photo, what to do about it, and which findings it undermines."""

from dataclasses import dataclass

from tonguescope.language.findings import FINDINGS
from tonguescope.language.text import Text

EVERYTHING = frozenset(FINDINGS)
FACE = frozenset(name for name, term in FINDINGS.items() if term.part == "face")
TONGUE = EVERYTHING - FACE
COLORS = frozenset({"body_color", "coating_color", "complexion", "lip_color"})
OUTLINE = frozenset({"shape", "tooth_marks"})
FINE_DETAIL = frozenset(
    {"fissures", "tooth_marks", "spots", "petechiae", "greasiness", "moisture", "peeling", "underside_veins"}
)


@dataclass(frozen=True)
class ProblemTerm:
    name: Text
    prompt: Text  # for live video
    advice: Text
    undermines: frozenset[str]


PROBLEMS = {
    "no_face": ProblemTerm(
        Text("No face", "未见面部"),
        Text("Face the camera", "请正对镜头"),
        Text("Face the camera, so that it can see you.", "请正对镜头，让镜头拍到您的脸。"),
        FACE,
    ),
    "several_faces": ProblemTerm(
        Text("Several faces", "有多张面孔"),
        Text("One person only", "只留一个人"),
        Text("Have only one person in the photo.", "请只让一个人出现在照片中。"),
        FACE,
    ),
    "tongue_not_out": ProblemTerm(
        Text("Tongue not out", "舌未伸好"),
        Text("Tongue further out", "舌头再伸出一些"),
        Text(
            "Open your mouth wide and put your tongue out, flat and straight, with its tip down.",
            "请张大嘴，把舌头平直地伸出来，舌尖自然向下。",
        ),
        TONGUE,
    ),
    "eyes_closed": ProblemTerm(
        Text("Eyes closed", "闭眼"),
        Text("Open your eyes", "请睁眼"),
        Text("Open your eyes and look at the camera.", "请睁开眼睛，看着镜头。"),
        frozenset(),
    ),
    "smiling": ProblemTerm(
        Text("Smiling", "在微笑"),
        Text("Relax your face", "请不要笑"),
        Text("Relax your face and do not smile.", "请放松面部，不要微笑。"),
        # A smile stretches the lips pale and rounds the cheeks into highlights.
        frozenset({"lip_color", "face_gloss"}),
    ),
    "tongue_cut_off": ProblemTerm(
        Text("Tongue cut off", "舌未拍全"),
        Text("Move back a little", "请退后一点"),
        Text(
            "Move back a little, so that the whole tongue is in the photo.",
            "请稍微退后，让整个舌头都在画面里。",
        ),
        # A sign may lie in the missing part.
        TONGUE - COLORS - {"moisture", "greasiness"},
    ),
    "too_small": ProblemTerm(
        Text("Too small", "太小"),
        Text("Closer", "请靠近一些"),
        Text("Come closer, or send the photo at its full size.", "请靠近一些，或发送原图。"),
        FINE_DETAIL,
    ),
    "blurred": ProblemTerm(
        Text("Blurred", "模糊"),
        Text("Hold still", "请保持不动"),
        Text(
            "Hold still, and tap the tongue on the screen to focus.",
            "请保持不动，并在屏幕上点一下舌头来对焦。",
        ),
        FINE_DETAIL | {"coating_thickness", "face_gloss"},
    ),
    "too_dark": ProblemTerm(
        Text("Too dark", "太暗"),
        Text("More light", "光线再亮一些"),
        Text("Face a window, or turn on a white lamp.", "请面向窗户，或打开白光灯。"),
        EVERYTHING - {"shape"},
    ),
    "too_bright": ProblemTerm(
        Text("Too bright", "太亮"),
        Text("Less light", "光线暗一些"),
        Text("Step out of direct sun, or move the lamp further away.", "请避开阳光直射，或把灯移远一些。"),
        EVERYTHING - OUTLINE,
    ),
    "glare": ProblemTerm(
        Text("Glare", "反光"),
        Text("Swallow, and soften the light", "请咽口水，光线柔和些"),
        Text(
            "Swallow first, turn off the flash, and use softer light.",
            "请先咽一下口水，关闭闪光灯，改用柔和的光线。",
        ),
        TONGUE - OUTLINE,
    ),
    "color_cast": ProblemTerm(
        Text("Coloured light", "光线偏色"),
        Text("Use white light", "请用白光"),
        Text(
            "Turn off coloured lamps and filters. Use daylight, or hold a colour chart beside your mouth.",
            "请关闭彩色灯光和滤镜，改用日光，或在嘴边放一张色卡。",
        ),
        COLORS,
    ),
    "not_color": ProblemTerm(
        Text("Not in colour", "不是彩色照片"),
        Text("Turn off the filter", "请关闭滤镜"),
        Text("Take the photo in colour, with no filter.", "请拍摄彩色照片，不要使用滤镜。"),
        EVERYTHING - OUTLINE - {"fissures", "moisture", "face_gloss"},
    ),
}
