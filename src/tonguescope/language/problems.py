"""What can be wrong with a photo and what to do about it. Each sign names the problems that undermine it."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from tonguescope.language.text import Text


@dataclass(frozen=True)
class ProblemTerm:
    name: Text
    prompt: Text  # for live video
    advice: Text


PROBLEMS = {
    "no_face": ProblemTerm(
        Text("No face", "未见面部"),
        Text("Face the camera", "请正对镜头"),
        Text("Face the camera, so that it can see you.", "请正对镜头，让镜头拍到您的脸。"),
    ),
    "several_faces": ProblemTerm(
        Text("Several faces", "有多张面孔"),
        Text("One person only", "只留一个人"),
        Text("Have only one person in the photo.", "请只让一个人出现在照片中。"),
    ),
    "several_tongues": ProblemTerm(
        Text("Several tongues", "有多个舌头"),
        Text("One tongue only", "只拍一个舌头"),
        Text("Send one photo of one tongue, not several side by side.", "请发送只有一个舌头的照片，不要拼图。"),
    ),
    "wrong_side": ProblemTerm(
        Text("Wrong side of the tongue", "舌面舌底不符"),
        Text("Show the other side", "请换另一面"),
        Text(
            "Put the tongue out to show its top. Raise it to the palate only for a photo of the underside.",
            "拍舌面时请把舌头伸出；只有拍舌下时才把舌尖抵住上腭。",
        ),
    ),
    "tongue_not_out": ProblemTerm(
        Text("Tongue not out", "舌未伸好"),
        Text("Tongue further out", "舌头再伸出一些"),
        Text(
            "Open your mouth wide and put your tongue out, flat and straight, with its tip down.",
            "请张大嘴，把舌头平直地伸出来，舌尖自然向下。",
        ),
    ),
    "eyes_closed": ProblemTerm(
        Text("Eyes closed", "闭眼"),
        Text("Open your eyes", "请睁眼"),
        Text("Open your eyes and look at the camera.", "请睁开眼睛，看着镜头。"),
    ),
    "smiling": ProblemTerm(
        Text("Smiling", "在微笑"),
        Text("Relax your face", "请不要笑"),
        Text("Relax your face and do not smile.", "请放松面部，不要微笑。"),
    ),
    "tongue_cut_off": ProblemTerm(
        Text("Tongue cut off", "舌未拍全"),
        Text("Move back a little", "请退后一点"),
        Text(
            "Move back a little, so that the whole tongue is in the photo.",
            "请稍微退后，让整个舌头都在画面里。",
        ),
    ),
    "too_small": ProblemTerm(
        Text("Too small", "太小"),
        Text("Closer", "请靠近一些"),
        Text("Come closer, or send the photo at its full size.", "请靠近一些，或发送原图。"),
    ),
    "blurred": ProblemTerm(
        Text("Blurred", "模糊"),
        Text("Hold still", "请保持不动"),
        Text(
            "Hold still, and tap the tongue on the screen to focus.",
            "请保持不动，并在屏幕上点一下舌头来对焦。",
        ),
    ),
    "too_dark": ProblemTerm(
        Text("Too dark", "太暗"),
        Text("More light", "光线再亮一些"),
        Text("Face a window, or turn on a white lamp.", "请面向窗户，或打开白光灯。"),
    ),
    "too_bright": ProblemTerm(
        Text("Too bright", "太亮"),
        Text("Less light", "光线暗一些"),
        Text("Step out of direct sun, or move the lamp further away.", "请避开阳光直射，或把灯移远一些。"),
    ),
    "glare": ProblemTerm(
        Text("Glare", "反光"),
        Text("Swallow, and soften the light", "请咽口水，光线柔和些"),
        Text(
            "Swallow first, turn off the flash, and use softer light.",
            "请先咽一下口水，关闭闪光灯，改用柔和的光线。",
        ),
    ),
    "shadow": ProblemTerm(
        Text("Shadow", "有阴影"),
        Text("Face the light", "请面向光源"),
        Text("Face the light, and keep the phone's shadow off the tongue.", "请面向光源，不要让手机的影子落在舌头上。"),
    ),
    "color_cast": ProblemTerm(
        Text("Coloured light", "光线偏色"),
        Text("Use white light", "请用白光"),
        Text(
            "Turn off coloured lamps and filters. Use daylight, or hold a colour chart beside your mouth.",
            "请关闭彩色灯光和滤镜，改用日光，或在嘴边放一张色卡。",
        ),
    ),
    "not_color": ProblemTerm(
        Text("Not in colour", "不是彩色照片"),
        Text("Turn off the filter", "请关闭滤镜"),
        Text("Take the photo in colour, with no filter.", "请拍摄彩色照片，不要使用滤镜。"),
    ),
}

UnusedChart: TypeAlias = Literal["unknown_kind", "unreadable", "exposure", "poor_fit"]
UNUSED_CHART: dict[UnusedChart, Text] = {
    "unknown_kind": Text(
        "The colour chart was not used, because it is not a ColorChecker Classic or a SpyderCheckr 24.",
        "未使用色卡：它不是 ColorChecker Classic 或 SpyderCheckr 24 色卡。",
    ),
    "unreadable": Text(
        "The colour chart was not used, because its patches could not be made out. Hold all of it closer, and still.",
        "未使用色卡：看不清它的色块。请把整张色卡拿近一些，并保持不动。",
    ),
    "exposure": Text(
        "The colour chart was not used, because too many of its patches are burnt out or black. Change the exposure.",
        "未使用色卡：过曝或全黑的色块太多。请调整曝光。",
    ),
    "poor_fit": Text(
        "The colour chart was not used, because its colours fit badly. Keep shadows, glare and fingers off it.",
        "未使用色卡：它的颜色拟合得不好。请避免阴影、反光和手指遮挡。",
    ),
}
