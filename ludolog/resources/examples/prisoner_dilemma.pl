% Prisoner's dilemma. Each gains by defecting, and both
% lose when both do.

% Ann's action, Bo's action, then their payoffs.
% Payoffs are coins earned.
payoff(cooperate, cooperate, 3, 3).
payoff(cooperate, defect, 0, 5).
payoff(defect, cooperate, 5, 0).
payoff(defect, defect, 1, 1).

% Players who have control at once do not see each
% other's choice.
initial(s0).
initially(player(ann), s0).
initially(player(bo), s0).
initially(control(ann), s0).
initially(control(bo), s0).

possible(choice(P, cooperate), S) :-
    holds(player(P), S).
possible(choice(P, defect), S) :-
    holds(player(P), S).

legal(choice(P, Action), S) :-
    possible(choice(P, Action), S),
    holds(control(P), S).

% A move is remembered, and uses up the mover's turn.
effect(did(P, Action), choice(P, Action), _).
abnormal(control(P), choice(P, _), _).

final(S) :-
    holds(did(ann, _), S),
    holds(did(bo, _), S).

outcome(UA, UB, S) :-
    holds(did(ann, A), S),
    holds(did(bo, B), S),
    payoff(A, B, UA, UB).

finally(goal(ann, U), S) :- outcome(U, _, S).
finally(goal(bo, U), S) :- outcome(_, U, S).
