"""Reading the platforms' names and lists, and the instructor's marks, with nothing compiled."""

import contextlib
import random
from pathlib import Path

import pytest

from classroom import write_files, zipped
from learning_platforms import FRENCH, Canvas, Member, Moodle, as_csv, rows_of
from lenet_labs import paths
from lenet_labs.errors import UserError
from lenet_labs.grading import gradebook, labels, marks_file, questions, roster, spreadsheet, teams
from lenet_labs.grading.gradebook import Entry
from lenet_labs.grading.output import Output
from lenet_labs.grading.scheme import Scheme

WORK = {"conv2d.cu": ""}
CLASS = [
    Member("Zoé A", 11, WORK, late=True, group="tp_2"),
    Member("Mate B", 12, group="tp_2"),
    Member("Same C", 13, WORK),
    Member("Same C", 14, WORK),
    Member("Absent D", 15),
]
SCHEME = Scheme({"conv2d": 8}, 0.5, 1, questions={"Q1.1": 2})


@pytest.fixture
def saved(tmp_path):
    def save(content, name="a.csv"):
        write_files(tmp_path, {name: as_csv(content) if isinstance(content, list) else content})
        return tmp_path / name

    return save


@pytest.fixture
def formed(saved):
    """The teams, from a download, and perhaps a roster and a file of marks."""

    def form(download, rows=None, marks="student\n"):
        book = gradebook.read(saved(rows), "cuda") if rows else None
        with roster.students_in(saved(download, "class.zip"), Path("out")) as students:
            typed = marks_file.read(saved(marks, "marks.csv"), SCHEME)
            return teams.with_rows(teams.of(students, book), typed, are_all_listed=bool(book))[0]

    return form


def senders(found):
    return sorted([person.id for person in team.members] for team in found if team.sent)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("doe_101_5501_conv2d.cu", ("doe", "101", 5501, False, "conv2d.cu")),
        ("doe_101_5501_2190456_tp.zip", ("doe", "101", 5501, False, "2190456_tp.zip")),
        ("tp_2_101_5501_conv2d.cu", ("tp_2", "101", 5501, False, "conv2d.cu")),
        ("tp_2_LATE_101_5501_1_a.cu", ("tp_2", "101", 5501, True, "1_a.cu")),
        ("lab_1_2_101_5501_a.cu", ("lab_1_2", "101", 5501, False, "a.cu")),
        ("doe_5_99_a_100_200_b.cu", ("doe", "5", 99, False, "a_100_200_b.cu")),
        ("anon_a8Xk2_5501_conv2d.cu", ("anon_a8Xk2", "", 5501, False, "conv2d.cu")),
        ("LATE_anon_12345_5501_a.cu", ("anon_12345", "", 5501, True, "a.cu")),
        ("doe_LATE_101_link.html", ("doe", "101", 0, True, "link.html")),
        ("Default group_assignsubmission_file_a.cu", ("Default group", "", 0, False, "a.cu")),
        ("Groupe 3_45_assignsubmission_file_a.cu", ("Groupe 3", "45", 0, False, "a.cu")),
    ],
)
def test_a_platforms_name_for_a_file(name, expected):
    assert labels.of(name, is_file=True)[1:] == expected


def test_the_roster_settles_which_number_is_the_id():
    assert labels.of("tp_2026_101_5501_a.cu", is_file=True, known_ids={"101"}).name == "tp_2026"
    assert labels.of("doe_7_5501_2_a.cu", is_file=True, known_ids={"7"}).file == "2_a.cu"


@pytest.mark.parametrize("groups", [False, True])
@pytest.mark.parametrize(
    ("delimiter", "encoding"), [(",", "utf-8"), (";", "cp1252"), ("\t", "utf-16")]
)
def test_a_worksheet_in_french_as_a_spreadsheet_saves_it(saved, groups, delimiter, encoding):
    moodle = Moodle(CLASS, groups=groups, language=FRENCH)
    rows = [["", *row, ""] for row in [["TP de CUDA"], [], *moodle.rows(), []]]
    book = gradebook.read(saved(as_csv(rows, delimiter, encoding)), None)
    late = "En retard de 1 jour 2 heures"
    assert [(each.name, each.late) for each in book.rows][:4] == [
        ("Zoé A", late),
        ("Mate B", late if groups else "Le devoir est en retard de 3 jours"),
        ("Same C (13)", ""),
        ("Same C (14)", ""),
    ]
    first, *_ = book.rows
    filled = book.filled_in({first: Entry(2 / 3, "=1 <b>\nGood")})
    assert moodle.import_marks(filled) == {11: 13.33}
    assert rows_of(filled)[1][-1] == "<p>=1 &lt;b&gt;<br>Good</p>"


