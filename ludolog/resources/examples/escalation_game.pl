% Escalation. Looking ahead to the quarrel keeps the
% peace.

% The moves so far, whose turn it is, and their options.
turn([], rosa, [accept, complain]).
turn([complain], sven, [concede, resist]).
turn([complain, resist], rosa, [withdraw, sue]).

% A whole play, then the payoffs of Rosa and Sven.
% Payoffs are points of standing in the village.
payoff([accept], 0, 0).
payoff([complain, concede], 1, -2).
payoff([complain, resist, withdraw], -2, 1).
payoff([complain, resist, sue], -1, -1).

initial(s0).
initially(player(rosa), s0).
initially(player(sven), s0).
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

finally(goal(rosa, U), S) :-
    holds(played(Moves), S),
    payoff(Moves, U, _).
finally(goal(sven, U), S) :-
    holds(played(Moves), S),
    payoff(Moves, _, U).
