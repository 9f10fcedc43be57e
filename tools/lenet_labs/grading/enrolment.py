"""Finds the authors of each submission on the platform's list. In doubt, it finds nobody."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from lenet_labs.grading import labels, people
from lenet_labs.grading.gradebook import Gradebook
from lenet_labs.grading.labels import Label
from lenet_labs.grading.people import Person
from lenet_labs.grading.roster import Student


def authors(student: Student) -> list[Person]:
    """As far as the submission itself says."""
    return student.authors or [Person(student.name, student.labels[0].id if student.labels else "")]


def _as_in_a_file_name(group: str) -> str:
    kept = re.sub(r"""amp;|[&<>"`|':\\/]""", "", group)
    return " ".join(kept.replace("_", " ").split())


def _by_label(
    label: Label, by_id: dict[str, Person], groups: dict[str, list[Person]]
) -> list[Person]:
    person = by_id.get(label.id)
    if not groups:
        is_theirs = person and (
            label.platform == labels.CANVAS or people.could_be(label.name, person)
        )
        return [person] if person and is_theirs else []
    # The id is the group's. Before Moodle 4.1 it was a member's, whose name followed the group's.
    name = _as_in_a_file_name(label.name)
    if name not in groups and person and name.startswith(f"{_as_in_a_file_name(person.group)}-"):
        name = _as_in_a_file_name(person.group)
    return groups.get(name, [])


def _logins(person: Person) -> Iterable[str]:
    aliases = [alias.casefold() for alias in (*person.aliases, person.name) if alias]
    return [*aliases, *(alias.partition("@")[0] for alias in aliases)]


def _written_forms(person: Person) -> Iterable[str]:
    return [" ".join(people.words(person.own_name))]


def _spellings(person: Person) -> Iterable[str]:
    return set().union(*map(people.spellings, (person.own_name, *_logins(person))))


def _by_name(wanted: Sequence[Person], listed: Sequence[Person]) -> dict[Person, Person]:
    """The surest likeness comes first, and a weaker one takes nobody whom it has found."""
    likenesses: list[Callable[[Person], Iterable[str]]] = [_logins, _written_forms, _spellings]
    found: dict[Person, Person] = {}
    for keys in likenesses:
        index, taken = defaultdict(set), set(found.values())
        for person in listed:
            for key in keys(person):
                index[key].add(person)
        for author in (each for each in wanted if each not in found):
            fitting = (index[key] for key in keys(author) if len(index.get(key, ())) == 1)
            if len(alone := set().union(*fitting)) == 1 and not alone & taken:
                found[author] = alone.pop()
    return found


def members(students: Sequence[Student], book: Gradebook) -> list[list[Person]]:
    """For each submission. Whoever is not on the list stays as the submission names them."""
    by_id = {person.id: person for person in book.rows}
    groups = defaultdict(list)
    for person in (each for each in book.rows if each.group):
        groups[_as_in_a_file_name(person.group)].append(person)
    found, unlabelled = [], []
    for student in students:
        found.append(named := authors(student))
        if student.labels and student.labels[0].platform == book.platform:
            found[-1] = list(_by_label(student.labels[0], by_id, groups)) or named
        else:
            unlabelled += named
    listed = _by_name(unlabelled, list(book.rows))
    return [[listed.get(person, person) for person in each] for each in found]
