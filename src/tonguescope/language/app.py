"""The words of the clinic app."""

from tonguescope.language.text import Text

INTAKE = {"food": Text("food", "进食"), "drink": Text("drink", "喝饮料"), "brushing": Text("brushing", "刷舌")}

APP = INTAKE | {
    "capture": Text("Capture", "拍摄"),
    "patients": Text("Patients", "患者"),
    "settings": Text("Settings", "设置"),
    "loading": Text("Loading…", "加载中…"),
    "analysing": Text("Looking at the photo…", "正在分析照片…"),
    "failed": Text("That did not work", "操作未成功"),
    "offline": Text(
        "tonguescope is not running. Start it again, then retry.", "tonguescope 未在运行。请重新启动后再试。"
    ),
    "gone": Text("This record is not there. It may have been deleted.", "找不到这条记录，可能已被删除。"),
    "unreadable": Text("This file cannot be used.", "无法使用这个文件。"),
    "retry": Text("Try again", "重试"),
    "cancel": Text("Cancel", "取消"),
    "close": Text("Close", "关闭"),
    "save": Text("Save", "保存"),
    "stored": Text("Saved", "已保存"),
    "edit": Text("Edit", "编辑"),
    "delete": Text("Delete", "删除"),
    # Capture
    "welcome": Text("Start with a photo of the tongue", "从一张舌头的照片开始"),
    "private": Text("Photos stay on this computer.", "照片只保存在本机。"),
    "start_camera": Text("Start the camera", "打开摄像头"),
    "stop_camera": Text("Stop the camera", "关闭摄像头"),
    "take_now": Text("Take it now", "立即拍摄"),
    "choose_photo": Text("Choose a photo", "选择照片"),
    "drop": Text("You can also drop or paste one here.", "也可以把照片拖到或粘贴到这里。"),
    "no_camera": Text(
        "The camera could not be opened. Allow it in the browser, or choose a photo.",
        "无法打开摄像头。请在浏览器中允许使用，或选择一张照片。",
    ),
    "hold_still": Text("Good. Hold still", "很好，请保持不动"),
    "whole_face": Text("Include the whole face", "同时观察面部"),
    "camera": Text("Camera", "摄像头"),
    "for_patient": Text("For {name}", "患者：{name}"),
    "tip_light": Text("Face a window or a white lamp.", "面向窗户或白光灯。"),
    "tip_pose": Text("Tongue out, flat and relaxed.", "舌头自然平伸，不要用力。"),
    "tip_wait": Text("No food, drink or brushing for half an hour.", "半小时内不进食、不喝饮料、不刷舌。"),
    "use_phone": Text("Use a phone", "用手机拍"),
    "phone_steps": Text(
        "Scan this with a phone on the same Wi-Fi. It can send photos, and cannot see any records.",
        "请用同一 Wi-Fi 下的手机扫码。手机只能发送照片，看不到任何记录。",
    ),
    "phone_expired": Text("The code has expired.", "二维码已过期。"),
    "network": Text("Network", "网络"),
    "phone_title": Text("Send a photo of the tongue", "发送舌头的照片"),
    "phone_take": Text("Take a photo", "拍照"),
    "phone_sent": Text("Sent. It is on the computer's screen.", "已发送，请看电脑屏幕。"),
    "phone_failed": Text("It was not sent. Scan a new code and try again.", "发送失败。请重新扫码后再试。"),
    # A visit
    "layers": Text("Layers", "图层"),
    "whole_photo": Text("Whole photo", "完整照片"),
    "print": Text("Print the report", "打印报告"),
    "keep": Text("Save to a patient", "存入患者档案"),
    "not_kept": Text("Not saved yet", "尚未保存"),
    "retake": Text("New photo", "再拍一张"),
    "your_grade": Text("Your grade", "您的判定"),
    "agree": Text("as found", "同机器"),
    "machine_said": Text("machine: {value}", "机器：{value}"),
    "fix_outline": Text("Correct the outline", "修正轮廓"),
    "outline_steps": Text(
        "Drag the points, or move them with Tab and the arrow keys.", "拖动各点，或用 Tab 键和方向键移动。"
    ),
    "apply_outline": Text("Use this outline", "使用此轮廓"),
    "reset_outline": Text("Back to the machine's outline", "恢复机器轮廓"),
    "point": Text("Point {number}", "第 {number} 点"),
    "intake": Text("In the last half hour", "半小时内曾"),
    "intake_remark": Text("In the half hour before: {intake}.", "拍摄前半小时内曾{intake}。"),
    "note": Text("Note", "备注"),
    "delete_visit": Text("Delete this visit and its photo for good?", "永久删除这次就诊记录和照片？"),
    # Patients
    "search": Text("Search by name or number", "按姓名或编号搜索"),
    "new_patient": Text("New patient", "新建患者"),
    "name": Text("Name", "姓名"),
    "number": Text("Number", "编号"),
    "added": Text("Added {date}", "建档于 {date}"),
    "no_patients": Text("No patients yet.", "还没有患者。"),
    "no_match": Text("Nobody matches.", "没有匹配的患者。"),
    "show_more": Text("Show more", "显示更多"),
    "new_visit": Text("New visit", "新的就诊"),
    "visits": Text("Visits", "就诊记录"),
    "no_visits": Text("No visits yet.", "还没有就诊记录。"),
    "over_time": Text("Over time", "变化趋势"),
    "noise_band": Text(
        "Inside the shaded band, a difference from the first visit is only noise.",
        "阴影带内，与首次就诊的差异只是测量误差。",
    ),
    "color_needs_chart": Text("Colour is followed only between calibrated photos.", "只有经过校色的照片才比较颜色。"),
    "compare": Text("Compare", "对比"),
    "pick_two": Text("Tick two visits to compare them.", "勾选两次就诊进行对比。"),
    "delete_patient": Text(
        "Delete {name}, with every visit and photo, for good?", "永久删除{name}及其全部就诊记录和照片？"
    ),
    "change": Text("Change", "变化"),
    "more": Text("↑ more", "↑ 增加"),
    "less": Text("↓ less", "↓ 减少"),
    "same": Text("no change beyond noise", "未超出测量误差"),
    "uncalibrated": Text("not compared: no calibration", "未校色，不作比较"),
    "missing": Text("not measured in both", "有一次未测得"),
    # Settings
    "calibration": Text("Colour calibration", "颜色校准"),
    "calibration_steps": Text(
        "For a camera whose lamp and exposure stay fixed: photograph a 24-patch chart where the tongue will be. "
        "With any other camera, hold the chart in each photo instead.",
        "适用于灯光和曝光固定的相机：把 24 色色卡放在舌头的位置拍一张。其他相机请在每张照片中都放上色卡。",
    ),
    "device_name": Text("Name of the camera", "相机名称"),
    "chart_photo": Text("Choose the chart's photo", "选择色卡照片"),
    "chart_failed": Text("The chart could not be used.", "无法使用这张色卡照片。"),
    "no_profile": Text("No calibration", "不使用校准"),
    "backup": Text("Backup", "备份"),
    "backup_steps": Text(
        "One file holds every patient, visit and photo. Keep it somewhere safe: the password does not protect it. "
        "Restoring adds what is missing and replaces nothing.",
        "一个文件包含全部患者、就诊记录和照片。请妥善保管：密码不保护备份文件。恢复只补回缺少的记录，不覆盖现有记录。",
    ),
    "download_backup": Text("Save a backup", "保存备份"),
    "restore": Text("Restore a backup", "恢复备份"),
    "restored": Text(
        "Patients added: {patients}. Visits added: {visits}.", "已补回 {patients} 位患者、{visits} 次就诊。"
    ),
    "labels": Text("Training labels", "训练标签"),
    "labels_steps": Text(
        "Your corrections and their photos, without names or notes, for training a model of your own.",
        "导出您的修正及对应照片（不含姓名和备注），用于训练自己的模型。",
    ),
    "download_labels": Text("Export the corrections", "导出修正"),
    "password": Text("Password", "密码"),
    "password_steps": Text(
        "It locks this app. To protect the files too, turn on the computer's disk encryption.",
        "密码用于锁定本应用。如需保护文件本身，请开启电脑的磁盘加密。",
    ),
    "old_password": Text("Current password", "当前密码"),
    "new_password": Text("New password (empty for none)", "新密码（留空则不设）"),
    "repeat_password": Text("The same again", "再输入一次"),
    "passwords_differ": Text("The two passwords differ.", "两次输入的密码不一致。"),
    "wrong_password": Text("That is not the password.", "密码不正确。"),
    "lock": Text("Lock", "锁定"),
    "locked": Text("The records are locked", "档案已锁定"),
    "unlock": Text("Unlock", "解锁"),
    "api_docs": Text("HTTP API for developers", "面向开发者的 HTTP 接口"),
}