def test_a_worksheet_where_everyone_has_full_marks_and_no_name(saved):
    headings = ["Identifier", "Status", "Marker", "Grade", "Maximum", "Changed", "Modified"]
    status = "Submitted for grading - Graded - Extension granted until: Monday, 1 June 2026"
    rows = [[f"Participant {n}", status, "", "100.00", "100.00", "Yes", "-"] for n in range(1, 5)]
    book = gradebook.read(saved([headings, *rows]), None)
    assert (book.mark_column, book.maximum, book.comment_column) == (3, 100, None)
    assert {each.name: each.late for each in book.rows} == {row[0]: "" for row in rows}


def test_the_instructors_own_columns_in_a_worksheet_are_left_alone(saved):
    moodle = Moodle(CLASS)
    headings, *rows = moodle.rows()
    rows = [[*headings, "Oral", "Out of", "Seen"], *([*row, 3, 5, "no"] for row in rows)]
    book = gradebook.read(saved(rows), None)
    filled = book.filled_in(dict.fromkeys(book.rows, Entry(1, "Good")))
    assert set(moodle.import_marks(filled).values()) == {20}
    assert rows_of(filled)[1][-4:] == ["<p>Good</p>", "3", "5", "no"]


def test_canvas_gets_only_the_chosen_assignment_and_keeps_an_excuse(saved):
    rows = Canvas(CLASS).rows()
    rows[4][6], rows[3][1] = "EX", "11.0"
    with pytest.raises(UserError, match=r"--assignment.*\n  Quiz \(88\)\n  CUDA labs \(4321\)$"):
        gradebook.read(saved(rows), None)
    book = gradebook.read(saved(rows), "4321")
    filled = rows_of(book.filled_in(dict.fromkeys(book.rows, Entry(0.25, ""))))
    assert [row[1::4] for row in filled[1:4]] == [["", "50"], ["11", "12.5"], ["12", "EX"]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped({"workbook.xml": ""}), "save it as CSV"),
        ("name,mark\nA,1\n", "not Moodle's grading worksheet"),
        ([*Moodle(CLASS).rows(), Moodle(CLASS).rows()[1]], "2 rows have the id 11"),
        ([[*row[:5], "Bad,Good", *row[6:]] for row in Moodle(CLASS).rows()], "not a scale"),
        ([row for row in Canvas(CLASS).rows() if "Points" not in row[0]], "Points Possible"),
        ([*Canvas(CLASS).rows(), ["Big", "1.2E+13"]], "line 9: the ID"),
    ],
)
def test_a_bad_roster_is_refused_with_its_cause(saved, content, cause):
    with pytest.raises(UserError, match=cause):
        gradebook.read(saved(content), "cuda")


def test_a_moodle_groups_id_is_not_taken_for_a_participants(formed):
    moodle = Moodle(CLASS, groups=True)
    assert senders(formed(moodle.download(), moodle.rows())) == [["11", "12"], ["13"], ["14"]]


def test_a_group_named_after_its_member_and_one_that_is_not_in_the_roster(formed):
    members = [Member("Solo A", 1, WORK, group="Solo A"), Member("Mate B", 2, group="Idle")]
    entries = {f"{name}_assignsubmission_file/conv2d.cu": "" for name in ("Solo A_9", "Gone_2")}
    found = formed(zipped(entries), Moodle(members, groups=True).rows())
    assert {team.name: bool(team.sent) for team in found} == {
        "Solo A": True,
        "Gone": True,
        "Mate B": False,
    }


def test_a_username_is_no_group(formed):
    members = [Member("Same C", 1, WORK), Member("Same C", 2, WORK), Member("Other D", 3, WORK)]
    logins = ["Username", "same.c", "same.c2", "od"]
    rows = [
        [*row[:2], login, *row[2:]]
        for row, login in zip(Moodle(members).rows(), logins, strict=True)
    ]
    assert senders(formed(Moodle(members).download(), rows)) == [["1"], ["2"], ["3"]]


def test_groups_are_told_apart_and_their_names_are_no_lateness(formed):
    names = ("Team 1-1", "Team 11", "Tuesday - 2pm", "R&D: l'un_2")
    moodle = Moodle([Member(f"A {n}", n, WORK, group=g) for n, g in enumerate(names)], groups=True)
    found = formed(moodle.download(), moodle.rows())
    assert senders(found) == [["0"], ["1"], ["2"], ["3"]] and not any(each.late for each in found)


