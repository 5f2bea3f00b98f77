% Wait or go. Someone has to give way at the bridge.

% Kim's action, Lars's action, then their payoffs.
% Payoffs are points gained or lost.
payoff(wait, wait, 0, 0).
payoff(wait, go, 0, 2).
payoff(go, wait, 2, 0).
payoff(go, go, -4, -4).

% Players who have control at once do not see each
% other's choice.
initial(s0).
initially(player(kim), s0).
initially(player(lars), s0).
initially(control(kim), s0).
initially(control(lars), s0).

possible(choice(P, wait), S) :-
    holds(player(P), S).
possible(choice(P, go), S) :-
    holds(player(P), S).

legal(choice(P, Action), S) :-
    possible(choice(P, Action), S),
    holds(control(P), S).

% A move is remembered, and uses up the mover's turn.
effect(did(P, Action), choice(P, Action), _).
abnormal(control(P), choice(P, _), _).

final(S) :-
    holds(did(kim, _), S),
    holds(did(lars, _), S).

outcome(UA, UB, S) :-
    holds(did(kim, A), S),
    holds(did(lars, B), S),
    payoff(A, B, UA, UB).

finally(goal(kim, U), S) :- outcome(U, _, S).
finally(goal(lars, U), S) :- outcome(_, U, S).
