"""Patients from a table, and visits as one."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import date, datetime
from itertools import islice
from pathlib import Path

from dateutil import parser

from tonguescope.clinic.desk import checked
from tonguescope.clinic.patient import Patient
from tonguescope.clinic.search import canonical
from tonguescope.clinic.store import Store
from tonguescope.clinic.tracked import TRACKED
from tonguescope.datasets.table_writers import xlsx_writer
from tonguescope.datasets.tables import is_blank, read_table
from tonguescope.datasets.text import UTF8, tidy_name
from tonguescope.errors import FormatError, TonguescopeError
from tonguescope.language import Language, Text
from tonguescope.language.added_signs import ADDED_SIGNS
from tonguescope.language.app import APP
from tonguescope.language.phrases import COMMA
from tonguescope.render import wording
from tonguescope.signs import FINDINGS, sign_of

HEADINGS = {
    "name": "patient patient_name full_name 姓名 名字 患者 患者姓名 病人 病人姓名",
    "number": "no id patient_id patient_no patient_number mrn 编号 編號 患者编号 病历号 病歷號 病歷號碼 门诊号 門診號",
    "sex": "gender 性别 性別",
    "born": "birth birth_date birthdate date_of_birth dob birthday 出生日期 出生年月日 生日",
    "note": "notes remark remarks comment comments 备注 備註 備注",
}
ALIASES = {alias: name for name, aliases in HEADINGS.items() for alias in aliases.split()}
SEX_WORDS = {
    "female": "f female woman 女 女性",
    "male": "m male man 男 男性",
    "other": "other 其他",
    "": "unknown 未知 不详 不詳",
}
SEXES = {"": ""} | {word: sex for sex, words in SEX_WORDS.items() for word in words.split()}
MOST_PATIENTS = 100_000

AT_LINE = Text("Line {line}: {fault} Nobody was imported.", "第 {line} 行：{fault}未导入任何患者。")
BAD_DATE = Text(
    "“{cell}” is not one whole date. Write it as 1980-03-25, or save the table as XLSX.",
    "“{cell}”不是一个明确、完整的日期。请写成 1980-03-25 的形式，或把表格另存为 XLSX。",
)
BAD_SEX = Text("“{cell}” is not female, male or other.", "“{cell}”不是“女”“男”或“其他”。")
BAD_NAME = Text("The name is missing, or the name or number is too long.", "缺少姓名，或姓名、编号过长。")
TOO_MANY = Text("A table may hold {most} patients.", "一张表格最多导入 {most} 位患者。")


@dataclass(frozen=True)
class Imported:
    added: int
    known: int  # there already, and left as they were
    namesakes: int  # added, though another patient has their name or number


def date_orders(cells: list[str]) -> tuple[bool, ...]:
    """Whether the day may come first in a column. A number over 12 settles it, unless another says the opposite."""
    pairs = [found.groups() for cell in cells if (found := re.match(r"(\d\d?)[-/.](\d\d?)[-/.]", cell))]
    return tuple({int(first) > 12 for first, second in pairs if max(int(first), int(second)) > 12}) or (False, True)


def birth_date(cell: str, day_first: tuple[bool, ...]) -> date | None:
    """Raise if the cell could be more than one date."""
    text = re.sub("[年月]", "-", unicodedata.normalize("NFKC", cell)).rstrip("日号 ")
    if not text:
        return None
    # Two defaults show up a missing part, and both orders show up 01/02/1980. A leading year is followed by the month.
    orders = (False,) if re.match(r"\d{4}", text) else day_first
    defaults = datetime(1904, 1, 1), datetime(1908, 3, 3)
    try:
        days = {
            parser.parse(text, default=d, dayfirst=first, ignoretz=True).date() for d in defaults for first in orders
        }
    except (ValueError, OverflowError):
        days = set()
    if len(days) != 1 or str(min(days).year) not in text:
        raise FormatError(BAD_DATE.format(cell=cell))
    return min(days)


def patient_of(row: dict[str, str], day_first: tuple[bool, ...]) -> Patient:
    row = {name: cell for name, cell in row.items() if name in ("name", "note") or not is_blank(cell)}
    if (sex := SEXES.get(tidy_name(row.get("sex", "")))) is None:
        raise FormatError(BAD_SEX.format(cell=row["sex"]))
    details = {name: row.get(name, "") for name in ("name", "number", "note")}
    details |= {"sex": sex, **({"born": str(born)} if (born := birth_date(row.get("born", ""), day_first)) else {})}
    if not canonical(details["name"]):
        raise FormatError(BAD_NAME)
    try:
        patient = Patient("?").with_values(details)
    except TonguescopeError as error:
        raise FormatError(BAD_NAME) from error
    return checked(patient)


def read_patients(path: Path, encoding: str = UTF8) -> list[Patient]:
    rows = list(islice(read_table(path, encoding, key="name", aliases=ALIASES), MOST_PATIENTS + 1))
    if len(rows) > MOST_PATIENTS:
        raise FormatError(TOO_MANY.format(most=MOST_PATIENTS), "faulty_table")
    patients, day_first = [], date_orders([row.get("born", "") for _, row in rows])
    for line, row in rows:
        try:
            patients.append(patient_of(row, day_first))
        except TonguescopeError as error:
            raise FormatError(AT_LINE.format(line=line, fault=error.text), "faulty_table") from error
    return patients


def import_patients(store: Store, path: Path, encoding: str = UTF8) -> Imported:
    """Add all of a table's patients or none. Importing the same table again adds nobody."""

    def identity(patient: Patient) -> tuple[object, ...]:
        number = canonical(patient.number)
        return canonical(patient.name), number, None if number else patient.born

    patients, added, namesakes = read_patients(path, encoding), 0, 0
    with store.transaction():
        known = {identity(store.patient(key)) for key in store.column("SELECT id FROM directory")}
        names, numbers = ({one[place] for one in known} for place in (0, 1))
        for patient in patients:
            name, number, born = one = identity(patient)
            if one in known:
                continue
            store.save_patient(patient)
            added, namesakes = added + 1, namesakes + (name in names or bool(number and number in numbers))
            names.add(name)
            numbers.add(number)
            # Two rows with a name and nothing else may well be two people.
            if number or born:
                known.add(one)
    return Imported(added, len(patients) - added, namesakes)


