"""A card is the constants that were measured on one GPU: a shipped one, or a file of the user's."""

import argparse
from pathlib import Path
from typing import Any

from lenet_labs import files, gpu, paths, terminal
from lenet_labs.errors import UserError

FORMAT = 1
USUAL = "h100"
SHIPPED = paths.ROOT / "common" / "sim" / "cards"
MAX_FILE_BYTES = 64 << 10


def add_arguments(group: argparse._ActionsContainer) -> None:
    group.add_argument(
        "--estimate", action="store_true", help="say how long each launch would take, and why"
    )
    group.add_argument(
        "--card",
        metavar="|".join([*shipped(), "FILE"]),
        help=f"the GPU to estimate for (default: {USUAL}); `calibrate` writes a FILE",
    )


def shipped() -> dict[str, Path]:
    return {path.stem: path for path in sorted(SHIPPED.glob("*.json"))}


def of_this_gpu() -> str:
    """The shipped card that was measured on a GPU of this name, or else the usual one."""
    alike = (name for name, path in shipped().items() if read(path)["name"] == gpu.name())
    return next(alike, USUAL)


def setting(wanted: str | None) -> dict[str, str]:
    """The simulator's environment variable. A user's file is passed on as plain UTF-8."""
    if wanted is None:
        return {}
    if wanted.lower() in shipped():
        return {"SIM_CARD": wanted.lower()}
    if not Path(wanted).is_file():
        raise UserError(
            f"--card {wanted}: give {', '.join(shipped())} or a card's file, "
            f"which `{paths.command_name()} calibrate` writes on a computer with that GPU"
        )
    card = read(Path(wanted))
    copy = paths.cache_dir() / "cards" / f"{files.digest(card)}.json"
    copy.parent.mkdir(parents=True, exist_ok=True)
    files.write_json(copy, card)
    return {"SIM_CARD": str(copy)}


def read(path: Path) -> dict[str, Any]:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise UserError(f"{path}: over {MAX_FILE_BYTES >> 10} KB, which no card is")
    return validated(files.read_versioned(path, FORMAT), str(path))


def validated(card: dict[str, Any], source: str) -> dict[str, Any]:
    name, constants = card.get("name"), card.get("constants")
    if not (isinstance(name, str) and isinstance(constants, dict)):
        raise UserError(f'{source}: not a card, which has a "name" and its "constants"')
    known = {}
    for key in files.read_json(SHIPPED / f"{USUAL}.json")["constants"]:
        known[key] = value = constants.get(key, 0)
        least = 1 if key.startswith("multiprocessor") else 1e-6
        if type(value) not in (int, float) or not least <= value <= 1e12:
            raise UserError(f"{source}: the constant `{key}` must be a number from {least} up")
    return {
        "format": FORMAT,
        "name": terminal.printable(" ".join(name.split())[:100]),
        "constants": known,
    }
