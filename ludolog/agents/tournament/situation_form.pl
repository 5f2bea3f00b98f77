% Puts a round to a strategy of the form select(Me, Rival, Situation, Move), which is renamed choose/4.
select(_, Past, Luck, Action) :- choose(me, rival, round(Past, Luck), Action).

initial(round([], 0)).
initially(last_move(me, Move), round([Move-_|_], _)).
initially(last_move(rival, Move), round([_-Move|_], _)).
initially(default_move(me, Move), round(_, _)) :- cooperative(Move).
initially(default_move(rival, Move), round(_, _)) :- their_cooperative(Move).
initially(luck(Luck), round(_, Luck)).
initially(player(Player), round(_, _)) :- member(Player, [me, rival]).

possible(move(me, Move), _) :- my_action(Move).
possible(move(rival, Move), _) :- their_action(Move).
opposite_move(Move, Other) :- my_action(Move), my_action(Other), Other \== Move.

% One round as a game, for strategies that look ahead with game/2.
legal(move(me, Move), round(_, _)) :- my_action(Move).
legal(move(rival, Move), do(_, round(_, _))) :- their_action(Move).
effect(did(Player, Move), move(Player, Move), _).
abnormal(_, _, _) :- fail.
final(do(_, do(_, round(_, _)))).
finally(outcome(me, Mine, U, rival, Theirs, V), do(move(_, Theirs), do(move(_, Mine), _))) :-
    payoff(Mine, Theirs, U, V).
finally(outcome(rival, Theirs, V, me, Mine, U), do(move(_, Theirs), do(move(_, Mine), _))) :-
    payoff(Mine, Theirs, U, V).
finally(goal(me, U), do(move(_, Theirs), do(move(_, Mine), _))) :- payoff(Mine, Theirs, U, _).
finally(goal(rival, V), do(move(_, Theirs), do(move(_, Mine), _))) :- payoff(Mine, Theirs, _, V).
