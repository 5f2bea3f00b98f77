% Stag hunt at sea. The safe choice pays more when it is
% made alone.

% Sela's action, Tor's action, then their payoffs.
% Payoffs are baskets of fish.
payoff(row, row, 3, 3).
payoff(row, shore, 0, 2).
payoff(shore, row, 2, 0).
payoff(shore, shore, 1, 1).

% Players who have control at once do not see each
% other's choice.
initial(s0).
initially(player(sela), s0).
initially(player(tor), s0).
initially(control(sela), s0).
initially(control(tor), s0).

possible(choice(P, row), S) :-
    holds(player(P), S).
possible(choice(P, shore), S) :-
    holds(player(P), S).

legal(choice(P, Action), S) :-
    possible(choice(P, Action), S),
    holds(control(P), S).

% A move is remembered, and uses up the mover's turn.
effect(did(P, Action), choice(P, Action), _).
abnormal(control(P), choice(P, _), _).

final(S) :-
    holds(did(sela, _), S),
    holds(did(tor, _), S).

outcome(UA, UB, S) :-
    holds(did(sela, A), S),
    holds(did(tor, B), S),
    payoff(A, B, UA, UB).

finally(goal(sela, U), S) :- outcome(U, _, S).
finally(goal(tor, U), S) :- outcome(_, U, S).
