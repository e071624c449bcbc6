"""The words of the clinic app."""

from tonguescope.language.text import Text

GENERAL = {
    "capture": Text("Capture", "拍摄"),
    "patients": Text("Patients", "患者"),
    "settings": Text("Settings", "设置"),
    "help": Text("Help", "帮助"),
    "language_menu": Text("Language", "语言"),
    "loading": Text("Loading…", "加载中…"),
    "failed": Text("That did not work.", "操作未成功。"),
    "offline": Text("tonguescope is not running. Start it again.", "tonguescope 未在运行，请重新启动。"),
    "retry": Text("Try again", "重试"),
    "cancel": Text("Cancel", "取消"),
    "close": Text("Close", "关闭"),
    "done": Text("Done", "完成"),
    "save": Text("Save", "保存"),
    "edit": Text("Edit", "编辑"),
    "delete": Text("Delete", "删除"),
    "undo": Text("Undo", "撤销"),
    "colon": Text(": ", "："),
    "and": Text(", ", "、"),
    "quit": Text("Quit", "退出"),
    "quit_question": Text("Quit tonguescope on this computer?", "退出这台电脑上的 tonguescope？"),
    "quit_done": Text("tonguescope has quit. You can close this page.", "tonguescope 已退出，可以关闭本页。"),
    "lock": Text("Lock", "锁定"),
    "locked": Text("The records are locked", "档案已锁定"),
    "unlock": Text("Unlock", "解锁"),
}

SAVING = {
    "stored": Text("Saved", "已保存"),
    "saving": Text("Saving…", "正在保存…"),
    "unsaved": Text("Not saved", "未保存"),
    "will_retry": Text(
        "Keep this page open: your edits will be saved as soon as that is possible.",
        "请不要关闭本页：一旦可以保存，您的修改就会自动保存。",
    ),
    "unsaved_while_locked": Text("Some edits are not saved. Unlock to save them.", "有修改尚未保存，解锁后即会保存。"),
    "save_first": Text("First put right, or discard, the edit that is not saved.", "请先改正或放弃尚未保存的修改。"),
    "leave_unsaved": Text("This is not saved. Leave it all the same?", "内容尚未保存，仍要离开吗？"),
    "theirs": Text("It now says: {value}", "现在的内容：{value}"),
    "keep_mine": Text("Keep mine", "保留我的"),
    "keep_both": Text("Keep both", "两者都保留"),
    "discard_edit": Text("Discard mine", "放弃我的修改"),
}

CAPTURE = {
    "welcome": Text("Start with a photo of the tongue", "从一张舌头的照片开始"),
    "private": Text("Photos stay on this computer.", "照片只保存在本机。"),
    "analysing": Text("Looking at the photo…", "正在分析照片…"),
    "part": Text("What to photograph", "拍摄部位"),
    "part_tongue": Text("Top", "舌面"),
    "part_underside": Text("Underside", "舌下"),
    "part_face": Text("Face", "面部"),
    "start_camera": Text("Start the camera", "打开摄像头"),
    "stop_camera": Text("Stop the camera", "关闭摄像头"),
    "take_now": Text("Take it now", "立即拍摄"),
    "choose_photo": Text("Choose a photo", "选择照片"),
    "drop": Text("You can also drop or paste one here.", "也可以把照片拖到或粘贴到这里。"),
    "camera": Text("Camera", "摄像头"),
    "camera_refused": Text(
        "The browser does not allow the camera. Allow it beside the address bar, or choose a photo.",
        "浏览器不允许使用摄像头。请在地址栏旁允许使用，或选择一张照片。",
    ),
    "camera_absent": Text(
        "No camera was found. Plug one in, or choose a photo.", "未找到摄像头。请接上摄像头，或选择一张照片。"
    ),
    "camera_busy": Text(
        "The camera would not start. Another program may be using it.", "摄像头无法启动，可能正被其他程序占用。"
    ),
    "camera_stopped": Text(
        "The camera has stopped. Check its cable, then start it again.", "摄像头已停止。请检查连接线后重新打开。"
    ),
    "camera_insecure": Text(
        "A browser allows live video only on the computer that runs tonguescope, or over HTTPS. "
        "Choose a photo: a tablet then offers its camera.",
        "浏览器只允许在运行 tonguescope 的电脑上，或通过 HTTPS 使用实时画面。请点“选择照片”，平板电脑会提供拍照选项。",
    ),
    "hold_still": Text("Good. Hold still", "很好，请保持不动"),
    "whole_face": Text("Include the whole face", "同时观察面部"),
    "for_patient": Text("For {name}", "患者：{name}"),
    "this_visit": Text("Back to the visit", "返回本次就诊"),
    "tip_light": Text("Face a window or a white lamp.", "面向窗户或白光灯。"),
    "tip_tongue": Text("Tongue out, flat and relaxed.", "舌头自然平伸，不要用力。"),
    "tip_underside": Text("Mouth open, with the tongue's tip on the palate.", "张口，舌尖轻抵上腭。"),
    "tip_face": Text("Eyes open, with no smile.", "睁眼，不要微笑。"),
    "tip_wait": Text("No food, drink or brushing for half an hour.", "半小时内不进食、不喝饮料、不刷舌。"),
    "tip_card": Text("A white card beside the mouth improves the colour.", "在嘴边放一张白卡，颜色会更准确。"),
    "whose_calibration": Text(
        "Was the calibration “{name}” made with this camera?", "校准“{name}”是用这个摄像头做的吗？"
    ),
    "use_for_camera": Text("Yes, use it", "是，使用它"),
}

