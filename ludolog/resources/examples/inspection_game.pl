% An inspection game. For which fine does dodging stop?
% Move the slider, and watch the equilibria.

parameter(fine, 10).
parameter(fare, 2).

% What the company does, the odds that it then catches a
% dodger, and what that costs it.
checks(patrol, 0.5, 1).
checks(relax, 0.1, 0).

% What the passenger expects to hand over.
expects(pay, _, Fare) :-
    parameter(fare, Fare).
expects(dodge, Odds, Sum) :-
    parameter(fine, Fine),
    Sum is Odds * Fine.

% Players who have control at once do not see each
% other's choice.
initial(s0).
initially(player(passenger), s0).
initially(player(company), s0).
initially(control(passenger), s0).
initially(control(company), s0).

option(passenger, pay).
option(passenger, dodge).
option(company, patrol).
option(company, relax).

legal(choice(P, Action), S) :-
    holds(control(P), S),
    option(P, Action).

% A move is remembered, and uses up the mover's turn.
effect(did(P, Action), choice(P, Action), _).
abnormal(control(P), choice(P, _), _).

final(S) :-
    \+ holds(control(_), S).

outcome(UP, UC, S) :-
    holds(did(passenger, A), S),
    holds(did(company, B), S),
    checks(B, Odds, Cost),
    expects(A, Odds, Sum),
    UP is -Sum,
    UC is Sum - Cost.

finally(goal(passenger, U), S) :- outcome(U, _, S).
finally(goal(company, U), S) :- outcome(_, U, S).
