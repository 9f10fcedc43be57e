"""What the page has to say about a run, the gravest first. page/types.d.ts names the fields."""

import signal
from pathlib import Path

from lenet_labs.checking.finding import Finding
from lenet_labs.checking.verdict import Verdict
from lenet_labs.viewing.running import Run
from lenet_labs.viewing.sources import Sources
from lenet_labs.viewing.trace import Record

MOST_FINDINGS = 20
MOST_MISTAKES = 3


def describe(run: Run, verdict: Verdict | None, sources: Sources) -> list[Record]:
    seen = [_of_simulator(entry, sources) for entry in run.findings]
    errors = [finding for finding in seen if finding["severity"] == "error"]
    warnings = [finding for finding in seen if finding["severity"] != "error"]
    if verdict:
        doubted = {each.kind for each in verdict.findings if not each.advice}
        errors = [{**each, "advice": ""} if each["kind"] in doubted else each for each in errors]
        # A stray read is best seen beside the cells that were needed.
        strays = [each for each in errors if _is_stray_read(each)] if verdict.fact else []
        errors = [each for each in errors if each not in strays]
        errors += [*_wrong_cell(verdict, sources), *strays]
        errors += _seen_elsewhere(verdict, run)
        warnings += [_plain("warning", each.message) for each in verdict.warnings]
        if verdict.status == "fail":
            errors = errors or [_plain("error", "The check fails", " ".join(verdict.evidence))]
            _name_mistakes(errors[0], verdict)
    elif run.status != 0 and not errors:
        errors.append(_plain("error", _ending(run.status), "The simulator saw no fault."))
    return [*errors, *warnings][:MOST_FINDINGS]


def _is_stray_read(finding: Record) -> bool:
    return bool(finding["kind"] == "out-of-bounds" and finding["sides"][0]["access"] == "read")


def _plain(severity: str, summary: str, details: str = "") -> Record:
    return {
        "kind": "",
        "severity": severity,
        "summary": summary,
        "details": details,
        "advice": "",
        "buffer": "",
        "cell": None,
        "launch": None,
        "sides": [],
    }


def _headline(finding: Finding) -> str:
    """With a capital, unless it starts with a name such as cudaMemcpy."""
    word, space, rest = finding.summary.partition(" ")
    is_name = word == finding.json.get("kernel") or not (word.isalpha() and word.islower())
    return finding.summary if is_name else word.capitalize() + space + rest


def _side(entry: Record, sources: Sources) -> Record:
    return {
        **sources.place(entry),
        "access": entry.get("access", ""),
        "block": entry.get("block"),
        "thread": entry.get("thread"),
    }


def _of_simulator(entry: Record, sources: Sources) -> Record:
    finding = Finding.parse(entry, Path())
    return {
        **_plain(finding.severity, _headline(finding), " ".join(finding.circumstances)),
        "kind": finding.kind,
        "advice": finding.advice,
        "buffer": entry.get("buffer", ""),
        "cell": entry.get("index") if "buffer" in entry else None,
        "launch": entry.get("launch"),
        "sides": [_side(side, sources) for side in (entry, entry.get("other")) if side],
    }


def _seen_elsewhere(verdict: Verdict, run: Run) -> list[Record]:
    """The check's errors that this run does not have, and so has no thread to show for."""
    here = {(entry["kind"], entry["line"]) for entry in run.findings}
    return [
        {
            **_plain("error", f"In another case, which is not drawn here: {finding.summary}"),
            "details": f"That is on line {finding.line}, at {finding.case}.",
            "advice": finding.advice,
        }
        for finding in verdict.findings
        if finding.severity == "error" and (finding.kind, finding.line) not in here
    ]


def _wrong_cell(verdict: Verdict, sources: Sources) -> list[Record]:
    if not (fact := verdict.fact):
        return []
    finding = _plain("error", fact.summary, " ".join(fact.details))
    finding["sides"] = [_side({"file": fact.file, "line": fact.line}, sources)]
    return [{**finding, "kind": "wrong-value", "buffer": fact.matrix, "cell": fact.cell}]


def _name_mistakes(finding: Record, verdict: Verdict) -> None:
    """A mistake explains more than a finding's own advice, so it takes that place."""
    if messages := [mistake.message for mistake in verdict.mistakes[:MOST_MISTAKES]]:
        finding["advice"] = "Likely mistake: " + " Also: ".join(messages)


def _ending(status: int) -> str:
    if status < 0:
        return f"The program was stopped ({signal.strsignal(-status)})"
    return f"The program ended with status {status}"