@pytest.mark.parametrize("heading", ["Group", "A word that we do not know"])
def test_a_groups_id_never_gives_its_mark_to_a_stranger(formed, heading):
    headings, *rows = Moodle(CLASS, groups=True).rows()
    headings[4] = heading
    download = zipped({"Renamed_13_assignsubmission_file/conv2d.cu": ""})
    assert [team.name for team in formed(download, [headings, *rows]) if team.sent] == ["Renamed"]


def test_the_closest_name_wins(formed):
    members = [Member("Li Wei", 1), Member("Wei Li", 2), Member("Ed Orr", 3)]
    download = zipped(
        {f"{name}/conv2d.cu": "" for name in ("li_wei", "Wei Li", "Ed Orr", "Orr Ed")}
    )
    assert senders(formed(download, Moodle(members).rows())) == [[""], ["1"], ["2"], ["3"]]


def test_a_blind_download_with_a_worksheet_that_has_names(formed):
    download = zipped({f"Participant_{n}_assignsubmission_file/conv2d.cu": "" for n in (11, 13)})
    assert [team.name for team in formed(download, Moodle(CLASS).rows()) if team.sent] == [
        "Zoé A",
        "Same C (13)",
    ]


def test_a_dash_is_no_group(formed):
    found = formed(Moodle(CLASS).download(), marks="student,id,group\n,11,-\n,13,-\n,14,n/a")
    assert len(found) == 3


def test_an_older_moodle_gives_each_member_a_copy(formed):
    names = ("tp 2-Zoé A_11", "tp 2-Mate B_12")
    download = zipped({f"{name}_assignsubmission_file_/conv2d.cu": "" for name in names})
    assert senders(formed(download, Moodle(CLASS, groups=True).rows())) == [["11", "12"]]


def test_a_namesake_who_left_takes_nobodys_mark(formed):
    rows = Moodle([each for each in CLASS if each.id != 13]).rows()
    assert senders(formed(Moodle(CLASS).download(), rows)) == [["11"], ["13"], ["14"]]


def test_folders_are_matched_by_name_or_login_and_namesakes_never(formed):
    download = zipped({f"{name}/conv2d.cu": "" for name in ("a_zoe", "s12", "Same C")})
    assert senders(formed(download, Moodle(CLASS).rows())) == [[""], ["11"], ["12"]]


def test_gradescopes_export(formed):
    metadata = (
        "---\nsubmission_7:\n  :submitters:\n  - :name: Zoé A\n    :sid: '0011'\n"
        "  - :name: Other Spelling\n    :sid:\n    :email: s12\n"
        "  :created_at: !ruby/object:ActiveSupport::TimeWithZone\n    utc: 2026-06-01\n"
        "submission_8:\n  :submitters:\n  - :name: Same C\n    :sid: '0014'\n"
    )
    entries = {"submission_7/conv2d.cu": "", "submission_8/conv2d.cu": ""}
    entries |= {"submission_metadata.yml": metadata}
    download = zipped({f"assignment_1_export/{name}": text for name, text in entries.items()})
    assert [team.name for team in formed(download)] == ["Same C", "Zoé A and Other Spelling"]
    assert senders(formed(download, Canvas(CLASS).rows())) == [["11", "12"], ["14"]]


def test_the_marks_file_forms_groups_and_excuses_lateness(formed):
    canvas = Canvas(CLASS)
    marks = "Student;ID;Group;Late;q1.1;Notes\nzoe a;;g;;1,5;mine\nB, Mate;;G;no\n;14;;YES\n"
    graded = [team for team in formed(canvas.download(), canvas.rows(), marks) if team.sent]
    found = {team.name: (team.late, team.typed.get("Q1.1")) for team in graded}
    assert found == {
        "A, Zoé and B, Mate": ("", 1.5),
        "C, Same (13)": ("", None),
        "C, Same (14)": ("late", None),
    }


def test_a_partner_who_sent_nothing_does_not_make_a_pair_late(formed):
    marks = "student,id,group\n,13,g\n,15,g"
    found = formed(Moodle(CLASS).download(), Moodle(CLASS).rows(), marks)
    assert {team.name: team.late for team in found if team.late} == {"Zoé A": "1 day 2 hours late"}


def test_with_no_roster_a_row_can_add_a_partner(formed):
    download = zipped({f"{name}/conv2d.cu": "" for name in "AB"})
    found = formed(download, marks="student,group\nPartner,1\nA,1\nStray,2")
    assert [team.name for team in found] == ["A and Partner", "B"]


