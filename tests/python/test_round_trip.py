"""A class goes from a platform's zip and list to the files that the platform takes back."""

import re
import shutil

import pytest

import authors
from classroom import ADD_CPU, solutions, write_files
from learning_platforms import FRENCH, Canvas, Member, Moodle, as_csv, rows_of
from lenet_labs import catalogue, paths
from lenet_labs.grading import questions

BLANK = (paths.ROOT / "handouts" / "REPORT.md").read_text()
COPIES = ((8, 20), (11, 17), (23, 14))
SCHEME = ("--lab=matrix", "--track=core", "--points=matrix_add_cpu=6", "--points=Q1.1=4")


def answered(text):
    return solutions([ADD_CPU]) | {"REPORT.md": BLANK.replace(questions.PLACEHOLDER, text, 1)}


def type_into(path, typed):
    """Fills in cells by id, as an instructor would in a spreadsheet that writes 1,5."""
    headings, *rows = rows_of(path.read_bytes())
    rows = [dict(zip(headings, row, strict=True)) for row in rows]
    rows = [row | typed.get(int(row["id"] or 0), {}) for row in rows]
    headings = list(dict.fromkeys(column for row in rows for column in row))
    cells = ([row.get(column, "") for column in headings] for row in rows)
    path.write_bytes(as_csv([headings, *cells], ";", "cp1252"))


class Course:
    def __init__(self, lab, folder, platform, options):
        self.lab, self.folder, self.platform, self.options = lab, folder, platform, options
        self.out = folder / "out"

    def grade(self):
        sent = {"class.zip": self.platform.download(), "list.csv": as_csv(self.platform.rows())}
        write_files(self.folder, sent)
        given = (self.folder / "class.zip", "--roster", self.folder / "list.csv")
        return self.lab("grade", *given, "-o", self.out, "--assignment=cuda", *self.options)

    def marks(self):
        return self.platform.import_marks((self.out / "gradebook.csv").read_bytes())

    def pages(self):
        return self.platform.import_feedback((self.out / "feedback.zip").read_bytes())


@pytest.mark.parametrize("platform", [Moodle, pytest.param(Canvas, marks=pytest.mark.full)])
def test_the_instructors_marks_reach_the_platform(lab, tmp_path, platform):
    members = [
        Member("Zoé A", 11, answered("It grows as $n^3$. <script>"), late=True),
        Member("Mate B", 12),
        Member("Same C", 13, answered("Waiting.")),
        Member("Same C", 14, solutions([ADD_CPU])),
        Member("Absent D", 15),
        Member("Emailed E", 16),
    ]
    options = (*SCHEME, "--late-penalty=0.25", "--no-sandbox")
    course = Course(lab, tmp_path, platform(members), options)
    first = course.grade()
    out_of = float(re.search(r" / ([\d.]+)", first.stdout)[1])

    def scaled(points):
        return {n: round(each / out_of * platform.maximum, 2) for n, each in points.items()}

    assert course.marks() == scaled({11: 4.5, 13: 6, 14: 6})
    assert re.search(r"no work here.*\n(  .*\n)*  .*Absent", first.stderr)

    typed = {
        11: {"group": "one", "Q1.1": "3,5", "Q1.1 comment": "Why <b>?"},
        12: {"group": "one", "comment": "Très bien"},
        14: {"matrix_add": "1", "adjustment": "-0,5"},
        16: {"override": "9"},
    }
    type_into(course.out / "marks.csv", typed)
    as_typed = (course.out / "marks.csv").read_bytes()
    (course.out / "grades.csv").write_text("typed in the wrong file")
    second = course.grade()
    out_of += 4
    assert course.marks() == scaled({11: 7.12, 12: 7.12, 14: 6.5, 16: 9})
    assert re.search(r"No final mark.*\n  .*\(13\) \(Q1\.1\)", second.stderr)
    assert (course.out / "marks.csv").read_bytes() == as_typed
    assert (course.out / "edited/1/grades.csv").read_text() == "typed in the wrong file"

    pages = course.pages()
    assert {11, 14} <= pages.keys() and 13 not in pages
    assert "Très bien" in pages[11] and "Why &lt;b&gt;?" in pages[11] and "late" in pages[11]
    assert "Same" not in pages[11]
    question = (course.out / "questions/Q1.1.html").read_text()
    assert "Waiting." in question and "A common error" in question and "<script" not in question
    assert len(list(course.out.glob("students/*"))) == 4  # Zoé's page alone has gone