PHONE = {
    "use_phone": Text("Use a phone", "用手机拍"),
    "phone_steps": Text(
        "Scan this with a phone on the same Wi-Fi. It can send photos, and cannot see any records.",
        "请用同一无线网络下的手机扫码。手机只能发送照片，看不到任何记录。",
    ),
    "phone_connected": Text("The phone is connected. Take the photo on it.", "手机已连接，请在手机上拍照。"),
    "phone_blocked": Text(
        "No phone has got through yet. If its page does not open, this computer's firewall may be blocking it: "
        "allow tonguescope, or Python, on private networks. A guest Wi-Fi also keeps devices apart; use a hotspot.",
        "还没有手机连上。如果手机打不开页面，可能是被本机防火墙拦截了：请允许 tonguescope 或 Python 访问专用网络。"
        "访客网络也会隔离设备，可改用手机热点。",
    ),
    "phone_expired": Text("The code has expired.", "二维码已过期。"),
    "phone_stop": Text("Disconnect the phone", "断开手机"),
    "phone_code": Text("Code for the phone", "供手机扫描的二维码"),
    "network": Text("Network", "网络"),
    "phone_title": Text("Send a photo of the tongue", "发送舌头的照片"),
    "phone_take": Text("Take a photo", "拍照"),
    "phone_waiting": Text("Waiting for the computer to show it…", "正在等待电脑显示…"),
    "phone_sent": Text("Sent. It is on the computer's screen.", "已发送，请看电脑屏幕。"),
    "phone_failed": Text("It was not sent. Scan a new code and try again.", "发送失败。请重新扫码后再试。"),
}

