"""The marking scheme: which exercises count, for how many points, and on which inputs."""

import argparse
import math
from dataclasses import dataclass, field
from pathlib import Path

from lenet_labs import catalogue
from lenet_labs.catalogue import Exercise
from lenet_labs.checking.speed import share_met
from lenet_labs.errors import UserError
from lenet_labs.grading import questions

DEFAULT_SEED = 2718  # not the one that students check with
DEFAULT_PARTIAL = 0.5
DEFAULT_SPEED = 0.4


@dataclass(frozen=True)
class Scheme:
    points: dict[str, float]  # of each exercise that counts, in the labs' order
    partial: float  # the share for an exercise that is right at the lab's own size only
    seed: int
    speed: float = DEFAULT_SPEED  # the share that an exercise's targets of time earn
    questions: dict[str, float] = field(default_factory=dict)  # the report's, with their points

    @property
    def exercises(self) -> list[Exercise]:
        return [catalogue.find_exercise(name) for name in self.points]

    @property
    def total(self) -> float:
        return round(sum(self.points.values()), 2)

    def mark(
        self, exercise: Exercise, status: str, right_at_own_size: bool, ms: float | None
    ) -> float:
        targets = exercise.timing.targets_ms if exercise.timing else ()
        share = 1 if status == "pass" else self.partial if right_at_own_size else 0
        if status == "pass":
            share -= self.speed * (1 - share_met(targets, ms))
        return round(share * self.points[exercise.name], 2)

    def as_options(self) -> list[str]:
        """The options that give this scheme again."""
        options = [f"--seed={self.seed}", f"--partial={self.partial}", f"--speed={self.speed}"]
        options += sorted({f"--lab={each.lab}" for each in self.exercises})
        options += sorted({f"--track={each.track}" for each in self.exercises})
        return options + [f"--points={name}={points}" for name, points in self.points.items()]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the marking scheme")
    group.add_argument("--lab", action="append", help="count only this lab (repeatable)")
    group.add_argument(
        "--track",
        action="append",
        choices=catalogue.TRACKS,
        help="count only this track (repeatable)",
    )
    group.add_argument(
        "--points",
        action="append",
        default=[],
        metavar="EXERCISE=N|FILE",
        help="of an exercise or a question; FILE has one `NAME = N` a line (repeatable)",
    )
    group.add_argument(
        "--partial",
        type=float,
        default=DEFAULT_PARTIAL,
        metavar="SHARE",
        help="earned by an exercise that is right at the lab's own size only (default %(default)s)",
    )
    group.add_argument(
        "--speed",
        type=float,
        default=DEFAULT_SPEED,
        metavar="SHARE",
        help="of an exercise about speed, earned by its targets of time (default %(default)s)",
    )
    group.add_argument(
        "--seed",
        type=int,
        default=DEFAULT_SEED,
        help="the seed of the random inputs; keep your own secret (default %(default)s)",
    )


def _overrides(argument: str) -> dict[str, float]:
    name, equals, value = argument.partition("=")
    is_file = not equals or Path(argument).is_file()
    written = catalogue.read_toml(Path(argument)) if is_file else {name.strip(): value}
    for name, table in list(written.items()):  # TOML reads Q1.2 = 3 as the table Q1 with 2 = 3
        if isinstance(table, dict):
            del written[name]
            written |= {f"{name}.{number}": value for number, value in table.items()}
    overrides = {}
    for name, value in written.items():
        try:
            points = float(str(value))
        except ValueError:
            points = math.nan
        if not 0 <= points < math.inf:
            raise UserError(f"{argument}: the points of {name} must be a number such as 2 or 1.5")
        is_question = name.upper() in questions.of_the_course()
        overrides[name.upper() if is_question else catalogue.find_exercise(name).name] = points
    return overrides


def from_arguments(args: argparse.Namespace) -> Scheme:
    for option, share in (("--partial", args.partial), ("--speed", args.speed)):
        if not 0 <= share <= 1:
            raise UserError(f"{option} is {share}, and must be from 0 to 1")
    if not 0 <= args.seed < 2**63:
        raise UserError(f"--seed is {args.seed}, and must be from 0 to {2**63 - 1}")
    labs = [catalogue.find_lab(name).name for name in args.lab or ()]
    overrides = {name: n for argument in args.points for name, n in _overrides(argument).items()}
    points = {
        exercise.name: overrides.get(exercise.name, exercise.points)
        for exercise in catalogue.exercises()
        if (not labs or exercise.lab in labs) and exercise.track in (args.track or catalogue.TRACKS)
    }
    if not points:
        raise UserError("no exercise is in both the chosen labs and the chosen tracks")
    numbers = {catalogue.find_exercise(name).lab.partition("_")[0].lstrip("0") for name in points}
    asked = {
        name: overrides.get(name, questions.POINTS)
        for name, question in questions.of_the_course().items()
        if question.lab in numbers
    }
    return Scheme(points, args.partial, args.seed, args.speed, asked)
