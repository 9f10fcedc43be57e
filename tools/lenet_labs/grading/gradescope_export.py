"""Who wrote each folder of Gradescope's export."""

from collections.abc import Sequence
from typing import Any

from lenet_labs import prerequisites
from lenet_labs.errors import UserError
from lenet_labs.grading import people
from lenet_labs.grading.people import Person
from lenet_labs.grading.tree import File, Node, UnreadableError

METADATA = "submission_metadata.yml"
MAX_METADATA_BYTES = 200 << 20  # it has the results of every try


def _person(submitter: dict[str, Any]) -> Person:
    name, number, email = (str(submitter.get(key, "")) for key in (":name", ":sid", ":email"))
    return Person(name or email, number or email, (number, email))


def authors(nodes: Sequence[Node]) -> dict[str, list[Person]]:
    """By the name of their folder. There are none if these are not an export's files."""
    file = next((node for node in nodes if node.name == METADATA), None)
    if not isinstance(file, File):
        return {}
    prerequisites.require([prerequisites.YAML])
    import yaml

    try:
        # This loader makes only strings, lists and dicts, whatever Ruby's tags ask for.
        document = yaml.load(file.read(MAX_METADATA_BYTES), yaml.CBaseLoader)
        found = {name: list(map(_person, each[":submitters"])) for name, each in document.items()}
    except UnreadableError as error:
        raise UserError(f"{METADATA} {error}") from error
    except (yaml.YAMLError, AttributeError, KeyError, TypeError) as error:
        raise UserError(
            f"{METADATA} is damaged, or does not list each submission's :submitters:. "
            "Export the submissions from Gradescope again."
        ) from error
    people.tell_namesakes_apart(person for each in found.values() for person in each)
    return {name: each for name, each in found.items() if each}
