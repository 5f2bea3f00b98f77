% Prisoner's dilemma in years. The same dilemma told in
% costs, which are negative payoffs.

% Mara's action, Nils's action, then their payoffs.
% Years in prison are costs, so they are negative.
payoff(deny, deny, -1, -1).
payoff(deny, confess, -10, 0).
payoff(confess, deny, 0, -10).
payoff(confess, confess, -5, -5).

% Players who have control at once do not see each
% other's choice.
initial(s0).
initially(player(mara), s0).
initially(player(nils), s0).
initially(control(mara), s0).
initially(control(nils), s0).

possible(choice(P, deny), S) :-
    holds(player(P), S).
possible(choice(P, confess), S) :-
    holds(player(P), S).

legal(choice(P, Action), S) :-
    possible(choice(P, Action), S),
    holds(control(P), S).

% A move is remembered, and uses up the mover's turn.
effect(did(P, Action), choice(P, Action), _).
abnormal(control(P), choice(P, _), _).

final(S) :-
    holds(did(mara, _), S),
    holds(did(nils, _), S).

outcome(UA, UB, S) :-
    holds(did(mara, A), S),
    holds(did(nils, B), S),
    payoff(A, B, UA, UB).

finally(goal(mara, U), S) :- outcome(U, _, S).
finally(goal(nils, U), S) :- outcome(_, U, S).
