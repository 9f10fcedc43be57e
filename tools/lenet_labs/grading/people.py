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

    @property
    def own_name(self) -> str:
        """Without the id that tells namesakes apart."""
        return self.name.removesuffix(f" ({self.id})")


def spellings(name: str) -> set[str]:
    """What "Zoé Martin", "MARTIN, Zoe" and "zoe_martin" share, and "martinzoe" with the second."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    words = re.findall(
        r"[^\W_]+", "".join(each for each in letters if not unicodedata.combining(each))
    )
    return {"".join(words), "".join(sorted(words))} - {""}


def tell_namesakes_apart(people: Iterable[Person]) -> None:
    everyone = list(people)
    counts = Counter(person.name for person in everyone)
    for person in everyone:
        if counts[person.name] > 1 and person.id:
            person.name = f"{person.name} ({person.id})"
