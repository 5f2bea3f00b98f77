initial(s0).

initially(player(p1), s0).
initially(player(p2), s0).
initially(role(p1, row), s0).
initially(role(p2, col), s0).
initially(control(p1), s0).
initially(control(p2), s0).

possible(choice(P, keep_quiet), S) :- holds(player(P), S).
possible(choice(P, inform), S) :- holds(player(P), S).

legal(choice(P, M), S) :- possible(choice(P, M), S), holds(control(P), S).

effect(did(P, M), choice(P, M), _).

abnormal(control(P), choice(P, _), _).

final(S) :- ground(S), S = do(choice(_, _), do(choice(_, _), I)), initial(I).

% payoff(Row's move, Column's move, Row's utility, Column's utility)
payoff(keep_quiet, keep_quiet, 60, 60).
payoff(keep_quiet, inform, 5, 90).
payoff(inform, keep_quiet, 90, 5).
payoff(inform, inform, 25, 25).

finally(outcome(P1, M1, U1, P2, M2, U2), S) :-
    final(S),
    holds(role(P1, row), S), holds(did(P1, M1), S),
    holds(role(P2, col), S), holds(did(P2, M2), S),
    payoff(M1, M2, U1, U2).
finally(goal(P1, U1), S) :- finally(outcome(P1, _, U1, _, _, _), S).
finally(goal(P2, U2), S) :- finally(outcome(_, _, _, P2, _, U2), S).