VISIT = {
    "photos": Text("Photos", "照片"),
    "retake": Text("Retake", "重拍"),
    "not_counted": Text("Another photo counts for this visit.", "本次就诊采用的是另一张照片。"),
    "use_photo": Text("Use this photo", "采用这张照片"),
    "remove_photo": Text("Remove this photo", "移除这张照片"),
    "photo_removed": Text("The photo was removed. Settings can put it back.", "已移除这张照片，可在“设置”中找回。"),
    "calibrated_by": Text("Calibration: {name}.", "校准：{name}。"),
    "layers": Text("Layers", "图层"),
    "whole_photo": Text("Whole photo", "完整照片"),
    "print": Text("Print", "打印"),
    "print_report": Text("Print the report", "打印报告"),
    "keep": Text("Save to a patient", "存入患者档案"),
    "keep_for": Text("Save for {name}", "存入{name}的档案"),
    "add_to_visit": Text("Add to the visit of {name}", "加入{name}的这次就诊"),
    "someone_else": Text("Someone else", "其他患者"),
    "not_kept": Text("Not saved yet", "尚未保存"),
    "discard": Text("Discard", "放弃"),
    "next_patient": Text("Next patient", "下一位患者"),
    "move": Text("Move", "转移"),
    "move_visit": Text("Move this visit to another patient", "把这次就诊转给另一位患者"),
    "moved": Text("Moved to {name}.", "已转给{name}。"),
    "taken": Text("Date", "日期"),
    "your_grade": Text("Your grade", "您的判定"),
    "confirm": Text("Confirm", "确认"),
    "confirm_rest": Text("Confirm the rest", "确认其余各项"),
    "confirmed": Text("confirmed", "已确认"),
    "withheld": Text("not read from this photo", "这张照片无法判读"),
    "untold": Text("cannot be told from this photo alone", "仅凭这张照片无法判断"),
    "machine_said": Text("machine: {value}", "机器：{value}"),
    "line": Text("Description", "舌象描述"),
    "edit_line": Text("Edit the line", "修改描述"),
    "reset_line": Text("Back to the generated line", "恢复自动描述"),
    "generated": Text("From the findings: {line}", "按所见生成：{line}"),
    "added_signs": Text("Other signs", "其他舌象"),
    "fix_outline": Text("Correct the outline", "修正轮廓"),
    "outline_steps": Text(
        "Drag the points, or move them with Tab and the arrow keys.", "拖动各点，或用 Tab 键和方向键移动。"
    ),
    "reset_outline": Text("Back to the machine's outline", "恢复机器轮廓"),
    "point": Text("Point {number}", "第 {number} 点"),
    "marks": Text("Marks", "标记"),
    "fix_marks": Text("Correct the marks", "修正标记"),
    "marks_steps": Text(
        "Tap a mark to remove it. To add one, tap its place or draw round it.",
        "点一下标记即可删除。要添加标记，请点一下位置，或把它圈出来。",
    ),
    "remove_mark": Text("Remove {name} {number}", "删除{name} {number}"),
    "reset_marks": Text("Back to the machine's marks", "恢复机器标记"),
    "white": Text("White card", "白卡"),
    "white_steps": Text("Tap the white or grey card in the photo.", "请点一下照片中的白卡或灰卡。"),
    "reset_white": Text("No white card", "不使用白卡"),
    "no_profile": Text("No calibration", "不使用校准"),
    "intake": Text("In the last half hour", "半小时内曾"),
    "food": Text("food", "进食"),
    "drink": Text("drink", "喝饮料"),
    "brushing": Text("brushing", "刷舌"),
    "intake_remark": Text("In the half hour before: {intake}.", "拍摄前半小时内曾{intake}。"),
    "note": Text("Note", "备注"),
    "visit_deleted": Text("The visit was deleted.", "已删除这次就诊。"),
}

PATIENTS = {
    "search": Text("Search by name, pinyin or number", "按姓名、拼音或编号搜索"),
    "new_patient": Text("New patient", "新建患者"),
    "patient": Text("Patient", "患者"),
    "name": Text("Name", "姓名"),
    "number": Text("Number", "编号"),
    "numbered": Text("no. {number}", "编号 {number}"),
    "sex": Text("Sex", "性别"),
    "female": Text("female", "女"),
    "male": Text("male", "男"),
    "other": Text("other", "其他"),
    "born": Text("Birth date", "出生日期"),
    "age": Text("Age", "年龄"),
    "aged": Text("{age} years", "{age} 岁"),
    "added": Text("Added {date}", "建档于 {date}"),
    "last_seen": Text("Last visit {date}", "上次就诊 {date}"),
    "namesakes": Text("This name or number is in the records already:", "档案中已有相同的姓名或编号："),
    "no_patients": Text("No patients yet.", "还没有患者。"),
    "no_match": Text("Nobody matches.", "没有匹配的患者。"),
    "show_more": Text("Show more", "显示更多"),
    "new_visit": Text("New visit", "新的就诊"),
    "visits": Text("Visits", "就诊记录"),
    "no_visits": Text("No visits yet.", "还没有就诊记录。"),
    "merge": Text("Merge", "合并"),
    "merge_title": Text("Choose the other record of {name}", "请选择{name}的另一份档案"),
    "merge_question": Text(
        "Move every visit of {other} to {name}, and remove that record? This cannot be undone.",
        "把{other}的全部就诊记录并入{name}，并移除前者的档案？此操作无法撤销。",
    ),
    "delete_patient": Text("Delete {name}, with every visit and photo?", "删除{name}及其全部就诊记录和照片？"),
    "deletion_steps": Text(
        "You can put it back from Settings for {days} days. Then it is erased from the records and the daily backups. "
        "Backups that you saved yourself still hold it.",
        "{days} 天内可在“设置”中找回，之后将从档案和每日备份中彻底清除。您自行保存的备份中仍会保留。",
    ),
    "patient_deleted": Text("{name} was deleted.", "已删除{name}。"),
}

