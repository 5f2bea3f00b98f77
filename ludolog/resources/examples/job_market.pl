% Job-market signalling. A degree teaches nothing, but it
% costs an able worker less than an ordinary one.

% The worker's type and choice, the employer's offer, then
% their payoffs.
payoff(able, study, manager, 5, 1).
payoff(able, study, clerk, 1, 0).
payoff(able, skip, manager, 6, 1).
payoff(able, skip, clerk, 2, 0).
payoff(ordinary, study, manager, 1, 0).
payoff(ordinary, study, clerk, -3, 1).
payoff(ordinary, skip, manager, 6, 0).
payoff(ordinary, skip, clerk, 2, 1).

% Chance moves first, then the worker, then the employer.
initial(s0).
initially(player(worker), s0).
initially(player(employer), s0).
initially(control(nature), s0).

option(nature, able).
option(nature, ordinary).
option(worker, study).
option(worker, skip).
option(employer, manager).
option(employer, clerk).

legal(choice(P, Action), S) :-
    holds(control(P), S),
    option(P, Action).

probability(choice(nature, able), 0.4, _).
probability(choice(nature, ordinary), 0.6, _).

% The employer sees the worker's choice, and not the type.
view(employer, Signal, S) :-
    holds(did(worker, Signal), S).

effect(did(P, Action), choice(P, Action), _).
effect(control(worker), choice(nature, _), _).
effect(control(employer), choice(worker, _), _).
abnormal(control(P), choice(P, _), _).

final(S) :-
    holds(did(employer, _), S).

outcome(UW, UE, S) :-
    holds(did(nature, Type), S),
    holds(did(worker, Signal), S),
    holds(did(employer, Job), S),
    payoff(Type, Signal, Job, UW, UE).

finally(goal(worker, U), S) :- outcome(U, _, S).
finally(goal(employer, U), S) :- outcome(_, U, S).
