% Battle of the standards. A battle of the sexes between
% firms that need one plug.

% Volta's action, Ampere's action, then their payoffs.
% Payoffs are crowns for each bicycle.
payoff(round, round, 3, 2).
payoff(round, flat, 0, 0).
payoff(flat, round, 0, 0).
payoff(flat, flat, 2, 3).

% Players who have control at once do not see each
% other's choice.
initial(s0).
initially(player(volta), s0).
initially(player(ampere), s0).
initially(control(volta), s0).
initially(control(ampere), s0).

possible(choice(P, round), S) :-
    holds(player(P), S).
possible(choice(P, flat), S) :-
    holds(player(P), S).

legal(choice(P, Action), S) :-
    possible(choice(P, Action), S),
    holds(control(P), S).

% A move is remembered, and uses up the mover's turn.
effect(did(P, Action), choice(P, Action), _).
abnormal(control(P), choice(P, _), _).

final(S) :-
    holds(did(volta, _), S),
    holds(did(ampere, _), S).

outcome(UA, UB, S) :-
    holds(did(volta, A), S),
    holds(did(ampere, B), S),
    payoff(A, B, UA, UB).

finally(goal(volta, U), S) :- outcome(U, _, S).
finally(goal(ampere, U), S) :- outcome(_, U, S).