def class_of_thirty():
    """Four pairs, two namesakes, one late upload, one absence, and three copies."""
    work = [authors.honest(900 + number) for number in range(25)]
    for original, copy in COPIES:
        work[copy] = authors.disguised(work[original], seed=copy)
    members = []
    for number, files in enumerate(work):
        name = "Élève Same" if number in (4, 5) else f"Élève {chr(ord('A') + number)}"
        report = BLANK.replace(
            questions.PLACEHOLDER, f"The product does $2n^3$ of them ({name}).", 1
        )
        group = f"tp_{number + 1}" if number < 4 else ""
        members.append(
            Member(name, 100 + number, files | {"REPORT.md": report}, number == 6, group)
        )
    members += [Member(f"Mate {n + 1}", 200 + n, group=f"tp_{n + 1}") for n in range(4)]
    return [*members, Member("Absent Z", 300)]


@pytest.mark.full
def test_a_class_of_thirty_goes_round_each_platform(sandbox, lab, tmp_path):
    members = class_of_thirty()
    options = ["--lab=1", "--lab=2", "--late-penalty=0.1"]
    options += [
        f"--points={each.name}={5 * (each in authors.EXERCISES)}" for each in catalogue.exercises()
    ]
    points = {each.id: 30 + 1.5 for each in members[:-1]} | {106: 31.5 * 0.9, 107: 16}
    platforms = (Moodle(members), Moodle(members, groups=True, language=FRENCH), Canvas(members))
    for platform in platforms:
        course = Course(lab, tmp_path, platform, [*options, "--speed=0"])
        marks = course.out / "marks.csv"
        marks.unlink(missing_ok=True)
        course.grade()
        typed = {each.id: {"Q1.1": "1,5"} for each in members[:25]}
        typed[107] |= {"override": "16", "comment": "As we agreed."}
        if not getattr(platform, "groups", False):
            for each in members:
                typed.setdefault(each.id, {})["group"] = each.group
        type_into(marks, typed)
        as_typed = marks.read_bytes()
        course.grade()
        scaled = {n: each / 32 * platform.maximum for n, each in points.items()}
        assert course.marks() == pytest.approx(scaled, abs=0.0051)
        pages = course.pages()
        assert pages.keys() >= {each.id for each in members[:25]}
        assert all(f"of them ({each.name})" in pages[each.id] for each in members[:25])

        written = {path: path.read_bytes() for path in course.out.rglob("*") if path.is_file()}
        assert "0 new files" in course.grade().stderr
        assert {path: path.read_bytes() for path in written} == written
        assert marks.read_bytes() == as_typed and not (course.out / "edited").exists()

        leaders = [(course.out / f"similar/{place}.html").read_text() for place in (1, 2, 3)]
        named = [set(re.findall(r"Élève (\w)\b|\b(\w), Élève", page)) for page in leaders]
        assert {frozenset(map("".join, names)) for names in named} == {
            frozenset(chr(ord("A") + number) for number in pair) for pair in COPIES
        }


def test_a_class_of_free_form_programs_is_offered_a_review(lab, tmp_path):
    write_files(tmp_path / "class", {f"{name}/part1.cu": "int main() {}" for name in "AB"})
    said = lab("grade", tmp_path / "class", "-o", tmp_path / "out", "--no-sandbox").stderr
    assert re.search(r"None of the submissions.*\n  ./lab review \S+class -o \S+out-review", said)


@pytest.mark.full
def test_libreoffice_saves_what_we_wrote_and_it_means_the_same(lab, run, tmp_path):
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice is not installed")
    members = [Member("=1+1", 11, solutions([ADD_CPU])), Member("Zoé, B", 12, {}, late=True)]
    course = Course(lab, tmp_path, Moodle(members), (*SCHEME, "--no-sandbox"))
    course.grade()
    ours = sorted(course.out.glob("*.csv"))
    office = ["soffice", f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--headless"]
    office += [
        "--infilter=CSV:44,34,76",
        "--convert-to",
        "csv:Text - txt - csv (StarCalc):44,34,76",
    ]
    run(*office, "--outdir", tmp_path / "saved", *ours)
    for path in ours:
        saved, written = (
            rows_of(each.read_bytes()) for each in (tmp_path / "saved" / path.name, path)
        )
        assert [row[:2] for row in saved] == [row[:2] for row in written]
    again = (tmp_path / "saved" / "gradebook.csv").read_bytes()
    assert course.platform.import_marks(again) == course.marks() != {}
