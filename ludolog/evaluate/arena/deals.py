"""Deal or No Deal as recorded trials."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from itertools import product
from typing import Any

from ludolog.agents.deal import rules as deal
from ludolog.agents.deal.belief import Learning, score_belief
from ludolog.agents.deal.raw import RawNegotiator
from ludolog.agents.deal.referee import DEFAULT_ROUNDS, SIDES, DealResult, Negotiator, negotiate
from ludolog.agents.deal.rules import Scenario
from ludolog.agents.deal.workflow import ExactJudge, Judge, ModelJudge, RandomJudge, WorkflowNegotiator
from ludolog.agents.model_client import ReplyCache
from ludolog.agents.person import Person
from ludolog.agents.seats import AgentSpec
from ludolog.agents.transcript import Seat
from ludolog.errors import InputError
from ludolog.evaluate.arena.deal_report import deal_report, meta_report
from ludolog.evaluate.arena.plan import ArenaPlan, Seating, model_names, require_trials, seats_person
from ludolog.runs.trials import Trial, TrialContext
from ludolog.tasks import ignore

_RANDOM_DRAWS = 4


@dataclass(frozen=True)
class DealRules:
    rounds: int = DEFAULT_ROUNDS
    first: int = 0
    """The side that makes the first offer."""
    learning: Learning = field(default_factory=Learning)
    chat: bool = False
    """Whether models are asked for a sentence with each move."""
    temperature: float = 0.0
    seed: int = 0


def choose_scenarios(
    path: str | None, *, count: int | None = None, fair_only: bool = False, seed: int = 0
) -> list[Scenario]:
    """The first `count` from a file (all by default), or that many generated ones (20 by default)."""
    if path is None:
        count = count or 20
        # Most generated scenarios have a fair split, so twice as many leave enough.
        scenarios = deal.generate_scenarios(
            min(2 * count + 20, deal.MAX_SCENARIOS) if fair_only else count, seed
        )
    else:
        scenarios = deal.read_scenarios(path)
    if fair_only:
        scenarios = [scenario for scenario in scenarios if deal.fair_offers(scenario)]
    if not scenarios:
        raise InputError(
            f"No scenario in {path} has an envy-free split. Run them all, not only the fair ones."
        )
    return scenarios[:count]


def plan_deals(scenarios: Sequence[Scenario], agents: Sequence[AgentSpec], rules: DealRules) -> ArenaPlan:
    caches: dict[str, ReplyCache] = {}
    trials = _trials(scenarios, [agents], rules, caches)
    return ArenaPlan(trials, partial(deal_report, agents), caches, seats_person(agents))


def plan_meta_game(scenarios: Sequence[Scenario], agents: Sequence[AgentSpec], rules: DealRules) -> ArenaPlan:
    """Each of two models with the workflow and without it, in all four pairings."""
    if len(agents) != len(SIDES) or not all(agent.is_model for agent in agents):
        raise InputError("The meta-game plays models with and without the workflow. Give both seats a model.")
    ways = [(replace(agent, kind="workflow"), replace(agent, kind="raw")) for agent in agents]
    caches: dict[str, ReplyCache] = {}
    trials = _trials(scenarios, list(product(*ways)), rules, caches)
    return ArenaPlan(trials, partial(meta_report, agents), caches, False)


def _trials(
    scenarios: Sequence[Scenario],
    pairings: Sequence[Sequence[AgentSpec]],
    rules: DealRules,
    caches: dict[str, ReplyCache],
) -> list[Trial]:
    require_trials(len(scenarios) * len(pairings))
    for agents in pairings:
        if len(agents) != len(SIDES):
            raise InputError(f"A negotiation takes two agents, not {len(agents)}. Name one for each side.")
        if any(agent.kind == "strategy" for agent in agents):
            raise InputError(
                "A Prolog strategy plays matrix games. To negotiate, use a model, exact or random."
            )
    return [
        Trial(
            {"kind": "deal", **asdict(scenario), "agents": [asdict(a) for a in agents], **asdict(rules)},
            model_names(agents),
            partial(_work, scenario, agents, rules, caches),
        )
        for scenario in scenarios
        for agents in pairings
    ]


def _work(
    scenario: Scenario,
    agents: Sequence[AgentSpec],
    rules: DealRules,
    caches: dict[str, ReplyCache],
    context: TrialContext,
) -> dict[str, Any]:
    seating = Seating(agents, context, f"{rules.seed}/{scenario.id}", rules.temperature, caches)
    seated = [_negotiator(seating, side, rules) for side in range(len(SIDES))]
    result = negotiate(
        scenario, seated, rounds=rules.rounds, first=rules.first, cancel=context.cancel, on_event=seating.hear
    )
    return {
        **_ending(scenario, result),
        "random_decisions": [_at_random(scenario, rules, seating, draw) for draw in range(_RANDOM_DRAWS)],
        "best_fair_total": deal.best_fair_total(scenario),
        "highest_total": deal.best_total(scenario),
        "distance": scenario.distance,
        "beliefs": [
            asdict(score_belief(agent.belief, scenario.values[1 - side], scenario.counts))
            for side, agent in enumerate(seated)
            if isinstance(agent, WorkflowNegotiator) and agent.belief
        ],
        "transcript": seating.written(),
    }


def _ending(scenario: Scenario, result: DealResult) -> dict[str, Any]:
    offer = result.offer
    return {
        "ending": result.ending,
        "rounds": result.rounds,
        "illegal_tries": result.illegal_tries,
        "shares": offer.shares if offer else None,
        "scores": scenario.scores(offer) if offer else (0, 0),
        "envy_free": offer is not None and deal.envy_free(scenario, offer),
        "pareto_optimal": offer is not None and deal.pareto_optimal(scenario, offer),
    }


def _at_random(scenario: Scenario, rules: DealRules, seating: Seating, draw: int) -> dict[str, Any]:
    """The same scenario under the workflow, with every decision of both sides left to chance."""
    judge = RandomJudge(seating.dice(f"random {draw}"))
    sides = [
        WorkflowNegotiator(judge, Seat(side, name, ignore), rules.learning) for side, name in enumerate(SIDES)
    ]
    cancel = seating.context.cancel
    return _ending(
        scenario, negotiate(scenario, sides, rounds=rules.rounds, first=rules.first, cancel=cancel)
    )


def _negotiator(seating: Seating, side: int, rules: DealRules) -> Negotiator:
    seat = Seat(side, SIDES[side], seating.hear)
    judge: Judge
    match seating.agents[side].kind:
        case "person":
            return Person(seat, seating.context.cancel)
        case "raw":
            return RawNegotiator(seating.client(side), rules.chat)
        case "workflow":
            judge = ModelJudge(seating.client(side), rules.chat)
        case "random":
            judge = RandomJudge(seating.dice(side))
        case _:
            judge = ExactJudge()
    return WorkflowNegotiator(judge, seat, rules.learning)
