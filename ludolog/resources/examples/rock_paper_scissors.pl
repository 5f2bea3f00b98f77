% Rock, paper, scissors. Three actions each, and one mixed
% equilibrium.

% Uma's action, Vik's action, then their payoffs.
% Payoffs are points.
payoff(rock, rock, 0, 0).
payoff(rock, paper, -1, 1).
payoff(rock, scissors, 1, -1).
payoff(paper, rock, 1, -1).
payoff(paper, paper, 0, 0).
payoff(paper, scissors, -1, 1).
payoff(scissors, rock, -1, 1).
payoff(scissors, paper, 1, -1).
payoff(scissors, scissors, 0, 0).

% Players who have control at once do not see each
% other's choice.
initial(s0).
initially(player(uma), s0).
initially(player(vik), s0).
initially(control(uma), s0).
initially(control(vik), s0).

possible(choice(P, rock), S) :-
    holds(player(P), S).
possible(choice(P, paper), S) :-
    holds(player(P), S).
possible(choice(P, scissors), S) :-
    holds(player(P), S).

legal(choice(P, Action), S) :-
    possible(choice(P, Action), S),
    holds(control(P), S).

% A move is remembered, and uses up the mover's turn.
effect(did(P, Action), choice(P, Action), _).
abnormal(control(P), choice(P, _), _).

final(S) :-
    holds(did(uma, _), S),
    holds(did(vik, _), S).

outcome(UA, UB, S) :-
    holds(did(uma, A), S),
    holds(did(vik, B), S),
    payoff(A, B, UA, UB).

finally(goal(uma, U), S) :- outcome(U, _, S).
finally(goal(vik, U), S) :- outcome(_, U, S).
