"""Words the result of `formalize`, level by level. No level speaks for the next."""

from dataclasses import asdict
from typing import Any

from ludolog.backends.protocol import Reply, Usage
from ludolog.formalize import FormalizeResult
from ludolog.storycheck import StoryCheck
from ludolog.wording import counted


def verdict_lines(result: FormalizeResult, story: StoryCheck | None) -> list[str]:
    if result.refusal:
        return [f"No program was written. {result.refusal}"]
    lines = [
        found.describe(result.program) if result.program else f"{found.message} {found.hint}"
        for found in result.diagnostics
    ]
    game = result.game
    size = (
        f"yes: {counted(len(game.players), 'player')}, {counted(game.outcome_count, 'outcome')}"
        if game
        else ""
    )
    levels = {
        "Extracted": "yes" if result.check else "only in part" if result.program else "no",
        "Loads": "yes" if result.loads else "no" if result.check else "not checked",
        "Playable": size or ("no" if result.loads else "not checked"),
        "Story": story.summary if story else "not checked",
    }
    lines += [f"{name + ':':11}{answer}" for name, answer in levels.items()]
    lines += [f"  warning: {finding.message}" for finding in (story.findings if story else ())]
    lines += [f"  unsure: {doubt}" for doubt in (result.draft.doubts if result.draft else ())]
    return lines


def usage_line(model: str, method: str, usage: Usage, attempts: int, last: Reply | None) -> str:
    if last is None:
        return f"The {method} method read this story without asking {model}."
    parts = [model, method]
    if attempts:
        parts.append(counted(attempts, "attempt"))
    parts.append(f"{usage.prompt_tokens:,} tokens in and {usage.completion_tokens:,} out")
    parts.append(f"{usage.seconds:.1f} s")
    if usage.cost:
        parts.append(f"${usage.cost:.4f}")
    if last.device:
        parts.append(last.device)
    if last.tokens_per_second:
        parts.append(f"{last.tokens_per_second:.1f} tokens/s")
    return ", ".join(parts)


def verdict_json(result: FormalizeResult, story: StoryCheck | None) -> dict[str, Any]:
    return {
        "method": result.method,
        "program": result.program,
        "refusal": result.refusal,
        "extracted": result.check is not None,
        "loads": result.loads,
        "playable": result.playable,
        "story_check": story
        and {"verdict": story.verdict, "warnings": [finding.message for finding in story.findings]},
        "unsure": list(result.draft.doubts) if result.draft else [],
        "diagnostics": [found.to_json(result.program) for found in result.diagnostics],
        "attempts": len(result.attempts),
        "usage": asdict(result.usage),
    }
