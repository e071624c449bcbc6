"""Traditional Chinese, made from the Simplified when it is asked for."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

HAN = "[\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]"
# Half a surrogate pair, from a file name in another encoding, cannot be passed to OpenCC.
UNENCODABLE = "[\ud800-\udfff\0]"

# OpenCC's own regional vocabulary suits programmers' prose: it makes 项目 專案 and 参数 引數. So it converts only the
# characters, and these tables then replace words in its output.
SHARED_WORDS = {
    "幹": "乾",  # dry, in this field; OpenCC gives 舌幹 and 苔幹
    "主幹": "主幹",
    "骨幹": "骨幹",
    "溼": "濕",
    "髒": "臟",  # an organ; OpenCC takes it for dirt when it stands alone
    "弄髒": "弄髒",
    "麵": "面",
    "錶": "表",
    "颳": "刮",  # to scrape a coating; OpenCC takes it for wind
    # OpenCC parts the words wrongly in 几天后, 相机制作, 最多只能 and the like.
    "天后": "天後",
    "制作": "製作",
    "隻能": "只能",
    "隻有": "只有",
    "備注": "備註",
    "遊程": "游程",
    "列": "欄",  # a table's column; in Taiwan 列 is its row
    **{
        word: word
        for word in ("列出", "列表", "列了", "列入", "列舉", "列聯", "並列", "下列", "所列", "排列", "系列", "序列")
    },
    "“": "「",
    "”": "」",
    "‘": "『",
    "’": "』",
    "文件夾": "資料夾",
    "文件名": "檔名",
    "文件": "檔案",
    "設置": "設定",
    "保存": "儲存",
    "默認": "預設",
    "打印": "列印",
    "打印機": "印表機",
    "屏幕": "螢幕",
    "服務器": "伺服器",
    "程序": "程式",
    "登錄": "登入",
    "導出": "匯出",
    "導入": "匯入",
    "搜索": "搜尋",
    "加載": "載入",
    "內存": "記憶體",
    "磁盤": "磁碟",
    "硬盤": "硬碟",
    "視頻": "影片",
    "端口": "連接埠",
    "字節": "位元組",
    "字符": "字元",
    "字段": "欄位",
    "數據庫": "資料庫",
}
REGIONAL_WORDS = {
    "zh-TW": SHARED_WORDS
    | {
        "攝像頭": "攝影機",
        "軟件": "軟體",
        "網絡": "網路",
        "局域網": "區域網路",
        "數據": "資料",
        "信息": "資訊",
        "用戶": "使用者",
        "分辨率": "解析度",
        "質量": "品質",
        "概率": "機率",
        "二維碼": "QR 碼",
        "U 盤": "隨身碟",
    },
    "zh-HK": SHARED_WORDS | {"攝像頭": "鏡頭", "分辨率": "解像度", "質量": "質素", "複診": "覆診", "打印機": "打印機"},
}
OPENCC_CONFIGS = {"zh-TW": "s2tw", "zh-HK": "s2hk"}


@cache
def converter(language: str) -> Callable[[str], str]:
    from opencc import OpenCC  # 0.1 s with its dictionaries, which English and Simplified need not pay

    characters, words = OpenCC(OPENCC_CONFIGS[language]), REGIONAL_WORDS[language]
    pattern = re.compile("|".join(sorted(words, key=len, reverse=True)))
    return lambda text: pattern.sub(lambda found: words[found[0]], characters.convert(text))


@lru_cache(4096)
def to_traditional(simplified: str, language: str, english: str = "") -> str:
    """Convert a text for `zh-TW` or `zh-HK`.

    Chinese that also stands in its English version is quoted from the user, such as a name or a path, and is kept.
    """
    quoted = sorted(set(re.findall(f"{HAN}+", english)), key=len, reverse=True)
    # A short name may also be part of one of our own words, so where it stands apart, only that place is kept.
    kept = [apart if re.search(apart := f"(?<!{HAN}){run}(?!{HAN})", simplified) else run for run in quoted]
    pieces = re.split(f"({'|'.join([*kept, UNENCODABLE])})", simplified)
    pieces[::2] = map(converter(language), pieces[::2])
    return "".join(pieces)
