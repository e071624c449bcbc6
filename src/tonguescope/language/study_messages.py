"""What `batch`, `export` and `grade` say in the terminal. A refusal's key is its error code."""

from tonguescope.language.text import Text

REFUSALS = {
    "no_such_source": Text("There is no {path}.", "找不到 {path}。"),
    "no_photo_folder": Text("--photos names {path}, which is not a folder.", "--photos 所指的 {path} 不是文件夹。"),
    "no_photos": Text("There are no photos there.", "那里没有照片。"),
    "photos_not_found": Text(
        "{count} of the {total} listed photos are not there, such as {photo}. Nothing was changed. "
        "Name their folder with --photos, or take them off the list.",
        "清单中的 {total} 张照片有 {count} 张找不到，例如 {photo}。未作任何更改。"
        "请用 --photos 指明照片所在的文件夹，或将它们从清单中删除。",
    ),
    "out_is_source": Text(
        "--out must be a folder of its own, or the results would be taken for input.",
        "--out 必须是单独的文件夹，否则结果会被当作输入。",
    ),
    "foreign_table": Text(
        "{path} is not as we wrote it. Move it, or choose another --out.",
        "{path} 不是本程序写出的表格。请将它移走，或另选 --out。",
    ),
    "output_in_use": Text(
        "{path} is open in another program, or is read-only. Close it and run the same command again. "
        "No file was replaced, and no work is lost.",
        "{path} 正被其他程序打开，或为只读。请关闭它，再运行同一命令。没有替换任何文件，已完成的工作不会丢失。",
    ),
    "later_version": Text(
        "{path} was made by a later tonguescope. Upgrade, or choose another folder.",
        "{path} 由更新版本的 tonguescope 生成。请升级，或另选文件夹。",
    ),
    "folder_in_use": Text("Cannot use {path}: another run is using it.", "无法使用 {path}：另一次运行正在使用它。"),
    "unusable_database": Text("Cannot use {path}: {reason}.", "无法使用 {path}：文件已损坏、无法写入，或磁盘已满。"),
    "foreign_corrections": Text("None of the corrections is for these photos.", "这些修正都不属于这批照片。"),
    "no_patients": Text("{path} lists no patients.", "{path} 中没有患者。"),
    "repeated_patient": Text(
        "{path}, line {line}: patient {patient} has a second, different row. Give each patient one row.",
        "{path} 第 {line} 行：患者 {patient} 有另一行不同的记录。每位患者只能有一行。",
    ),
    "conflicting_patient": Text(
        "The list gives {photo} the {name} {listed}, and {path} gives its patient {joined}. Make them agree.",
        "清单中 {photo} 的 {name} 是 {listed}，而 {path} 中该患者的是 {joined}。请改为一致。",
    ),
    "ambiguous_patient": Text(
        "{photo} could be of patient {first} or {second}. List the photos with a patient column.",
        "{photo} 可能属于患者 {first}，也可能属于 {second}。请用带 patient 列的清单列出照片。",
    ),
    "no_patient_joins": Text(
        "No photo belongs to a patient in {path}, such as {patient}. Spell the patients alike in the list's patient "
        "column, leading zeros included, or start each photo's name with its patient.",
        "没有照片属于 {path} 中的患者（例如 {patient}）。请让清单 patient 列的写法与之一致（包括前导零），"
        "或让照片的文件名以患者编号开头。",
    ),
    "no_such_column": Text(
        "There is no column called {name} to compare by. There are: {names}.",
        "没有名为 {name} 的列可供分组比较。现有：{names}。",
    ),
    "group_count": Text(
        "--compare needs 2 to {most} groups, and {name} has {count} ({names}).",
        "--compare 需要 2 至 {most} 个组，而 {name} 有 {count} 个（{names}）。",
    ),
    "worker_version": Text(
        "A worker has another version of tonguescope or of its models.", "有工作进程的 tonguescope 或模型版本不同。"
    ),
    "no_scheduler": Text(
        "There is no Dask scheduler with a worker at {address}.", "{address} 没有带工作进程的 Dask 调度器。"
    ),
    "unshared_path": Text(
        "The worker at {address} cannot see {path}. It must be at the same path there.",
        "{address} 的工作进程看不到 {path}。它在那台机器上的路径必须相同。",
    ),
    "not_a_study": Text(
        "{path} is not a study. Make one with `tonguescope batch`.",
        "{path} 不是研究文件夹。请先用 `tonguescope batch` 生成。",
    ),
    "nothing_to_export": Text(
        "{path} has no photo to export. Let `tonguescope batch` finish first.",
        "{path} 没有可导出的照片。请先让 `tonguescope batch` 运行完毕。",
    ),
    "photo_changed": Text(
        "{path} has moved or changed. Run `tonguescope batch` again first.",
        "{path} 已被移动或更改。请先重新运行 `tonguescope batch`。",
    ),
}

