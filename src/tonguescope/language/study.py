"""The words of the study page, its figures and its workbook."""

from tonguescope.language.phrases import PHRASES
from tonguescope.language.text import Text

STUDY = {
    **{key: PHRASES[key] for key in ("body", "coating", "limits")},
    "title": Text("Study", "研究概览"),
    "photos": Text("photos", "张照片"),
    "patients_seen": Text("patients", "位患者"),
    "usable": Text("usable", "可用"),
    "unusable": Text("unusable", "不可用"),
    "error": Text("unreadable", "无法读取"),
    "duplicates": Text("duplicates", "重复"),
    "photo_count": Text("{name}: {count} of {total} photos", "{name}：{total} 张中有 {count} 张"),
    "more": Text("And {count} more, which are in the table.", "另有 {count} 张，见结果表。"),
    "sheet": Text("Least sure first", "最不确定的照片"),
    "sheet_note": Text(
        "{count} of the {total} photos with a tongue. The table's “sureness” column ranks them all, from 0 to 1.",
        "有舌的照片共 {total} 张，这里显示 {count} 张。结果表中的把握度（0 至 1）给出全部排序。",
    ),
    "sureness": Text("Sureness", "把握度"),
    "findings": Text("Findings", "各项所见的分布"),
    "findings_note": Text(
        "The number of photos with each value, and their share. Duplicates and unreadable files are left out.",
        "各取值的照片数及所占比例。不含重复照片和无法读取的文件。",
    ),
    "withheld": Text("Withheld or not in the photo: {count}", "未予判定或未拍到：{count} 张"),
    "failures": Text("Failures by reason", "不可用的原因"),
    "failures_note": Text(
        "Up to {count} photos are shown for each reason. One with no tongue is blurred, as it may be of a face.",
        "每种原因最多显示 {count} 张。没有舌的照片可能含有人脸，故以模糊图显示。",
    ),
    "no_failures": Text("Every photo is usable.", "所有照片均可用。"),
    # Devices
    "devices": Text("Devices", "设备比较"),
    "by_device": Text("Device", "设备"),
    "by_folder": Text("Folder", "文件夹"),
    "by_camera": Text("Camera model", "相机型号"),
    "photo_column": Text("Photos", "照片数"),
    "folders_different": Text(
        "Each folder counts as a device, and the photos record different cameras.",
        "每个文件夹视为一台设备；照片记录的相机各不相同。",
    ),
    "folders_one_camera": Text(
        "These are folders, and all their photos record one camera model.",
        "这里比较的是文件夹；所有照片记录的相机型号相同。",
    ),
    "folders_unknown_camera": Text(
        "These are folders, and it is not known whether their cameras differ. To say so, list the photos with a "
        "“device” column.",
        "这里比较的是文件夹，尚不清楚它们的相机是否不同。如需说明，请在清单中加入“设备”列。",
    ),
    "devices_left_out": Text(
        "Photos left out, as their device is not given or has under ten usable photos: {count}.",
        "另有 {count} 张照片未参加比较：未注明设备，或该设备的可用照片不足十张。",
    ),
    "no_devices": Text(
        "To compare 2 to 12 devices, list the photos with a “device” column, or give each device a folder. "
        "Each needs ten usable photos.",
        "如需比较 2 至 12 台设备，请在清单中加入“设备”列，或各放一个文件夹。每台至少需要十张可用照片。",
    ),
    "surround": Text("Lips and skin", "唇与皮肤"),
    "seen": Text("Mean colour, as seen", "所见平均颜色"),
    "levelled": Text("With the skin made alike", "统一肤色后"),
    "gap": Text("Mean colour difference, ΔE00", "平均色差 ΔE00"),
    "colors_note": Text(
        "A camera moves the skin's colour with the tongue's. A gap that closes when the skin is made alike is likely "
        "the camera's, unless the groups' skin really differs. Calibrate each device to remove it.",
        "相机会使肤色与舌色一同偏移。统一肤色后消失的差异多来自相机（除非各组肤色本就不同）。校准各台设备即可消除。",
    ),
    "association": Text("Cramér's V", "关联强度 V"),
    "alike": Text("No clear difference", "无明显差异"),
    "same_patients": Text("The camera: the same patients differ", "相机所致：同一批患者结果不同"),
    "follows_skin": Text("Likely the camera: the skin shifts too", "多为相机所致：肤色一同偏移"),
    "patients": Text("Likely the patients: those seen on both agree", "多为患者差异：同一批患者结果一致"),
    "unclear": Text(
        "Camera or patients: photograph twenty on both to tell", "相机或患者：让二十人在各设备上都拍一次即可区分"
    ),
    "one_camera": Text("The folders differ, on one camera model", "各文件夹有差异，相机型号相同"),
    "unknown_camera": Text("The folders differ; the cause is not known", "各文件夹有差异，原因不明"),
    # Groups
    "comparison": Text("Table 1", "表 1"),
    "comparison_title": Text("Table 1. Findings and measures by {name}", "表 1　按 {name} 分组的所见与测量"),
    "comparison_note": Text(
        "Each patient counts once. Effects are against {reference}, with 95% confidence intervals. q is p corrected "
        "for all {tested} tests; the {found} with q under 0.05 are in bold.",
        "每位患者只计一次。效应量以 {reference} 为参照，括号内为 95% 置信区间。q 是对全部 {tested} 项检验校正后的 p；"
        "q 小于 0.05 的 {found} 项以粗体显示。",
    ),
    "no_comparison": Text(
        "There is nothing to compare: no photo with a group has a result.", "无法比较：有分组的照片都没有结果。"
    ),
    "group_size": Text("{name} (n = {count})", "{name}（n = {count}）"),
    "against": Text("{name} against {reference}", "{name} 对比 {reference}"),
    "finding_section": Text("Findings", "所见"),
    "measure_section": Text("Measures", "测量"),
    "count_cell": Text("patients (%)", "人数（%）"),
    "share_effect": Text("difference, percentage points (95% CI)", "百分点之差（95% 置信区间）"),
    "mean_cell": Text("mean ± SD", "均值 ± 标准差"),
    "mean_effect": Text("Hedges' g (95% CI)", "标准化均数差 g（95% 置信区间）"),
    "cameras_confounded": Text(
        "Groups and cameras go together (Cramér's V {strength:.2f}). Any difference here, above all in colour, may be "
        "the cameras' and not the patients'. Photograph every group on each camera, or calibrate the cameras.",
        "分组与相机相关联（关联强度 V = {strength:.2f}）。这里的任何差异，尤其是颜色差异，都可能来自相机而非患者。"
        "请让每台相机都拍摄各组，或先校准相机。",
    ),
    "skin_differs": Text(
        "The lips and skin around the tongue differ in colour between the groups too. That may be the patients, or "
        "another camera or light, which would then shift the tongue's colour as well.",
        "各组舌周唇与皮肤的颜色也有差异。这可能源于患者本身，也可能是相机或光线不同所致；若是后者，舌色也会随之偏移。",
    ),
    "cameras_unknown": Text(
        "The cameras are not recorded, so it is not known whether they go with the groups.",
        "未记录相机，因此无法判断相机是否与分组相关联。",
    ),
    "cameras_balanced": Text("Groups and cameras did not clearly go together.", "未见分组与相机明显关联。"),
    "photos_without_patient": Text(
        "Photos that name no patient, each counted as a patient of its own: {count}.",
        "有 {count} 张照片未注明患者，每张按一位患者计。",
    ),
    "photos_without_group": Text("Photos left out for having no group: {count}.", "排除未注明分组的照片 {count} 张。"),
    "in_several_groups": Text(
        "Patients left out for being in several groups: {count}.", "排除同时属于多个组的患者 {count} 位。"
    ),
    "not_in_all_groups": Text(
        "Patients left out for not being in every group: {count}.", "排除未在每个组都出现的患者 {count} 位。"
    ),
    "paired": Text(
        "The same patients are in every group, so each is compared with themselves.",
        "各组是同一批患者，因此采用配对比较。",
    ),
    "share_axis": Text("Patients, %", "患者比例（%）"),
    "save_figure": Text("Saved as {name}", "已保存为 {name}"),
    "no_figures": Text('For figures, run: pip install ".[study]"', '如需图形，请运行：pip install ".[study]"'),
    # Retakes
    "repeatability": Text("Repeatability", "重复性"),
    "repeatability_note": Text(
        "The first two photos of each of the {count} patients who have several. Later photos left out: {later}. "
        "Pairs from different cameras: {across}.",
        "取 {count} 位有多张照片的患者各自的前两张。未采用的后续照片 {later} 张；来自不同相机的配对 {across} 对。",
    ),
    "pairs": Text("Pairs", "配对数"),
    "agreement": Text("Agreement", "一致率"),
    "kappa": Text("κ (95% CI)", "κ（95% 置信区间）"),
    "weights": Text("Weights", "权重"),
    "quadratic": Text("quadratic", "二次加权"),
    "unweighted": Text("none", "不加权"),
    "icc": Text("ICC (95% CI)", "组内相关系数（95% 置信区间）"),
    "bias": Text("Bias, second less first (95% CI)", "偏倚：第二张减第一张（95% 置信区间）"),
    "limits_of_agreement": Text("95% limits of agreement", "95% 一致性界限"),
    "interval": Text("{low} to {high}", "{low} 至 {high}"),
    "mean_axis": Text("Mean of the two photos", "两张照片的均值"),
    "difference_axis": Text("Second less first", "第二张减第一张"),
    "bias_line": Text("bias {value}", "偏倚 {value}"),
    "limit_line": Text("limit {value}", "界限 {value}"),
    # The workbook
    "methods": Text("Methods", "方法"),
    "column": Text("column", "列名"),
    "name": Text("name", "含义"),
    "unit": Text("unit", "单位"),
    "values": Text("values", "取值"),
    "definition": Text("definition", "定义（英文）"),
}

