% Draco. Up to three moves, with an early way out.

% The moves so far, whose turn it is, and their options.
turn([], wren, [novel, memoir]).
turn([novel], yates, [print, return]).
turn([novel, return], wren, [shorten, rewrite]).
turn([memoir], yates, [print, return]).
turn([memoir, return], wren, [shorten, rewrite]).

% A whole play, then the payoffs of Wren and Yates.
% Payoffs are earnings.
payoff([novel, print], 5, 5).
payoff([novel, return, shorten], 2, 2).
payoff([novel, return, rewrite], 3, 4).
payoff([memoir, print], 4, 5).
payoff([memoir, return, shorten], 5, 3).
payoff([memoir, return, rewrite], 2, 2).

initial(s0).
initially(player(wren), s0).
initially(player(yates), s0).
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

finally(goal(wren, U), S) :-
    holds(played(Moves), S),
    payoff(Moves, U, _).
finally(goal(yates, U), S) :-
    holds(played(Moves), S),
    payoff(Moves, _, U).