@pytest.mark.parametrize(
    ("marks", "cause"),
    [
        ("student,Q1.1\nZoé A,3", "line 2: Q1.1 is 3, but it is out of 2"),
        ("student,Q1.1\nZoé A,1/2", "Write a number"),
        ("student,Q1.1\nZoé A,1,5", "'5' is under no heading"),
        ("student,conv2d\nZoé A,-1", "under 0"),
        ("student,conv3d\nZoé A,1", "Did you mean conv2d"),
        ("student,Q1.1\nSame C,1", r"could be Same C \(13\) or Same C \(14\)"),
        ("student,id,Q1.1\nNew Comer,11,1", "the id 11 is that of Zoé A"),
        ("student,id,Q1.1\nZoé A,13,1", "the id 13 is that of Same C"),
        ("student,group,Q1.1\nZoé A,g,1\nMate B,g,2", "line 3: Q1.1 differs from that on line 2"),
        ('student,comment,Q1.1\nZoé A,"Good\nMate B,,2', 'starts with "'),
    ],
)
def test_a_doubtful_mark_is_refused_with_its_cause(formed, marks, cause):
    with pytest.raises(UserError, match=cause):
        formed(Moodle(CLASS).download(), Moodle(CLASS).rows(), marks)


def test_any_sheet_that_is_written_is_read_back(saved):
    generator = random.Random(3)
    for _ in range(200):
        words = ["".join(generator.choices('aé王,;"\n\t|', k=5)) for _ in range(3)]
        rows = [[f"x{word}y", generator.randint(-9999, 9999) / 100] for word in words]
        data = spreadsheet.as_csv([["a", "b"], *rows], decimal_comma=generator.random() < 0.5)
        sheet = spreadsheet.read(saved(data), lambda row, _: row == ["a", "b"], "")
        assert [[row.cells[0], spreadsheet.as_number(row.cells[1])] for row in sheet.rows] == rows


@pytest.mark.parametrize("platform", [Moodle, Canvas])
def test_a_mutated_roster_is_read_or_refused(saved, platform):
    generator, read = random.Random(4), 0
    for _ in range(300):
        data = bytearray(as_csv(platform(CLASS).rows()))
        for _ in range(generator.randint(1, 4)):
            data[generator.randrange(len(data))] = generator.choice(b'",;\n 0a-')
        with contextlib.suppress(UserError):
            read += bool(gradebook.read(saved(bytes(data)), "cuda").filled_in({}))
    assert 0 < read < 300


def test_answers_are_found_however_the_report_was_edited():
    blank = (paths.ROOT / "handouts" / "REPORT.md").read_text()
    assert questions.answers_in(blank) == dict.fromkeys(questions.of_the_course(), "")
    assert all(each.model_answer and each.title for each in questions.of_the_course().values())
    edited = blank.replace(questions.PLACEHOLDER, "Q1.2 shows why.\n\n# Plot", 1)
    edited = edited.replace("Where do your times agree", "Where do the measurements agree")
    edited = edited.replace("test compare them?", "test compare them? Rounding.")
    answered = {name: text for name, text in questions.answers_in(edited).items() if text}
    assert answered == {"Q1.1": "Q1.2 shows why.\n\n# Plot", "Q1.5": "Rounding."}
    own = "## Q1.1 Complexity\nn²\n\nq1.2: 40 times\n**Question 2.1** 4,704"
    assert questions.answers_in(own) == {"Q1.1": "n²", "Q1.2": "40 times", "Q2.1": "4,704"}


@pytest.mark.parametrize(
    "written",
    ["{}\n\nQ1.1 Twice.", "{}\n1.1 Twice.", "## Q1.1 Twice.", "- Q1.1\n- Q1.2\n\nQ1.1 Twice."],
)
def test_an_answer_in_an_odd_place_is_never_taken_for_none(written):
    blank = (paths.ROOT / "handouts" / "REPORT.md").read_text()
    assert questions.answers_in(written.format(blank)).get("Q1.1") in (None, "Twice.")


def test_an_edit_to_a_generated_file_is_kept(tmp_path, capsys):
    first = Output(tmp_path)
    for name in ("grades.csv", "students/a.html", "students/b.html"):
        first.write(name, name.encode())
    write_files(tmp_path, {"grades.csv": "typed", "students/b.html": "annotated"})
    second = Output(tmp_path)
    second.write("grades.csv", b"new")
    second.remove_others("students/**/*")
    left = {str(path.relative_to(tmp_path)): path.read_text() for path in tmp_path.rglob("?*.*")}
    assert left == {
        "grades.csv": "new",
        "edited/1/grades.csv": "typed",
        "edited/1/students/b.html": "annotated",
    }
    assert "edited/1/grades.csv" in capsys.readouterr().err
