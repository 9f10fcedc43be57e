"""What goes back to the platform: gradebook.csv, and the students' pages as feedback.zip."""

import io
import zipfile

from lenet_labs.grading import labels
from lenet_labs.grading.gradebook import Entry, Gradebook
from lenet_labs.grading.output import Output
from lenet_labs.grading.people import Person
from lenet_labs.grading.results import Result
from lenet_labs.grading.teams import Team
from lenet_labs.workspace.contents import zipped

GRADEBOOK, FEEDBACK = "gradebook.csv", "feedback.zip"


def _feedback_names(team: Team, book: Gradebook | None) -> list[str]:
    moodle = {each.id: each.name for each in team.labels if each.platform == labels.MOODLE}
    is_moodles_group = any(person.group for person in team.members)  # one page then reaches all
    if book and book.platform == labels.MOODLE and not is_moodles_group:
        moodle = {person.id: person.name for person in team.members if person in book.rows} | moodle
    names = [labels.moodle_feedback(name, number) for number, name in moodle.items() if number]
    for student in team.sent:
        if attachments := [label for label in student.labels if label.order]:
            best = max(attachments, key=lambda label: (label.is_zip, label.order))
            names.append(labels.canvas_feedback(best))
    return names


def _add(archive: zipfile.ZipFile, name: str, content: bytes) -> None:
    entry = zipfile.ZipInfo(name)  # with no date, so that the same pages give the same zip
    entry.external_attr = 0o100644 << 16
    archive.writestr(entry, content, zipfile.ZIP_DEFLATED)


class Parcel:
    """Leaves out whoever has no final mark yet."""

    def __init__(self, book: Gradebook | None, out_of: float) -> None:
        self._book = book
        self._out_of = out_of
        self._entries: dict[Person, Entry] = {}
        self._buffer = io.BytesIO()
        self._archive = zipfile.ZipFile(self._buffer, "w")
        self.unreachable: list[str] = []  # the teams that the platform has no place for

    def add(self, result: Result, page: bytes) -> None:
        if result.total is None:
            return
        entry = Entry(result.total / (self._out_of or 1), result.comment)
        self._entries |= dict.fromkeys(result.team.members, entry)
        names = _feedback_names(result.team, self._book)
        for name in names:
            _add(
                self._archive,
                name,
                zipped({"feedback.html": page}) if name.endswith(".zip") else page,
            )
        if not names:
            self.unreachable.append(result.team.name)

    def write(self, output: Output) -> list[str]:
        """The names of the files that it wrote."""
        self._archive.close()
        contents = {GRADEBOOK: self._book.filled_in(self._entries)} if self._book else {}
        if self._archive.namelist():
            contents[FEEDBACK] = self._buffer.getvalue()
        else:
            self.unreachable.clear()
        for name, content in contents.items():
            output.write(name, content)
        output.remove_others(GRADEBOOK, FEEDBACK)
        return list(contents)

    def replaced(self) -> list[str]:
        """Those for whom the platform already has another mark."""
        if not (book := self._book):
            return []
        return [
            person.name
            for person, entry in self._entries.items()
            if person in book.rows and book.mark_of(person) not in (None, book.scaled(entry))
        ]
