initial(s0).
initially(control(ida), s0).
initially(control(jon), s0).
initially(control(kai), s0).

jars(heath, 18).
jars(orchard, 12).

legal(choice(P, A), S) :- holds(control(P), S), jars(A, _).
effect(did(P, A), choice(P, A), _).
abnormal(control(P), choice(P, _), _).
final(S) :- \+ holds(control(_), S).

finally(goal(P, U), S) :-
    holds(did(P, A), S),
    setof(Q, holds(did(Q, A), S), Sharers),
    length(Sharers, N),
    jars(A, Total),
    U is Total rdiv N.
