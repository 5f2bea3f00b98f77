initial(s0).
initially(control(ferry), s0).
initially(control(harbour), s0).

action(ferry, sail_early).
action(ferry, sail_late).
action(harbour, dredge).
action(harbour, postpone).

legal(choice(P, A), S) :- holds(control(P), S), action(P, A).
effect(did(P, A), choice(P, A), _).
abnormal(control(P), choice(P, _), _).
final(S) :- \+ holds(control(_), S).

% payoff(Ferry's action, Harbour's action, Ferry's utility, Harbour's utility)
payoff(sail_early, dredge, -8, -3).
payoff(sail_early, postpone, 6, 1).
payoff(sail_late, dredge, 2, 4).
payoff(sail_late, postpone, 2, -5).

result(U1, U2, S) :- holds(did(ferry, A1), S), holds(did(harbour, A2), S), payoff(A1, A2, U1, U2).
finally(goal(ferry, U), S) :- result(U, _, S).
finally(goal(harbour, U), S) :- result(_, U, S).
