% Hawk and dove. Holding firm pays, unless the other holds
% firm too.

% Pia's action, Rex's action, then their payoffs.
% Payoffs are hours gained or lost.
payoff(yield, yield, 0, 0).
payoff(yield, hold, -1, 1).
payoff(hold, yield, 1, -1).
payoff(hold, hold, -10, -10).

% Players who have control at once do not see each
% other's choice.
initial(s0).
initially(player(pia), s0).
initially(player(rex), s0).
initially(control(pia), s0).
initially(control(rex), s0).

possible(choice(P, yield), S) :-
    holds(player(P), S).
possible(choice(P, hold), S) :-
    holds(player(P), S).

legal(choice(P, Action), S) :-
    possible(choice(P, Action), S),
    holds(control(P), S).

% A move is remembered, and uses up the mover's turn.
effect(did(P, Action), choice(P, Action), _).
abnormal(control(P), choice(P, _), _).

final(S) :-
    holds(did(pia, _), S),
    holds(did(rex, _), S).

outcome(UA, UB, S) :-
    holds(did(pia, A), S),
    holds(did(rex, B), S),
    payoff(A, B, UA, UB).

finally(goal(pia, U), S) :- outcome(U, _, S).
finally(goal(rex, U), S) :- outcome(_, U, S).
