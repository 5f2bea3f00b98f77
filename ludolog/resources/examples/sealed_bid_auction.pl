% A sealed-bid, second-price auction. Bidding your own
% value is a weakly dominant action.

parameter(ann_value, 4).
parameter(bo_value, 2).

value(ann, V) :- parameter(ann_value, V).
value(bo, V) :- parameter(bo_value, V).

rival(ann, bo).
rival(bo, ann).

% Players who have control at once do not see each
% other's choice.
initial(s0).
initially(player(ann), s0).
initially(player(bo), s0).
initially(control(ann), s0).
initially(control(bo), s0).

legal(choice(P, Bid), S) :-
    holds(control(P), S),
    between(0, 5, Bid).

% A move is remembered, and uses up the mover's turn.
effect(did(P, Bid), choice(P, Bid), _).
abnormal(control(P), choice(P, _), _).

final(S) :-
    \+ holds(control(_), S).

% The winner pays the other's bid. A coin settles a tie,
% so each expects half of what winning brings.
finally(goal(P, U), S) :-
    rival(P, Q),
    holds(did(P, Own), S),
    holds(did(Q, Other), S),
    value(P, V),
    (   Own > Other
    ->  U is V - Other
    ;   Own =:= Other
    ->  U is (V - Other) / 2
    ;   U = 0
    ).