MESSAGES = {
    "no_photo_named": Text("This row names no photo.", "这一行没有写照片。"),
    "crashed": Text(
        "Reading this photo crashed its worker, or ran it out of memory.", "读取这张照片时工作进程崩溃或内存不足。"
    ),
    "internal_error": Text("tonguescope failed on this photo: {error}", "tonguescope 处理这张照片时出错：{error}"),
    "analysing": Text("Analysing", "正在分析"),
    "stopped": Text(
        "Stopped. Run the same command again to go on from here.", "已停止。再次运行同一命令即可从这里继续。"
    ),
    "finished": Text(
        "{table}: {usable} usable, {unusable} unusable, {error} unreadable. Open {page} to look through them.",
        "{table}：{usable} 张可用，{unusable} 张不可用，{error} 张无法读取。打开 {page} 即可浏览。",
    ),
    "compared": Text(
        "Compared by {name}: {found} of {tested} findings and measures differ, at a false discovery rate of 5%.",
        "按 {name} 分组比较：在 5% 的错误发现率下，{tested} 项所见和测量中有 {found} 项存在差异。",
    ),
    "skipped_files": Text(
        "Files left out as they are not pictures: {count} ({endings}).",
        "略过 {count} 个不是图片的文件（{endings}）。",
    ),
    "no_ending": Text("no ending", "无扩展名"),
    "skipped_folders": Text(
        "Folders left out as they could not be read: {count}, such as {name}.",
        "略过 {count} 个无法读取的文件夹，例如 {name}。",
    ),
    "photos_without_a_row": Text(
        "Photos whose patient is not in {path}: {count}, such as {name}.",
        "有 {count} 张照片的患者不在 {path} 中，例如 {name}。",
    ),
    "patients_without_a_photo": Text(
        "Patients in {path} who have no photo: {count}, such as {name}.",
        "{path} 中有 {count} 位患者没有照片，例如 {name}。",
    ),
    "remembered": Text(
        "Applied the corrections from {path}, as they were when last given. --forget-corrections drops them.",
        "已沿用 {path} 中上次提供的修正。如不再需要，请加 --forget-corrections。",
    ),
    "unmatched": Text(
        "{count} corrections are for other photos, such as {name}.", "有 {count} 项修正属于其他照片，例如 {name}。"
    ),
    "custom_kinds": Text(
        "These marks are not ours, and have counts of their own: {names}.",
        "以下标记不是内置的，已另设计数列：{names}。",
    ),
    "lost_results": Text(
        "Photos that had results last time and have none now: {count}.", "有 {count} 张照片上次有结果，这次没有。"
    ),
    "lost_corrections": Text(
        "{count} photos were corrected last time and are not now. To restore them, give their --corrections.",
        "有 {count} 张照片上次经过修正，这次没有。如需恢复，请提供相应的 --corrections。",
    ),
    "edited": Text("{name} had been edited, and is kept as {copy}.", "{name} 曾被修改，已另存为 {copy}。"),
    "earlier": Text("The earlier {name} is kept as {copy}.", "原有的 {name} 已另存为 {copy}。"),
    "exported": Text("Saved {count} photos with their labels in {path}.", "已将 {count} 张照片及其标注保存到 {path}。"),
}
