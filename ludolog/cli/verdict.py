"""Words the result of `formalize`, level by level. No level speaks for the next."""

from dataclasses import asdict
from typing import Any

from ludolog.services.formalize import FormalizedStory
from ludolog.wording import counted


def _unaccounted(done: FormalizedStory) -> list[str]:
    return list(done.story.quotations) if done.story and not done.trusted else []


def verdict_lines(done: FormalizedStory) -> list[str]:
    result, story = done.result, done.story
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
        "Trusted": _trust(done),
    }
    lines += [f"{name + ':':11}{answer}" for name, answer in levels.items()]
    lines += [f"  warning: {finding.message}" for finding in (story.findings if story else ())]
    lines += [f"  unsure: {doubt}" for doubt in done.doubts]
    lines += [f"  not accounted for: {sentence}" for sentence in _unaccounted(done)]
    return lines


def _trust(done: FormalizedStory) -> str:
    if not done.trusted:
        return "no: compare the game with the story yourself" if done.result.playable else "no"
    draft = done.result.draft
    return "yes: two readings gave this game" if draft and draft.confirmed else "yes"


def usage_line(done: FormalizedStory) -> str:
    model, last, method = done.model, done.last_reply, done.result.method
    usage, attempts = done.result.usage, len(done.result.attempts)
    if last is None:
        return f"The {method} method read this story without asking {model}."
    parts = [f"Read by Ludolog's own rules, not by {model}"] if method == "rules" else [model, method]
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


def verdict_json(done: FormalizedStory) -> dict[str, Any]:
    result, story = done.result, done.story
    return {
        "method": result.method,
        "program": result.program,
        "refusal": result.refusal,
        "extracted": result.check is not None,
        "loads": result.loads,
        "playable": result.playable,
        "story_check": story
        and {
            "verdict": story.verdict,
            "warnings": [finding.message for finding in story.findings],
            "unaccounted": _unaccounted(done),
        },
        "unsure": list(done.doubts),
        "trusted": done.trusted,
        "diagnostics": [found.to_json(result.program) for found in result.diagnostics],
        "attempts": len(result.attempts),
        "usage": asdict(result.usage),
    }