CHANGE = {
    "noise_band": Text(
        "Inside the shaded band, a difference from the first visit is only noise.",
        "阴影带内，与首次就诊的差异只是测量误差。",
    ),
    "color_needs_chart": Text("Colour is followed only between calibrated photos.", "只有经过校色的照片才比较颜色。"),
    "no_plots": Text("Plots need two visits that can be compared.", "有两次可比较的就诊后才显示趋势。"),
    "left_out": Text("× {count} left out: {reasons}", "× {count} 次未计入：{reasons}"),
    "compare": Text("Compare", "对比"),
    "pick_two": Text("Tick two visits to compare them.", "勾选两次就诊进行对比。"),
    "change": Text("Change", "变化"),
    "more": Text("↑ more", "↑ 增加"),
    "less": Text("↓ less", "↓ 减少"),
    "changed": Text("changed", "有变化"),
    "same": Text("no change beyond noise", "未超出测量误差"),
    "same_grade": Text("the same", "相同"),
    "unsure": Text("may be the same", "不能确定有变化"),
    "not_compared": Text("not compared: {reason}", "不作比较：{reason}"),
    "refused": Text("photo refused", "照片不合格"),
    "after_intake": Text("after food, drink or brushing", "拍摄前曾饮食或刷舌"),
    "corrected": Text("grade corrected", "判定已修正"),
    "uncalibrated": Text("no calibration", "未校色"),
    "missing": Text("not measured", "未测得"),
}

