"""Who earns each mark: joins the submissions, the platform's list and the instructor's rows."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field

from lenet_labs.errors import UserError
from lenet_labs.grading import enrolment, labels, marks_file, spreadsheet
from lenet_labs.grading.gradebook import Gradebook
from lenet_labs.grading.marks_file import Typed, Value
from lenet_labs.grading.people import Person, could_be, spellings
from lenet_labs.grading.roster import Student
from lenet_labs.grading.submission import Upload
from lenet_labs.grading.tree import Folder


@dataclass(eq=False)
class Team:
    """One person or several, who get one mark."""

    members: list[Person]
    sent: list[Student] = field(default_factory=list)
    rows: list[Typed] = field(default_factory=list)

    @property
    def name(self) -> str:
        return " and ".join(person.name for person in self.members)

    @property
    def as_student(self) -> Student:
        """If several sent files, each one's are in a folder of their name."""
        if len(self.sent) == 1:
            return Student(self.name, self.sent[0].uploads)
        uploads = [
            Upload(Folder(student.name.lstrip("."), [upload.node].copy), upload.order)
            for student in self.sent
            for upload in student.uploads
        ]
        return Student(self.name, uploads)

    @property
    def labels(self) -> list[labels.Label]:
        return [label for each in self.sent for label in each.labels]

    @property
    def typed(self) -> dict[str, Value]:
        return {column: value for row in self.rows for column, value in row.values.items()}

    @property
    def gets_a_mark(self) -> bool:
        return bool(self.sent) or any(isinstance(value, float) for value in self.typed.values())

    @property
    def late(self) -> str:
        """Empty, or how late in the platform's words."""
        said = [person.late for person in self.members if person.late]
        said += ["late" for label in self.labels if label.late]
        return [*said, "late"][0] if self.typed.get(marks_file.LATE, bool(said)) else ""


def _joined(teams: Sequence[Team], ties: Callable[[Team], Iterable[Hashable]]) -> list[Team]:
    """Teams that have a tie in common become one."""
    holders: dict[Hashable, Team] = {}
    absorbed: dict[Team, Team] = {}
    for team in teams:
        for tie in list(ties(team)):
            first, second = holders.setdefault(tie, team), team
            while first in absorbed or second in absorbed:
                first, second = absorbed.get(first, first), absorbed.get(second, second)
            if first is not second:
                first.members += [each for each in second.members if each not in first.members]
                first.sent += second.sent
                first.rows += second.rows
                absorbed[second] = first
    return [team for team in teams if team not in absorbed]


def of(students: Sequence[Student], book: Gradebook | None) -> list[Team]:
    """Whoever is on the platform's list and sent nothing is a team too."""
    if book is None:
        return [Team(list(enrolment.authors(student)), [student]) for student in students]
    found = zip(enrolment.members(students, book), students, strict=True)
    teams = [Team(members, [student]) for members, student in found]
    teams += [Team([person]) for person in book.rows]
    teams = _joined(teams, lambda team: team.members)
    for person in (person for team in teams if not team.sent for person in team.members):
        person.late = ""  # Moodle calls them overdue, but a partner may have sent the work in time
    return teams


def _named(row: Typed, by_name: dict[str, list[Team]], by_id: dict[str, list[Team]]) -> Team | None:
    alike = [team for key in spellings(row.student) for team in by_name.get(key, ())]
    named = set(by_name.get(row.student) or alike)
    numbered = set(by_id.get(row.id, ()))
    owners = (person for team in numbered for person in team.members)
    is_borne_out = (
        named & numbered if named else any(could_be(row.student, each) for each in owners)
    )
    if numbered and not is_borne_out:
        raise UserError(
            f"{row.place}: the name is {row.student}, but the id {row.id} is that of "
            f"{numbered.pop().name}. Correct one of them"
        )
    found = named & numbered or numbered or named
    if row.id and by_id and not numbered:  # perhaps a namesake who has left
        found = {team for team in named if not any(each.id for each in team.members)}
    if len(found) > 1:
        names = " or ".join(sorted(team.name for team in found))
        raise UserError(f"{row.place}: {row.student} could be {names}. Fill in the column id")
    return found.pop() if found else None


def _require_agreement(team: Team) -> None:
    first: dict[str, Typed] = {}
    for row in team.rows:
        for column, value in row.values.items():
            if (other := first.setdefault(column, row)).values[column] != value:
                raise UserError(
                    f"{row.place}: {column} differs from that on line {other.line}, "
                    f"and both rows are for {team.name}. A group has one mark: fill in one row"
                )


def with_rows(
    teams: Sequence[Team], rows: Sequence[Typed], *, are_all_listed: bool
) -> tuple[list[Team], list[Typed]]:
    """The teams after the instructor's groups are formed, and the rows that name nobody."""
    by_name: dict[str, list[Team]] = defaultdict(list)
    by_id: dict[str, list[Team]] = defaultdict(list)
    for team in teams:
        people = [*team.members, *(each for sent in team.sent for each in enrolment.authors(sent))]
        for person in people:
            names = {person.name, person.own_name}
            for name in names.union(*map(spellings, names)):
                by_name[name].append(team)
            if person.id:
                by_id[spreadsheet.as_id(person.id)].append(team)
    owners = [_named(row, by_name, by_id) for row in rows]
    groups = {row.group.casefold() for row, owner in zip(rows, owners, strict=True) if owner} - {""}
    teams, strays = list(teams), []
    for row, owner in zip(rows, owners, strict=True):
        if owner:
            owner.rows.append(row)
        elif row.student and row.group.casefold() in groups and not are_all_listed:
            teams.append(Team([Person(row.student, row.id)], rows=[row]))  # a partner
        else:
            strays.append(row)
    joined = _joined(teams, lambda team: (row.group.casefold() for row in team.rows if row.group))
    for team in joined:
        _require_agreement(team)
    return joined, strays
