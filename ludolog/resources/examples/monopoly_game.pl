% Market entry. The threat of a price war is not credible.

% The moves so far, whose turn it is, and their options.
turn([], nova, [stay_out, enter]).
turn([enter], oldmill, [share, fight]).

% A whole play, then the payoffs of Nova and Oldmill.
% Payoffs are profits.
payoff([stay_out], 0, 2).
payoff([enter, share], 2, 1).
payoff([enter, fight], -1, -1).

initial(s0).
initially(player(nova), s0).
initially(player(oldmill), s0).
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

finally(goal(nova, U), S) :-
    holds(played(Moves), S),
    payoff(Moves, U, _).
finally(goal(oldmill, U), S) :-
    holds(played(Moves), S),
    payoff(Moves, _, U).