SETTINGS = {
    "report": Text("Report", "报告"),
    "report_steps": Text("These are printed on every report.", "以下内容会印在每份报告上。"),
    "clinic": Text("Clinic", "诊所名称"),
    "doctor": Text("Doctor", "医师"),
    "logo": Text("Logo", "标志"),
    "choose_logo": Text("Choose a logo", "选择标志图片"),
    "remove_logo": Text("Remove the logo", "移除标志"),
    "patient_version": Text("The patient's version, which explains each sign", "患者版（逐项解释所见）"),
    "with_last_visit": Text("With the last visit", "附上次就诊"),
    "with_tradition": Text("Show the traditional reading", "显示传统解读"),
    "calibration": Text("Calibration", "颜色校准"),
    "calibration_steps": Text(
        "For a camera whose lamp and exposure stay fixed: photograph a 24-patch chart where the tongue will be. "
        "It corrects that camera's later photos, and no others. With a phone, hold the chart in each photo instead.",
        "适用于灯光和曝光固定的相机：把 24 色色卡放在舌头的位置拍一张。校准只用于该相机此后拍摄的照片。"
        "用手机拍摄时，请在每张照片中都放上色卡。",
    ),
    "calibration_name": Text("Name of the calibration", "校准名称"),
    "new_calibration": Text("Name of a new calibration", "新校准的名称"),
    "chart_camera": Text("Photograph the chart", "用摄像头拍色卡"),
    "chart_photo": Text("Choose the chart's photo", "选择色卡照片"),
    "calibration_for": Text("For {camera}", "用于 {camera}"),
    "calibration_unused": Text(
        "For no camera yet; choose it under the live picture", "未用于任何相机，可在实时画面下方选用"
    ),
    "delete_calibration": Text(
        "Delete the calibration “{name}”? Visits that used it stay as they are.",
        "删除校准“{name}”？用过它的就诊记录保持不变。",
    ),
    "backup": Text("Backup", "备份"),
    "backup_steps": Text(
        "One file holds every patient, visit and photo. Keep it away from this computer. "
        "Restoring adds what is missing; where the two differ, the later edit wins.",
        "一个文件包含全部患者、就诊记录和照片，请保存在这台电脑以外的地方。恢复时会补回缺少的记录；内容不同时，以较新的修改为准。",
    ),
    "backup_encrypted": Text(
        "It is encrypted with your password, and cannot be restored without it.",
        "备份用您的密码加密，没有密码就无法恢复。",
    ),
    "backup_plain": Text("Set a password, and it will be encrypted.", "设置密码后，备份会被加密。"),
    "preparing": Text("Preparing the file…", "正在准备文件…"),
    "download_backup": Text("Save a backup", "保存备份"),
    "restore": Text("Restore a backup", "恢复备份"),
    "restoring": Text("Restoring…", "正在恢复…"),
    "backup_password": Text("The password at the time of the backup", "备份时所用的密码"),
    "daily_backups": Text(
        "A copy is also kept on this computer each day. Erasing a patient erases them from these too.",
        "本机每天还会自动保留一份副本。彻底清除患者时，这些副本中的记录也会一并清除。",
    ),
    "restore_day": Text("Restore {date}", "恢复 {date}"),
    "restored": Text(
        "Patients added: {patients}. Visits added: {visits}. Calibrations added: {calibrations}.",
        "已补回 {patients} 位患者、{visits} 次就诊、{calibrations} 个校准。",
    ),
    "restore_taken": Text("taken from the backup, which was newer: {fields}", "备份较新，已采用：{fields}"),
    "restore_kept": Text("differs from the backup, and was kept: {fields}", "与备份不同，保留现有内容：{fields}"),
    "restore_damaged": Text("the photo in the backup is damaged", "备份中的照片已损坏"),
    "restore_unreadable": Text(
        "The backup is damaged. Records that could not be read: {unreadable}.",
        "备份已损坏，有 {unreadable} 条记录无法读取。",
    ),
    "restore_unlisted": Text("And {unlisted} more.", "另有 {unlisted} 条。"),
    "backup_failed": Text("Today's automatic backup was not made. {reason}", "今天的自动备份未能完成。{reason}"),
    "repaired": Text(
        "The records' file was damaged. It was rebuilt from what could be read, and from the daily backup of {day}. "
        "Check the visits since then. The damaged file is kept as {path}.",
        "档案文件已损坏，现已根据仍可读取的内容和 {day} 的每日备份重建。"
        "请核对此后的就诊记录。损坏的文件保留在 {path}。",
    ),
    "repaired_alone": Text(
        "The records' file was damaged. It was rebuilt from what could be read, so restore your latest backup. "
        "The damaged file is kept as {path}.",
        "档案文件已损坏，现已根据仍可读取的内容重建，请恢复最近的备份。损坏的文件保留在 {path}。",
    ),
    "deleted": Text("Recently deleted", "最近删除"),
    "deleted_steps": Text(
        "After {days} days, these are erased from the records and the daily backups.",
        "{days} 天后，这些记录将从档案和每日备份中彻底清除。",
    ),
    "put_back": Text("Put back", "找回"),
    "erase": Text("Erase now", "立即清除"),
    "erase_question": Text(
        "Erase it for good, from the daily backups too?", "彻底清除？每日备份中的记录也会一并清除。"
    ),
    "tables": Text("Import and export", "导入与导出"),
    "tables_steps": Text(
        "A table of patients is an XLSX or CSV file with a column “name”, and any of “number”, “sex”, “birth date” "
        "and “note”. The training labels are your grades and outlines with their photos, without names or notes.",
        "患者表格为 XLSX 或 CSV 文件，须有“姓名”一列，还可以有“编号”“性别”“出生日期”“备注”。"
        "训练标签是您的判定、轮廓及对应照片，不含姓名和备注。",
    ),
    "encoding": Text("Encoding of a CSV file", "CSV 文件的编码"),
    "import_patients": Text("Import patients", "导入患者"),
    "imported": Text(
        "Added: {added}. There already: {known}. Added though the name or number is in use: {namesakes}.",
        "新增 {added} 位，已有 {known} 位。新增者中有 {namesakes} 位与他人同名或同编号。",
    ),
    "export_visits": Text("Export the visits", "导出就诊记录"),
    "download_labels": Text("Export the training labels", "导出训练标签"),
    "problems": Text("Problems with the photo", "照片问题"),
    "graded": Text("Graded by the practitioner", "医师判定的项目"),
    "measured_as": Text("{name}, measured", "{name}（测量值）"),
    "password": Text("Password", "密码"),
    "password_steps": Text(
        "It locks this app and encrypts the backups that you save. "
        "To protect the files on this computer too, turn on its disk encryption.",
        "密码用于锁定本应用，并加密您保存的备份。如需保护这台电脑上的文件，请开启磁盘加密。",
    ),
    "old_password": Text("Current password", "当前密码"),
    "new_password": Text("New password (empty for none)", "新密码（留空则不设）"),
    "repeat_password": Text("The same again", "再输入一次"),
    "passwords_differ": Text("The two passwords differ.", "两次输入的密码不一致。"),
    "api_docs": Text("HTTP API for developers", "面向开发者的 HTTP 接口"),
}

APP = GENERAL | SAVING | CAPTURE | PHONE | VISIT | PATIENTS | CHANGE | SETTINGS
