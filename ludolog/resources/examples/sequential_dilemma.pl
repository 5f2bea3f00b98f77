% Sequential prisoner's dilemma. The second player sees
% what the first has done.

% Gil's action, Hana's action, then their payoffs.
% Payoffs are sacks of grain.
payoff(help, help, 3, 3).
payoff(help, refuse, 0, 5).
payoff(refuse, help, 5, 0).
payoff(refuse, refuse, 1, 1).

% Whoever has control moves first.
initial(s0).
initially(player(gil), s0).
initially(player(hana), s0).
initially(control(gil), s0).

possible(choice(P, help), S) :-
    holds(player(P), S).
possible(choice(P, refuse), S) :-
    holds(player(P), S).

legal(choice(P, Action), S) :-
    possible(choice(P, Action), S),
    holds(control(P), S).

% A move is remembered, and may hand control on.
effect(did(P, Action), choice(P, Action), _).
effect(control(hana), choice(gil, _), _).
abnormal(control(P), choice(P, _), _).

final(S) :-
    holds(did(gil, _), S),
    holds(did(hana, _), S).

outcome(UA, UB, S) :-
    holds(did(gil, A), S),
    holds(did(hana, B), S),
    payoff(A, B, UA, UB).

finally(goal(gil, U), S) :- outcome(U, _, S).
finally(goal(hana, U), S) :- outcome(_, U, S).