def export_visits(store: Store, path: Path, language: Language) -> None:
    """A workbook with a row for each visit, in the practitioner's word."""
    findings = dict.fromkeys([*FINDINGS, *(name for visit in store.all_visits() for name in visit.final.findings)])
    details = ("name", "number", "sex", "born", "age", "taken", "line", "added_signs", "intake", "note", "problems")
    headings = {key: APP[key] for key in (*details, "calibration", "graded")}
    headings |= {key: sign_of(key).name for key in findings}
    headings |= {key: APP["measured_as"].format(name=tracked.name) for key, tracked in TRACKED.items()}
    columns = {text[language]: float if key in (*TRACKED, "age") else str for key, text in headings.items()}

    def listed(texts: list[Text]) -> str:
        return COMMA.join(texts)[language]

    with xlsx_writer(path, columns) as write:
        for visit in store.all_visits():
            patient, final, taken = store.patient(visit.patient or ""), visit.final, visit.taken.astimezone()
            row = {
                "name": patient.name,
                "number": patient.number,
                "sex": patient.sex and APP[patient.sex][language],
                "born": str(patient.born or ""),
                "age": patient.age_on(taken.date()),
                "taken": f"{taken:%Y-%m-%d %H:%M}",
                "line": visit.line or wording.describe(final, language, visit.added_signs),
                "added_signs": listed([ADDED_SIGNS[key].name for key in visit.added_signs]),
                "intake": listed([APP[key] for key in visit.intake]),
                "note": visit.note,
                "problems": COMMA[language].join(n for n, _ in wording.problem_lines(final.quality.problems, language)),
                "calibration": final.color.profile,
                "graded": listed([sign_of(key).name for key in visit.grades]),
                **{found.key: found.seen for found in wording.finding_rows(final, language)},
                **{key: final.measurements.get(key) for key in TRACKED},
            }
            write({headings[key][language]: cell for key, cell in row.items()})
