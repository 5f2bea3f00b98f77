"""Words the warnings about payoffs, with the fix that would mend each."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction

from ludolog.analysis.phrases import counted, history_phrase, listed, payoff_phrase, player_name
from ludolog.diagnostics import Span
from ludolog.game import Payoffs, show
from ludolog.storycheck.claims import Statement
from ludolog.storycheck.evidence import Breach
from ludolog.storycheck.matching import Matcher
from ludolog.storycheck.results import Code, Finding, Fix
from ludolog.storycheck.scene import Scene


def where(scene: Scene, outcomes: Sequence[int]) -> str:
    more = f" (and in {counted(len(outcomes) - 1, 'more outcome')})" if len(outcomes) > 1 else ""
    return f"when {history_phrase(scene.game, scene.histories[outcomes[0]]) or 'the game ends'}{more}"


def breach_findings(
    breaches: Sequence[Breach], statements: Sequence[Statement], matcher: Matcher
) -> list[Finding]:
    """One warning for each breach, except that all the wrong signs share one, and so one fix."""
    findings: list[Finding] = []
    for breach in breaches:
        finding = _finding(breach, matcher, _swap_for(breach, statements, matcher))
        if finding.fix is None or all(finding.fix != other.fix for other in findings):
            findings.append(finding)
    signs = [finding for finding in findings if finding.code == "story-sign" and finding.fix]
    if len(signs) < 2:
        return findings
    payoffs = {
        history: paid for finding in signs if finding.fix for history, paid in finding.fix.payoffs.items()
    }
    first = signs[0]
    assert first.fix
    message = f"{first.message} So it is with {counted(len(signs) - 1, 'other statement')} of the story."
    merged = Finding(first.code, message, first.span, tuple(payoffs), Fix(first.fix.label, payoffs))
    return [merged, *(finding for finding in findings if finding not in signs)]


def _swap_for(breach: Breach, statements: Sequence[Statement], matcher: Matcher) -> Payoffs | None:
    """For a story that gives one player's payoff at a time: the swap that suits all that it says there."""
    if len(breach.statement.claims) > 1 or len(breach.outcomes) > 1 or matcher.scene.size != 2:
        return None
    outcome = breach.outcomes[0]
    payoffs = matcher.scene.payoffs[outcome][::-1]
    after = matcher.after({outcome: payoffs})
    about_it = [s for s in statements if s.pinned and s.claims and outcome in s.outcomes]
    return payoffs if all(after.holds(s, outcome) for s in (breach.statement, *about_it)) else None


def _finding(breach: Breach, matcher: Matcher, swap: Payoffs | None) -> Finding:
    scene, statement = matcher.scene, breach.statement
    outcomes = breach.outcomes if breach.certain else _likeliest(breach, matcher)
    histories = tuple(scene.histories[outcome] for outcome in outcomes)
    values = [matcher.value(claim.amount) for claim in statement.claims]
    unpaid = [
        c.amount
        for c, value in zip(statement.claims, values, strict=True)
        if abs(value) not in scene.magnitudes
    ]
    told = listed([show(value) for value in values])
    if not outcomes:
        code: Code = "story-unpaid-number" if unpaid else "story-wrong-outcome"
        message = f"The story seems to give {told} here, but no outcome that fits the sentence pays that."
        return Finding(code, message, statement.span, tuple(scene.histories[o] for o in breach.outcomes))

    paid = scene.payoffs[outcomes[0]]
    mended = {scene.histories[outcome]: swap or matcher.mended(statement, outcome) for outcome in outcomes}
    wanted = mended[histories[0]]
    said = f"that {payoff_phrase(scene.game.players, wanted)}" if wanted else f"that the payoffs are {told}"
    in_game = payoff_phrase(scene.game.players, paid)
    contrast = f"the story seems to say {said} {where(scene, outcomes)}, but in the game {in_game}."
    span, label = statement.span, "Use the story's numbers"
    if wanted and sorted(wanted) == sorted(paid):
        code, opening = "story-wrong-player", "A payoff seems to go to the wrong player"
        label = "Swap the two payoffs" if _changes(paid, wanted) == 2 else label
    elif wanted and list(map(abs, wanted)) == list(map(abs, paid)):
        is_cost = any(new < 0 < old for new, old in zip(wanted, paid, strict=True))
        code = "story-sign"
        opening = "A loss or cost is paid as a gain" if is_cost else "A gain is paid as a loss"
        label = "Negate the costs" if is_cost else "Change the sign"
    elif unpaid:
        code, opening = (
            "story-unpaid-number",
            f"No outcome pays the story's {show(abs(matcher.value(unpaid[0])))}",
        )
    elif breach.holds_elsewhere:
        code, opening = (
            "story-unlike-outcomes",
            "One sentence treats several outcomes alike, and the game does not",
        )
    else:
        code, opening = "story-wrong-outcome", "These payoffs seem to belong to another outcome"
    payoffs = {history: new for history, new in mended.items() if new}
    return Finding(code, f"{opening}: {contrast}", span, histories, Fix(label, payoffs) if payoffs else None)


def _changes(old: Payoffs, new: Sequence[Fraction]) -> int:
    return sum(before != after for before, after in zip(old, new, strict=True))


def _likeliest(breach: Breach, matcher: Matcher) -> tuple[int, ...]:
    """The one outcome that has the statement's numbers, though in the wrong order or with the wrong sign."""
    sizes = {abs(matcher.value(claim.amount)) for claim in breach.statement.claims}
    alike = [o for o in breach.outcomes if set(map(abs, matcher.scene.payoffs[o])) == sizes]
    return tuple(alike) if len(alike) == 1 else ()


def constant_sum_findings(scene: Scene, said: Span) -> list[Finding]:
    """For a story that says that one's gain is the other's loss."""
    totals = [sum(payoffs, Fraction(0)) for payoffs in scene.payoffs]
    usual = Counter(totals).most_common(1)[0][0]
    odd = [outcome for outcome, total in enumerate(totals) if total != usual]
    if not odd:
        return []
    message = (
        f"The story seems to say that the payoffs always have the same sum, but they add up to "
        f"{show(totals[odd[0]])} {where(scene, odd[:1])}, and to {show(usual)} elsewhere."
    )
    return [Finding("story-unlike-outcomes", message, said, tuple(scene.histories[o] for o in odd))]


def unstated_findings(matcher: Matcher, sizes: Iterable[Fraction]) -> list[Finding]:
    scene, findings = matcher.scene, []
    for size in sorted(sizes):
        outcomes = [outcome for outcome, paid in enumerate(scene.payoffs) if size in map(abs, paid)]
        player = [*map(abs, scene.payoffs[outcomes[0]])].index(size)
        message = (
            f"The story never seems to give {show(scene.payoffs[outcomes[0]][player])}, which the game pays "
            f"{player_name(scene.game.players[player])} {where(scene, outcomes)}."
        )
        histories = tuple(scene.histories[outcome] for outcome in outcomes)
        findings.append(Finding("story-unstated-payoff", message, outcomes=histories))
    return findings
