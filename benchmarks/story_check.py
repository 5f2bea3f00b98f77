"""How often the check against the story gives its tick, and a warning, to right games and to wrong ones.

    python -m benchmarks.story_check [SET.jsonl...] [--replies REPLIES.jsonl]

Each numeric story's labelled game is checked as it is, and with one fault planted. The baseline ticks any
game whose payoffs are all numbers of the story.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import click

from benchmarks.planted_faults import Case, Row, labelled_cases
from ludolog.cli.output import print_table
from ludolog.english import amounts
from ludolog.storycheck import check_story

ROOT = Path(__file__).parents[1]


@dataclass(frozen=True)
class Result:
    kind: str
    fault: str
    ticked: bool
    warned: bool
    ticked_by_baseline: bool
    ticked_if_confirmed: bool


def reply_cases(path: Path, rows: Sequence[Row]) -> Iterator[Case]:
    """A model's own programs. One that is not playable never reaches the story check."""
    from ludolog.formalize.extract import extract
    from ludolog.solver import Solver

    stories = {row["id"]: row["text"] for row in rows}
    with Solver() as solver:
        for reply in read_rows(path):
            game = solver.check(extract(reply["reply"]).program).game if reply["id"] in stories else None
            if game:
                yield Case(stories[reply["id"]], "" if reply["correct"] else "the model's own", game)


def read_rows(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines() if line.strip()]


def checked(kind: str, case: Case) -> Result:
    check = check_story(case.story, case.game)
    stated = {abs(amount.value) * scale for amount in amounts(case.story) for scale in (1, amount.scale)} | {
        0
    }
    baseline = all(abs(paid) in stated for _, payoffs in case.game.outcomes() for paid in payoffs)
    return Result(
        kind, case.fault, check.verdict == "agrees", bool(check.findings), baseline, check.earns_tick(True)
    )


def _rate(hits: Sequence[bool]) -> str:
    return f"{sum(hits)}/{len(hits)} ({sum(hits) / len(hits):.1%})" if hits else "-"


def _row(name: str, results: Sequence[Result]) -> tuple[str, ...]:
    right, wrong = [r for r in results if not r.fault], [r for r in results if r.fault]
    return (
        name,
        *(_rate([r.ticked for r in part]) for part in (right, wrong)),
        *(_rate([r.warned for r in part]) for part in (right, wrong)),
        *(_rate([r.ticked_by_baseline for r in part]) for part in (right, wrong)),
        _rate([r.ticked_if_confirmed for r in right]),
    )


@click.command()
@click.argument("sets", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--replies", type=click.Path(exists=True, path_type=Path), help="A model's replies, with `correct`."
)
def main(sets: tuple[Path, ...], replies: Path | None) -> None:
    """With no SETS, use the held-out stories."""
    parts: dict[str, list[Result]] = {}
    for path in sets or sorted((ROOT / "benchmarks/stories").glob("held-out-*.jsonl")):
        rows = [row for row in read_rows(path) if row.get("numeric") and row.get("kind") != "refuse"]
        parts[path.stem] = [
            checked(row.get("kind", ""), case) for row in rows for case in labelled_cases(row)
        ]
        if replies and (own := [checked("replies", case) for case in reply_cases(replies, rows)]):
            parts[f"{path.stem}, replies"] = own
    kinds, faults = defaultdict(list), defaultdict(list)
    for result in (result for results in parts.values() for result in results):
        kinds[result.kind].append(result)
        faults[result.fault].append(result)
    headings = [
        f"{games} {marked}"
        for marked in ("ticked", "warned", "ticked by baseline")
        for games in ("Right", "Wrong")
    ]
    print_table(("Stories", *headings, "Right ticked if read twice"), [_row(*part) for part in parts.items()])
    print_table(("Kind", *headings[:4]), [_row(*kind)[:5] for kind in kinds.items()])
    print_table(
        ("Fault", "Ticked", "Warned"), [_row(*fault)[:5:2] for fault in sorted(faults.items()) if fault[0]]
    )


if __name__ == "__main__":
    main()
