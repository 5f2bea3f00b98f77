initial(s0).
initially(control(poet), s0).

action(poet, submit).
action(poet, withhold).
action(editor, print).
action(editor, shelve).

legal(choice(P, A), S) :- holds(control(P), S), action(P, A).
effect(did(P, A), choice(P, A), _).
effect(control(editor), choice(poet, submit), _).
abnormal(control(P), choice(P, _), _).
final(S) :- \+ holds(control(_), S).

% payoff(Actions in order, Poet's utility, Editor's utility)
payoff([withhold], 1, 0).
payoff([submit, print], 7, 3).
payoff([submit, shelve], -2, 1).

played([], s0).
played(As, do(choice(_, A), S)) :- played(Earlier, S), append(Earlier, [A], As).
finally(goal(poet, U), S) :- played(As, S), payoff(As, U, _).
finally(goal(editor, U), S) :- played(As, S), payoff(As, _, U).
