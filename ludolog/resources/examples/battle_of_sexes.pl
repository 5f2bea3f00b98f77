% Battle of the sexes. Both want to meet, and they differ
% on where.

% Lena's action, Omar's action, then their payoffs.
% Payoffs are points of enjoyment.
payoff(concert, concert, 2, 1).
payoff(concert, cinema, 0, 0).
payoff(cinema, concert, 0, 0).
payoff(cinema, cinema, 1, 2).

% Players who have control at once do not see each
% other's choice.
initial(s0).
initially(player(lena), s0).
initially(player(omar), s0).
initially(control(lena), s0).
initially(control(omar), s0).

possible(choice(P, concert), S) :-
    holds(player(P), S).
possible(choice(P, cinema), S) :-
    holds(player(P), S).

legal(choice(P, Action), S) :-
    possible(choice(P, Action), S),
    holds(control(P), S).

% A move is remembered, and uses up the mover's turn.
effect(did(P, Action), choice(P, Action), _).
abnormal(control(P), choice(P, _), _).

final(S) :-
    holds(did(lena, _), S),
    holds(did(omar, _), S).

outcome(UA, UB, S) :-
    holds(did(lena, A), S),
    holds(did(omar, B), S),
    payoff(A, B, UA, UB).

finally(goal(lena, U), S) :- outcome(U, _, S).
finally(goal(omar, U), S) :- outcome(_, U, S).
