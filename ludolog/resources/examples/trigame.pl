% Three stages. The largest payoff is out of reach once
% each looks ahead.

% The moves so far, whose turn it is, and their options.
turn([], faye, [apples, pears]).
turn([apples], gus, [juice, cider]).
turn([apples, juice], faye, [export, local]).
turn([apples, cider], faye, [export, local]).
turn([pears], gus, [juice, cider]).
turn([pears, juice], faye, [export, local]).
turn([pears, cider], faye, [export, local]).

% A whole play, then the payoffs of Faye and Gus.
% Payoffs are earnings.
payoff([apples, juice, export], 20, 3).
payoff([apples, juice, local], 0, 4).
payoff([apples, cider, export], 2, 5).
payoff([apples, cider, local], 3, 4).
payoff([pears, juice, export], 1, 5).
payoff([pears, juice, local], 4, 10).
payoff([pears, cider, export], 2, 1).
payoff([pears, cider, local], 3, 2).

initial(s0).
initially(player(faye), s0).
initially(player(gus), s0).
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

finally(goal(faye, U), S) :-
    holds(played(Moves), S),
    payoff(Moves, U, _).
finally(goal(gus, U), S) :-
    holds(played(Moves), S),
    payoff(Moves, _, U).
