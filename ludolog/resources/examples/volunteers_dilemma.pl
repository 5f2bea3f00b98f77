% Volunteer's dilemma. Three players; one volunteer is
% enough for all.

% The actions of Ada, Ben and Cleo, then their payoffs.
% Payoffs are points of comfort.
payoff(call, call, call, 3, 3, 3).
payoff(call, call, wait, 3, 3, 4).
payoff(call, wait, call, 3, 4, 3).
payoff(call, wait, wait, 3, 4, 4).
payoff(wait, call, call, 4, 3, 3).
payoff(wait, call, wait, 4, 3, 4).
payoff(wait, wait, call, 4, 4, 3).
payoff(wait, wait, wait, 0, 0, 0).

% Players who have control at once do not see each
% other's choice.
initial(s0).
initially(player(ada), s0).
initially(player(ben), s0).
initially(player(cleo), s0).
initially(control(ada), s0).
initially(control(ben), s0).
initially(control(cleo), s0).

possible(choice(P, call), S) :-
    holds(player(P), S).
possible(choice(P, wait), S) :-
    holds(player(P), S).

legal(choice(P, Action), S) :-
    possible(choice(P, Action), S),
    holds(control(P), S).

% A move is remembered, and uses up the mover's turn.
effect(did(P, Action), choice(P, Action), _).
abnormal(control(P), choice(P, _), _).

final(S) :-
    holds(did(ada, _), S),
    holds(did(ben, _), S),
    holds(did(cleo, _), S).

outcome(UA, UB, UC, S) :-
    holds(did(ada, A), S),
    holds(did(ben, B), S),
    holds(did(cleo, C), S),
    payoff(A, B, C, UA, UB, UC).

finally(goal(ada, U), S) :- outcome(U, _, _, S).
finally(goal(ben, U), S) :- outcome(_, U, _, S).
finally(goal(cleo, U), S) :- outcome(_, _, U, S).
