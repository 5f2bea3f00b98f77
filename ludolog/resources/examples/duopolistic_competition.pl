% Duopoly. Six levels of output each; more output lowers
% the price.

% Alder's action, Birch's action, then their payoffs.
% Payoffs are profits.
payoff(idle, idle, 0, 0).
payoff(idle, trickle, 0, 9).
payoff(idle, low, 0, 14).
payoff(idle, medium, 0, 15).
payoff(idle, high, 0, 12).
payoff(idle, flood, 0, 5).
payoff(trickle, idle, 9, 0).
payoff(trickle, trickle, 7, 7).
payoff(trickle, low, 5, 10).
payoff(trickle, medium, 3, 9).
payoff(trickle, high, 1, 4).
payoff(trickle, flood, -1, -5).
payoff(low, idle, 14, 0).
payoff(low, trickle, 10, 5).
payoff(low, low, 6, 6).
payoff(low, medium, 2, 3).
payoff(low, high, -2, -4).
payoff(low, flood, -2, -5).
payoff(medium, idle, 15, 0).
payoff(medium, trickle, 9, 3).
payoff(medium, low, 3, 2).
payoff(medium, medium, -3, -3).
payoff(medium, high, -3, -4).
payoff(medium, flood, -3, -5).
payoff(high, idle, 12, 0).
payoff(high, trickle, 4, 1).
payoff(high, low, -4, -2).
payoff(high, medium, -4, -3).
payoff(high, high, -4, -4).
payoff(high, flood, -4, -5).
payoff(flood, idle, 5, 0).
payoff(flood, trickle, -5, -1).
payoff(flood, low, -5, -2).
payoff(flood, medium, -5, -3).
payoff(flood, high, -5, -4).
payoff(flood, flood, -5, -5).

% Players who have control at once do not see each
% other's choice.
initial(s0).
initially(player(alder), s0).
initially(player(birch), s0).
initially(control(alder), s0).
initially(control(birch), s0).

possible(choice(P, idle), S) :-
    holds(player(P), S).
possible(choice(P, trickle), S) :-
    holds(player(P), S).
possible(choice(P, low), S) :-
    holds(player(P), S).
possible(choice(P, medium), S) :-
    holds(player(P), S).
possible(choice(P, high), S) :-
    holds(player(P), S).
possible(choice(P, flood), S) :-
    holds(player(P), S).

legal(choice(P, Action), S) :-
    possible(choice(P, Action), S),
    holds(control(P), S).

% A move is remembered, and uses up the mover's turn.
effect(did(P, Action), choice(P, Action), _).
abnormal(control(P), choice(P, _), _).

final(S) :-
    holds(did(alder, _), S),
    holds(did(birch, _), S).

outcome(UA, UB, S) :-
    holds(did(alder, A), S),
    holds(did(birch, B), S),
    payoff(A, B, UA, UB).

finally(goal(alder, U), S) :- outcome(U, _, S).
finally(goal(birch, U), S) :- outcome(_, U, S).
