% Public goods. Four neighbours; what each gives is
% multiplied, and then shared by all.

parameter(multiplier, 1.6).

neighbour(ada).
neighbour(ben).
neighbour(cleo).
neighbour(dev).

% Players who have control at once do not see each
% other's choice.
initial(s0).
initially(player(P), s0) :- neighbour(P).
initially(control(P), s0) :- neighbour(P).

legal(choice(P, Gift), S) :-
    holds(control(P), S),
    member(Gift, [0, 5, 10]).

% A move is remembered, and uses up the mover's turn.
effect(did(P, Gift), choice(P, Gift), _).
abnormal(control(P), choice(P, _), _).

final(S) :-
    \+ holds(control(_), S).

% What is kept of 10 coins, and a quarter of the fund.
finally(goal(P, U), S) :-
    holds(did(P, Own), S),
    aggregate_all(sum(Gift), holds(did(_, Gift), S), Fund),
    parameter(multiplier, M),
    U is 10 - Own + M * Fund / 4.
