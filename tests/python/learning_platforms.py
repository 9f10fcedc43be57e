"""Moodle and Canvas as a teacher meets them: what they export, and the rules that they import by.

The rules follow Moodle's mod/assign/feedback (offline and file), and Canvas's GradebookImporter
and its re-upload of submissions.
"""

import csv
import io
import re
import zipfile
from typing import NamedTuple

from classroom import zipped

ENGLISH = (
    "Identifier|Full name|Email address|Status|Group|Grade|Maximum Grade|Grade can be changed|"
    "Last modified (submission)|Last modified (grade)|Feedback comments",
    "Submitted for grading",
    "Submitted for grading - 1 day 2 hours late",
    "No submission - Assignment is overdue by: 3 days",
    "Yes",
    "20.00",
)
FRENCH = (
    "Identifiant|Nom complet|Adresse de courriel|Statut|Groupe|Note|Note maximale|"
    "La note peut être modifiée|Dernière modification (travail remis)|"
    "Dernière modification (note)|Feedback par commentaires",
    "Remis pour évaluation",
    "Remis pour évaluation - En retard de 1 jour 2 heures",
    "Pas de travail remis - Le devoir est en retard de 3 jours",
    "Oui",
    "20,00",
)


class Member(NamedTuple):
    name: str
    id: int
    files: dict | None = None  # None if they sent nothing themselves
    late: bool = False
    group: str = ""


def as_csv(rows, delimiter=",", encoding="utf-8-sig"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode(encoding)


def rows_of(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig")), strict=True))


class Moodle:
    """With `groups`, it is a group assignment, where someone alone is a group of one."""

    maximum = 20

    def __init__(self, members, *, groups=False, language=ENGLISH):
        self.members, self.groups, self.language = members, groups, language
        self.headings = language[0].split("|")
        # Group ids are counted apart from participant ids, so the same numbers occur in both.
        names = dict.fromkeys(map(self._group, reversed(members)))
        self.group_ids = dict(zip(names, (each.id for each in members), strict=False))

    @staticmethod
    def _group(member):
        return member.group or f"TP - Solo {member.id}"

    def _sender(self, member):
        if not self.groups:
            return member
        mates = (each for each in self.members if self._group(each) == self._group(member))
        return next((each for each in mates if each.files is not None), member)

    def _folder_id(self, member):
        return self.group_ids[self._group(member)] if self.groups else member.id

    def download(self):
        entries = {}
        for each in self.members:
            name = (self._group(each) if self.groups else each.name).replace("_", " ")
            folder = re.sub(r"[&<>\"`|':\\/]", "", f"{name}_{self._folder_id(each)}")
            if each.files is not None:
                entries[f"{folder}_assignsubmission_file/tp.zip"] = zipped(each.files)
        return zipped(entries)

    def rows(self):
        _, on_time, late, absent, yes, maximum = self.language
        rows = [list(self.headings)]
        for each in self.members:
            sender = self._sender(each)
            status = absent if sender.files is None else late if sender.late else on_time
            who = [f"Participant {each.id}", each.name, f"s{each.id}@example.org", status]
            date = "-" if sender.files is None else "Monday, 1 June 2026, 9:00 AM"
            rows.append([*who, self._group(each), "", maximum, yes, date, "-", ""])
        return rows if self.groups else [row[:4] + row[5:] for row in rows]

    def import_marks(self, data):
        headings, *rows = rows_of(data)
        assert all(len(row) == len(headings) for row in rows)
        identifier, grade, _ = (headings.index(self.headings[column]) for column in (0, 5, 9))
        marks = {}
        for row in rows:
            participant = int(row[identifier][len("Participant ") :])
            assert participant in {each.id for each in self.members}
            if row[grade]:
                marks[participant] = float(row[grade])
                assert 0 <= marks[participant] <= self.maximum
        return marks

    def import_feedback(self, data):
        archive, pages = zipfile.ZipFile(io.BytesIO(data)), {}
        for name in archive.namelist():
            _, number, *plugin, _ = name.split("/")[0].split("_", 4)
            assert plugin == ["assignsubmission", "file"]
            owners = [each.id for each in self.members if self._folder_id(each) == int(number)]
            assert owners
            pages |= dict.fromkeys(owners, archive.read(name).decode())
        return pages


class Canvas:
    """A group's files bear the group's name, and the id of the member who sent them."""

    maximum = 50

    def __init__(self, members):
        self.members = members
        self.attachments = {}  # by their id: the owner's id, and the name

    def download(self):
        entries, self.attachments = {}, {}
        for place, each in enumerate(self.members):
            name = re.sub(r"\W", "", (each.group or self._sortable(each)).lower())
            loose = place % 2 and each.files
            sent = {"tp.zip": zipped(each.files)} if each.files is not None else {}
            for path, content in (each.files if loose else sent).items():
                number, file = 770_000 + len(self.attachments), path.rpartition("/")[2]
                self.attachments[number] = (each.id, file)
                entries[f"{name}{'_LATE' * each.late}_{each.id}_{number}_{file}"] = content
        return zipped(entries)

    @staticmethod
    def _sortable(member):
        return ", ".join(reversed(member.name.rsplit(" ", 1)))

    def rows(self):
        who = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
        return [
            [*who, "Quiz (88)", "CUDA labs (4321)", "Current Score", "Final Score (2026)"],
            ["", "", "", "", "", "", "Manual Posting", "", ""],
            ["    Points Possible", "", "", "", "", "10.00", "50.00", "(read only)", "(read only)"],
            *(
                [
                    self._sortable(each),
                    each.id,
                    f"00{each.id}",
                    f"s{each.id}",
                    "A",
                    "7.00",
                    "",
                    70,
                    7,
                ]
                for each in self.members
            ),
        ]

    def import_marks(self, data):
        headings, *rows = rows_of(data)
        assert len(headings) > 3 and "Student" in headings[0] and "ID" in headings[1]
        assert headings[2:5] == ["SIS User ID", "SIS Login ID", "Section"]
        assert [re.search(r"\((\d+)\)$", each)[1] for each in headings[5:]] == ["4321"]
        marks = {}
        for row in rows:
            if "Points Possible" in row[0]:
                assert float(row[5]) == self.maximum
            elif row[5]:
                assert int(row[1]) in {each.id for each in self.members}
                marks[int(row[1])] = float(row[5])
        return marks

    def import_feedback(self, data):
        archive, pages = zipfile.ZipFile(io.BytesIO(data)), {}
        for name in archive.namelist():
            user, attachment = [int(part) for part in name.split("_") if part.isdecimal()][:2]
            owner, shown_as = self.attachments[attachment]
            assert owner == user
            page = archive.read(name)
            if shown_as.endswith(".zip"):
                page = zipfile.ZipFile(io.BytesIO(page)).read("feedback.html")
            pages[user] = page.decode()
        return pages
