"""The words of `grade` and its page. A refusal's key is its error code."""

from tonguescope.language.study import STUDY
from tonguescope.language.text import Text

REFUSALS = {
    "unknown_finding": Text(
        "There is no finding called {name}. For one of your own, give its values, as in --finding {name}=no,yes. "
        "Ours are: {names}.",
        "没有名为 {name} 的项目。若是自定项目，请给出取值，如 --finding {name}=无,有。内置项目有：{names}。",
    ),
    "reserved_finding": Text(
        "A finding of your own cannot be called {name}. Give it a new name, of letters and digits.",
        "自定项目不能叫 {name}。请另起一个由文字和数字组成的名称。",
    ),
    "faulty_scale": Text(
        "{name} needs 2 to {most} different values, parted by commas.",
        "{name} 需要 2 至 {most} 个不同的取值，以逗号分隔。",
    ),
    "value_in_use": Text(
        "Raters have already given {name} the value {value}. Keep that value, or give the new scale another name.",
        "已有评分者把 {name} 评为 {value}。请保留该取值，或给新的分级另起名称。",
    ),
    "outline_is_no_box": Text(
        "--boxes takes a kind of mark, such as tooth_mark. To correct outlines, use `tonguescope export`.",
        "--boxes 后应为标记的种类，如 tooth_mark。如需修正轮廓，请用 `tonguescope export`。",
    ),
    "unfit_name": Text(
        "Give a name of up to {most} characters. It cannot be “consensus”.",
        "请输入姓名，最多 {most} 个字符，且不能是保留名称。",
    ),
    "stale_page": Text(
        "The grading was restarted since this page was opened. Reload the page; earlier grades are saved.",
        "本页打开后，评分程序重新启动过。请刷新页面；此前的评分均已保存。",
    ),
    "unreadable_photo": Text("This photo cannot be read. Press X to go on.", "这张照片无法读取。请按 X 继续。"),
    "photo_replaced": Text(
        "This photo's file has moved or changed. Press X to go on, or start the grading again.",
        "这张照片的文件已被移动或更改。请按 X 继续，或重新启动评分。",
    ),
}

MESSAGES = {
    "reading": Text("Reading the photos", "正在读取照片"),
    "ranking": Text("Finding the least sure photos", "正在查找最不确定的照片"),
    "serving": Text("Grade {count} photos at {url}", "请在此地址为 {count} 张照片评分：{url}"),
    "saved_in": Text(
        "Each grade is saved in {path} at once. Press Ctrl+C to stop, and run the same command to go on.",
        "每次评分都会立即保存到 {path}。按 Ctrl+C 停止；再次运行同一命令即可继续。",
    ),
    "copies": Text("Exact copies, which are graded once: {count}.", "有 {count} 张是完全相同的副本，只评一次。"),
    "missing": Text(
        "Photos left out as they are not there or cannot be opened: {count}, such as {name}.",
        "略过 {count} 张找不到或打不开的照片，例如 {name}。",
    ),
    "gone": Text(
        "Graded photos that have moved or changed: {count}, such as {name}. Their grades are kept, and return to "
        "grades.csv when you give their new place.",
        "有 {count} 张已评分的照片被移动或更改，例如 {name}。其评分仍然保留；给出照片的新位置后会重新写入 grades.csv。",
    ),
    "export_failed": Text(
        "The grades are saved, but grades.csv could not be renewed: {reason}.",
        "评分已保存，但无法更新 grades.csv：{reason}。",
    ),
}

PAGE = {
    **{key: STUDY[key] for key in ("agreement", "kappa", "weights", "quadratic", "unweighted", "photo_column")},
    "title": Text("Blind grading", "盲法评分"),
    "language": Text("Language", "语言"),
    "intro": Text(
        "You will see {count} photos, in an order of your own, with no names and no one else's answers. A few come "
        "twice. You can stop at any time, and go on under the same name.",
        "您将看到 {count} 张照片，顺序随机，不显示文件名，也不显示任何他人或机器的结果。少数照片会出现两次。"
        "可以随时停止，之后用同一姓名继续。",
    ),
    "name": Text("Your name", "您的姓名"),
    "start": Text("Grade", "开始评分"),
    "settle": Text("Settle disputes", "裁定分歧"),
    "report": Text("Agreement", "一致性"),
    "home": Text("Change rater", "更换评分者"),
    "progress": Text("{done} of {total} done", "已完成 {done} / {total}"),
    "finished": Text("You have graded every photo. Thank you.", "您已评完所有照片，谢谢。"),
    "all_settled": Text(
        "No dispute is left for you to settle. Those on photos that you have yet to grade come later.",
        "目前没有需要您裁定的分歧。您尚未评分的照片，要评完后才会显示其分歧。",
    ),
    "cannot_tell": Text("cannot tell", "无法判断"),
    "leave_open": Text("leave open", "暂不裁定"),
    "votes": Text("votes: {count}", "{count} 票"),
    "boxes": Text("Boxes", "画框"),
    "box_count": Text("{name}: {count}", "{name}：{count}"),
    "save": Text("Save and go on", "保存并继续"),
    "space": Text("Space", "空格"),
    "backspace": Text("Backspace", "退格"),
    "enter": Text("Enter", "回车"),
    "escape": Text("Esc", "Esc"),
    "shift": Text("Shift", "Shift"),
    "delete": Text("Delete", "Del"),
    "key_choose": Text("choose", "选择"),
    "key_rest": Text("the rest are ordinary", "其余均正常"),
    "key_back": Text("go back", "返回上一步"),
    "key_skip": Text("cannot be graded", "无法评分"),
    "key_whole": Text("whole photo", "整张照片"),
    "key_leave": Text("stop", "退出"),
    "key_box": Text("new box, or drag", "新建框（也可拖动鼠标）"),
    "key_move": Text("move", "移动"),
    "key_resize": Text("with arrows, resize", "加方向键调整大小"),
    "key_remove": Text("remove the last box", "删除最后一个框"),
    "offline": Text(
        "The grading has stopped, so this photo was not saved. Start it again, and reload this page.",
        "评分程序已停止，这张照片的评分未保存。请重新启动程序，再刷新本页。",
    ),
    "raters": Text("Raters", "评分者"),
    "finding": Text("Finding", "项目"),
    "repeats": Text("Repeats", "重复次数"),
    "seconds": Text("Median seconds a photo", "每张用时中位数（秒）"),
    "all": Text("Among all raters", "全体评分者之间"),
    "between": Text("Between two raters", "两位评分者之间"),
    "within": Text("Each rater with themselves", "评分者自身前后"),
    "fleiss": Text("Fleiss' κ", "多评分者 κ"),
    "ac1": Text("Gwet's AC1", "一致性系数 AC1"),
    "disputes": Text("Open disputes", "待裁定的分歧"),
    "report_note": Text(
        "These use the blind grades only, so settling a dispute does not change them. κ is 0 for agreement by chance "
        "and 1 for full agreement; a dash means that only one value was ever given. AC1 is steadier for rare signs.",
        "以下只统计盲评结果，裁定分歧不会改变它们。κ 为 0 表示与随机一致相当，为 1 表示完全一致；"
        "短横表示只出现过一种取值。对少见的舌象，AC1 更稳定。",
    ),
    "too_early": Text(
        "Agreement shows once two raters have graded the same photos, or a photo has come twice.",
        "两位评分者评过同一批照片，或有照片重复出现后，这里会显示一致性。",
    ),
}