METHODS = {
    "software": Text(
        "Photos were analysed with tonguescope {version} (model versions: {models}).",
        "照片用 tonguescope {version} 分析（模型版本：{models}）。",
    ),
    "photos": Text(
        "Of {total} photos, {errors} could not be read and {duplicates} were copies of another; these were excluded, "
        "leaving {used}.",
        "共 {total} 张照片，排除无法读取的 {errors} 张和重复的 {duplicates} 张，余 {used} 张。",
    ),
    "patients": Text("They were of {count} patients.", "这些照片来自 {count} 位患者。"),
    "problems": Text(
        "{count} of these photos failed an automatic quality check, and the findings and measures that the problem "
        "could affect were treated as missing. Missing values were not imputed.",
        "其中 {count} 张未通过自动质量检查，可能受影响的所见和测量按缺失处理。缺失值未作填补。",
    ),
    "corrected": Text(
        "Outlines or marks were corrected in a labelling tool on {count} photos.",
        "{count} 张照片的轮廓或标记在标注工具中作了修正。",
    ),
    "color": Text("Colour correction, by number of photos: {methods}.", "颜色校正（按照片数）：{methods}。"),
    "groups": Text(
        "Patients were compared by {name}: {groups}. Each patient gave one value a group: the mean of their photos "
        "for a measure, and the commonest value for a finding, with a tie going to the first photo.",
        "按 {name} 分组比较：{groups}。每位患者在每组只取一个值：测量取各照片的均值，所见取出现最多的值，"
        "并列时以第一张为准。",
    ),
    "tests": Text("The tests, all two-sided, were: {names}.", "所用检验均为双侧：{names}。"),
    "effects": Text(
        "Effects against {reference} are Hedges' g for measures, and differences in proportions for findings, with "
        "95% confidence intervals ({interval} for proportions).",
        "以 {reference} 为参照，测量的效应量为 Hedges g，所见的效应量为比例之差，均给出 95% 置信区间"
        "（比例之差用 {interval}）。",
    ),
    "newcombe": Text("Newcombe's", "Newcombe 法"),
    "bonett_price": Text("Bonett and Price's", "Bonett–Price 法"),
    "correction": Text(
        "The false discovery rate over all {count} tests was controlled at 5% by the Benjamini–Hochberg procedure.",
        "全部 {count} 项检验用 Benjamini–Hochberg 法将错误发现率控制在 5%。",
    ),
    "repeatability": Text(
        "Repeatability was assessed on the first two photos of {count} patients: for measures, by the two-way, "
        "absolute-agreement, single-measure intraclass correlation, ICC(2,1), and Bland–Altman 95% limits of "
        "agreement; for findings, by Cohen's κ, with quadratic weights where the grades are ordered.",
        "重复性用 {count} 位患者的前两张照片评价：测量用双向、绝对一致、单次测量的组内相关系数 ICC(2,1) 和 "
        "Bland–Altman 95% 一致性界限；所见用 Cohen κ，有序分级采用二次加权。",
    ),
    "library": Text("Statistics were computed with SciPy {version}.", "统计计算使用 SciPy {version}。"),
}
COLOR_CORRECTIONS = {
    "chart": Text("a colour chart", "色卡"),
    "white": Text("a white card", "白卡"),
    "profile": Text("a device profile", "设备色彩配置"),
    "gray_world": Text("the photo's average", "全图平均色"),
    "none": Text("none", "未校正"),
}
TEST_NAMES = {
    "chi_square": Text("Pearson's chi-square test for findings", "所见用 Pearson 卡方检验"),
    "fisher": Text(
        "Fisher's exact test for 2 × 2 tables with an expected count under 5",
        "理论频数小于 5 的四格表用 Fisher 精确检验",
    ),
    "chi_square_permuted": Text(
        "a Monte Carlo permutation chi-square test for larger tables with an expected count under 5",
        "理论频数小于 5 的更大列联表用蒙特卡罗置换卡方检验",
    ),
    "mann_whitney": Text("the Mann–Whitney U test for measures", "测量用 Mann–Whitney U 检验"),
    "kruskal_wallis": Text("the Kruskal–Wallis test for measures", "测量用 Kruskal–Wallis 检验"),
    "ranks_permuted": Text(
        "a Monte Carlo permutation rank-sum test for measures that were mostly tied",
        "取值大多相同的测量用蒙特卡罗置换秩和检验",
    ),
    "wilcoxon": Text("Wilcoxon's signed-rank test for measures", "测量用 Wilcoxon 符号秩检验"),
    "friedman": Text("Friedman's test for measures", "测量用 Friedman 检验"),
    "mcnemar": Text("McNemar's exact test for findings with two values", "两种取值的所见用 McNemar 精确检验"),
    "mantel_haenszel": Text(
        "the generalised Cochran–Mantel–Haenszel test, stratified by patient, for findings",
        "所见用按患者分层的广义 Cochran–Mantel–Haenszel 检验",
    ),
}
