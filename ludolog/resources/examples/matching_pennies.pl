% Matching pennies. No pure equilibrium: each must keep
% the other guessing.

% Eve's action, Odo's action, then their payoffs.
% Payoffs are pennies won or lost.
payoff(heads, heads, 1, -1).
payoff(heads, tails, -1, 1).
payoff(tails, heads, -1, 1).
payoff(tails, tails, 1, -1).

% Players who have control at once do not see each
% other's choice.
initial(s0).
initially(player(eve), s0).
initially(player(odo), s0).
initially(control(eve), s0).
initially(control(odo), s0).

possible(choice(P, heads), S) :-
    holds(player(P), S).
possible(choice(P, tails), S) :-
    holds(player(P), S).

legal(choice(P, Action), S) :-
    possible(choice(P, Action), S),
    holds(control(P), S).

% A move is remembered, and uses up the mover's turn.
effect(did(P, Action), choice(P, Action), _).
abnormal(control(P), choice(P, _), _).

final(S) :-
    holds(did(eve, _), S),
    holds(did(odo, _), S).

outcome(UA, UB, S) :-
    holds(did(eve, A), S),
    holds(did(odo, B), S),
    payoff(A, B, UA, UB).

finally(goal(eve, U), S) :- outcome(U, _, S).
finally(goal(odo, U), S) :- outcome(_, U, S).
