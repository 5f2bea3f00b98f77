"""What each predicate of the game language means, for hints and for an editor's help."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PredicateHelp:
    signature: str
    summary: str
    example: str = ""

    @property
    def name(self) -> str:
        return self.signature.partition("(")[0]

    @property
    def arity(self) -> int:
        return self.signature.count(",") + 1 if "(" in self.signature else 0


def _table(*rows: tuple[str, ...]) -> dict[tuple[str, int], PredicateHelp]:
    return {(entry.name, entry.arity): entry for entry in (PredicateHelp(*row) for row in rows)}


LANGUAGE = _table(
    ("initial(S)", "S is the situation before any move.", "initial(s0)."),
    ("initially(Fluent, S)", "Fluent holds in the initial situation S.", "initially(control(ann), s0)."),
    (
        "legal(Move, S)",
        "Move may be made in S. All players with a legal move choose at the same time, unseen.",
        "legal(choice(P, M), S) :- possible(choice(P, M), S), holds(control(P), S).",
    ),
    (
        "effect(Fluent, Move, S)",
        "Making Move in S makes Fluent hold.",
        "effect(did(P, M), choice(P, M), _S).",
    ),
    (
        "abnormal(Fluent, Move, S)",
        "Making Move in S ends Fluent. Every other fluent goes on holding.",
        "abnormal(control(P), choice(P, _M), _S).",
    ),
    ("final(S)", "The game is over in S.", r"final(S) :- \+ holds(control(_), S)."),
    (
        "finally(Result, S)",
        "Result is true of the final situation S. goal(Player, Payoff) gives each player one number.",
        "finally(goal(ann, U), S) :- holds(did(ann, A), S), holds(did(bo, B), S), payoff(A, B, U, _).",
    ),
    (
        "probability(Move, P, S)",
        "Optional. `nature` makes Move in S with probability P. Without it, all are equally likely.",
        "probability(choice(nature, rain), 1r3, _S).",
    ),
    (
        "view(Player, View, S)",
        "Optional. Player cannot tell apart situations in which they have the same View.",
        "view(P, Card, S) :- holds(card(P, Card), S).",
    ),
    ("holds(Fluent, S)", "Supplied by Ludolog. Fluent is true in situation S.", "holds(control(P), s0)"),
    ("game(S, F)", "Supplied by Ludolog. Legal moves lead from S to the final situation F.", "game(s0, F)"),
)

TERMS = _table(
    ("choice(Player, Action)", "A move. Its first argument is who makes it.", "choice(ann, hold)"),
    ("do(Move, S)", "The situation after Move is made in S.", "do(choice(ann, hold), s0)"),
    ("goal(Player, Payoff)", "What Player gets at the end. More is better, so costs are negative."),
    ("player(Player)", "A fluent that names a player. Players are listed in the order of these."),
    ("control(Player)", "By custom, the fluent that says who may move."),
    ("did(Player, Action)", "By custom, the fluent that remembers a move."),
    ("possible(Move, S)", "By custom, a helper that lists the moves; legal/2 adds whose turn it is."),
    ("namesake(Name, N)", "A player or action shown as Name, for when another has that name already."),
    ("parameter(Name, Value)", "Optional. A number that a user may vary.", "parameter(fine, 2)."),
    ("title(Text)", "Optional. The name of the game.", "title('Stag hunt')."),
)

# Only goals may call these. A program's own predicate of the same name comes first.
EACH_OUTCOME = _table(
    ("each_outcome(S, F)", "As game/2, but with each outcome once, whatever the order within a stage."),
)
ANALYSIS = _table(
    ("nash(E, Payoffs)", "E names a Nash equilibrium, and Payoffs lists what the players expect."),
    ("subgame_perfect(E, Payoffs)", "E names a subgame-perfect equilibrium."),
    ("pure(E)", "Nobody mixes in the equilibrium E."),
    ("rounded(E)", "The equilibrium E is irrational, so its numbers are rounded."),
    ("equilibrium_move(E, Move, P, S)", "In E, Move has probability P at the information set of S."),
    ("equilibrium_outcome(E, F, P)", "E ends in the final situation F with probability P."),
    ("best_response(Player, Action, Others)", "Action is best against the list of the others' actions."),
    ("dominated(Player, Action, By, Round)", "Iterated strict dominance removes Action in that Round."),
    ("weakly_dominated(Player, Action, By, Round)", "Iterated weak dominance removes Action in that Round."),
)

# The most used of those that prolog/allowed.pl lists.
BUILT_INS = _table(
    ("member(Item, List)", "Item is in List."),
    ("memberchk(Item, List)", "Item is in List; only the first match counts."),
    ("append(Front, Back, Whole)", "Whole is Front followed by Back."),
    ("length(List, N)", "List has N items."),
    ("nth0(Index, List, Item)", "Item is at Index in List, counting from 0."),
    ("nth1(Index, List, Item)", "Item is at Index in List, counting from 1."),
    ("last(List, Item)", "Item is the last in List."),
    ("reverse(List, Reversed)", "Reversed is List backwards."),
    ("select(Item, List, Rest)", "Rest is List without one Item."),
    ("subtract(List, Unwanted, Rest)", "Rest is List without the items of Unwanted."),
    ("sort(List, Sorted)", "Sorted is List in order, without repeats."),
    ("msort(List, Sorted)", "Sorted is List in order, with its repeats."),
    ("sum_list(Numbers, Sum)", "Sum is the total of Numbers."),
    ("max_list(Numbers, Max)", "Max is the greatest of Numbers."),
    ("min_list(Numbers, Min)", "Min is the least of Numbers."),
    ("numlist(Low, High, List)", "List is the integers from Low to High."),
    ("between(Low, High, N)", "N is an integer from Low to High."),
    ("succ(N, Next)", "Next is N + 1."),
    ("findall(Template, Goal, List)", "List has Template for each proof of Goal."),
    ("setof(Template, Goal, Set)", "Set has each different Template for which Goal is true."),
    ("aggregate_all(Total, Goal, Result)", "Total is count, sum(X), max(X), min(X), bag(X) or set(X)."),
    ("forall(Condition, Goal)", "Goal is true whenever Condition is."),
    ("once(Goal)", "The first proof of Goal only."),
    ("maplist(Goal, List)", "Goal is true of each item of List."),
    ("maplist(Goal, List, Results)", "Goal relates each item of List to its result."),
    ("include(Goal, List, Kept)", "Kept has the items of List for which Goal is true."),
    ("exclude(Goal, List, Kept)", "Kept has the items of List for which Goal is false."),
    ("dif(A, B)", "A and B are different, even if they get their values later."),
    ("ground(Term)", "Term has no variables."),
)
