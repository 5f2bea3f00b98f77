% Tic-tac-toe. 255,168 plays from a page of rules; best
% play is a draw.

square(top_left).
square(top).
square(top_right).
square(left).
square(centre).
square(right).
square(bottom_left).
square(bottom).
square(bottom_right).

% Rows, columns and diagonals.
line(top_left, top, top_right).
line(left, centre, right).
line(bottom_left, bottom, bottom_right).
line(top_left, left, bottom_left).
line(top, centre, bottom).
line(top_right, right, bottom_right).
line(top_left, centre, bottom_right).
line(top_right, centre, bottom_left).

opponent(xena, otto).
opponent(otto, xena).

initial(s0).
initially(player(xena), s0).
initially(player(otto), s0).
initially(control(xena), s0).
initially(empty(Square), s0) :- square(Square).

legal(choice(P, Square), S) :-
    holds(control(P), S),
    square(Square),
    holds(empty(Square), S).

% A move marks its square and passes the turn.
effect(marked(Square, P), choice(P, Square), _).
effect(control(Next), choice(P, _), _) :-
    opponent(P, Next).

abnormal(empty(Square), choice(_, Square), _).
abnormal(control(P), choice(P, _), _).

wins(P, S) :-
    line(A, B, C),
    holds(marked(A, P), S),
    holds(marked(B, P), S),
    holds(marked(C, P), S).

final(S) :-
    (   wins(_, S)
    ->  true
    ;   \+ holds(empty(_), S)
    ).

finally(goal(P, U), S) :-
    opponent(P, Other),
    (   wins(P, S)
    ->  U = 1
    ;   wins(Other, S)
    ->  U = -1
    ;   U = 0
    ).
