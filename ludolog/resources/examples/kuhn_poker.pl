% Kuhn poker. Chance and hidden cards; worth -1/18 to the
% first player.

rank(jack, 1).
rank(queen, 2).
rank(king, 3).

% Each deal: its name, Ann's card and Bo's card.
deal(jack_queen, jack, queen).
deal(jack_king, jack, king).
deal(queen_jack, queen, jack).
deal(queen_king, queen, king).
deal(king_jack, king, jack).
deal(king_queen, king, queen).

% The betting so far, whose turn it is, and their options.
turn([], ann, [check, bet]).
turn([check], bo, [check, bet]).
turn([bet], bo, [fold, call]).
turn([check, bet], ann, [fold, call]).

initial(s0).
initially(player(ann), s0).
initially(player(bo), s0).
initially(shuffled, s0).

legal(choice(nature, Deal), S) :-
    holds(shuffled, S),
    deal(Deal, _, _).
legal(choice(P, Action), S) :-
    holds(betting(Moves), S),
    turn(Moves, P, Actions),
    member(Action, Actions).

probability(choice(nature, _), 1/6, _).

% A player sees their own card and the betting, no more.
view(P, seen(Card, Moves), S) :-
    holds(card(P, Card), S),
    holds(betting(Moves), S).

effect(card(ann, Card), choice(nature, Deal), _) :-
    deal(Deal, Card, _).
effect(card(bo, Card), choice(nature, Deal), _) :-
    deal(Deal, _, Card).
effect(betting([]), choice(nature, _), _).
effect(betting(Longer), choice(_, Action), S) :-
    holds(betting(Moves), S),
    append(Moves, [Action], Longer).

abnormal(shuffled, choice(nature, _), _).
abnormal(betting(_), choice(_, _), _).

final(S) :-
    holds(betting(Moves), S),
    \+ turn(Moves, _, _).

% The betting, who takes the pot, and the chips won.
result([bet, fold], ann, 1, _).
result([check, bet, fold], bo, 1, _).
result([check, check], P, 1, S) :- higher(P, S).
result([bet, call], P, 2, S) :- higher(P, S).
result([check, bet, call], P, 2, S) :- higher(P, S).

higher(P, S) :-
    holds(card(P, Own), S),
    holds(card(_, Other), S),
    rank(Own, High),
    rank(Other, Low),
    High > Low.

finally(goal(P, U), S) :-
    holds(player(P), S),
    holds(betting(Moves), S),
    result(Moves, Winner, Chips, S),
    (   P == Winner
    ->  U = Chips
    ;   U is -Chips
    ).
