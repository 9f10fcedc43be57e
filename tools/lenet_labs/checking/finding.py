"""A fault that the simulator saw, and how it is put into words. docs/simulator.md has its JSON."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lenet_labs import terminal

MAX_TEXT = 400
MAX_CIRCUMSTANCES = 8


@dataclass(frozen=True)
class Finding:
    kind: str
    severity: str  # error or warning
    file: Path
    line: int  # or 0
    summary: str
    circumstances: tuple[str, ...]  # whole sentences
    advice: str
    case: str  # the sizes at which it was seen
    json: dict[str, Any]  # all of its fields, only to be written out again

    @classmethod
    def parse(cls, entry: dict[str, Any], source: Path) -> "Finding":
        """The student's program wrote `entry`, so it may hold anything. What comes out is safe."""
        entry = {"file": str(source), **entry}
        line, sentences = entry.get("line"), entry.get("circumstances")
        sentences = sentences[:MAX_CIRCUMSTANCES] if isinstance(sentences, list) else []
        return cls(
            kind=_text(entry.get("kind")),
            severity="warning" if entry.get("severity") == "warning" else "error",
            file=Path(entry["file"]) if isinstance(entry["file"], str) else source,
            line=max(line, 0) if type(line) is int else 0,
            summary=_text(entry.get("summary")),
            circumstances=tuple(map(_text, sentences)),
            advice="" if entry.get("doubted") else _text(entry.get("cause")),
            case=_text(entry.get("case")),
            json=entry,
        )

    def details(self, shown_case: str, *, with_advice: bool = True) -> str:
        """What follows the summary, in a report that is about `shown_case`."""
        elsewhere = f"Seen at {self.case}." if self.case not in ("", shown_case) else ""
        sentences = [*self.circumstances, elsewhere, self.advice if with_advice else ""]
        return " ".join(filter(None, sentences))

    def paragraph(self, shown_case: str) -> str:
        return f"{self.summary}. {self.details(shown_case)}".rstrip()


def _text(value: object) -> str:
    return terminal.printable(value[:MAX_TEXT]) if isinstance(value, str) else ""
