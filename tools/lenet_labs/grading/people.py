"""A person in the class, and the ways in which one name can be written."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(eq=False)
class Person:
    name: str
    id: str = ""  # the platform's
    aliases: tuple[str, ...] = ()  # an email address, a login, a student number
    late: str = ""  # in the platform's words
    group: str = ""  # in a group assignment on Moodle

    @property
    def own_name(self) -> str:
        """Without the id that tells namesakes apart."""
        return self.name.removesuffix(f" ({self.id})")


def words(name: str) -> list[str]:
    """In lower case, and without accents."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    return re.findall(
        r"[^\W_]+", "".join(each for each in letters if not unicodedata.combining(each))
    )


def spellings(name: str) -> set[str]:
    """What "Zoé Martin", "MARTIN, Zoe" and "zoe_martin" share, and "martinzoe" with the second."""
    return {"".join(words(name)), "".join(sorted(words(name)))} - {""}


def could_be(name: str, person: Person) -> bool:
    """Whether a name that came with this person's id bears it out, or at least says nothing."""
    has_lost_letters = "?" in name + person.name  # a spreadsheet saved it in another alphabet
    hidden = (alias for alias in person.aliases if alias.endswith(person.id))  # "Participant 12"
    known = {person.id, *spellings(person.own_name)}.union(*map(words, (person.name, *hidden)))
    return has_lost_letters or not words(name) or not known.isdisjoint(words(name))


def tell_namesakes_apart(people: Iterable[Person]) -> None:
    everyone = list(people)
    counts = Counter(person.name for person in everyone)
    for person in everyone:
        if counts[person.name] > 1 and person.id:
            person.name = f"{person.name} ({person.id})"
