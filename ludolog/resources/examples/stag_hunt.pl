% Stag hunt. The big prize needs both; the small one is
% safe.

% Ida's action, Jon's action, then their payoffs.
% Payoffs are days of food.
payoff(stag, stag, 3, 3).
payoff(stag, hare, 0, 1).
payoff(hare, stag, 1, 0).
payoff(hare, hare, 1, 1).

% Players who have control at once do not see each
% other's choice.
initial(s0).
initially(player(ida), s0).
initially(player(jon), s0).
initially(control(ida), s0).
initially(control(jon), s0).

possible(choice(P, stag), S) :-
    holds(player(P), S).
possible(choice(P, hare), S) :-
    holds(player(P), S).

legal(choice(P, Action), S) :-
    possible(choice(P, Action), S),
    holds(control(P), S).

% A move is remembered, and uses up the mover's turn.
effect(did(P, Action), choice(P, Action), _).
abnormal(control(P), choice(P, _), _).

final(S) :-
    holds(did(ida, _), S),
    holds(did(jon, _), S).

outcome(UA, UB, S) :-
    holds(did(ida, A), S),
    holds(did(jon, B), S),
    payoff(A, B, UA, UB).

finally(goal(ida, U), S) :- outcome(U, _, S).
finally(goal(jon, U), S) :- outcome(_, U, S).
