% Hot and cold. What one gains the other forgoes, and the
% second mover has the last word.

% The moves so far, whose turn it is, and their options.
turn([], tess, [hot, cold]).
turn([hot], ugo, [station, beach]).
turn([cold], ugo, [station, beach]).

% A whole play, then the payoffs of Tess and Ugo.
% Payoffs are tips.
payoff([hot, station], 3, 2).
payoff([hot, beach], 2, 3).
payoff([cold, station], 1, 4).
payoff([cold, beach], 4, 1).

initial(s0).
initially(player(tess), s0).
initially(player(ugo), s0).
initially(played([]), s0).

legal(choice(P, Action), S) :-
    holds(played(Moves), S),
    turn(Moves, P, Actions),
    member(Action, Actions).

% Each move is added to the list, which everyone sees.
effect(played(Longer), choice(_, Action), S) :-
    holds(played(Moves), S),
    append(Moves, [Action], Longer).
abnormal(played(_), choice(_, _), _).

final(S) :-
    holds(played(Moves), S),
    \+ turn(Moves, _, _).

finally(goal(tess, U), S) :-
    holds(played(Moves), S),
    payoff(Moves, U, _).
finally(goal(ugo, U), S) :-
    holds(played(Moves), S),
    payoff(Moves, _, U).
