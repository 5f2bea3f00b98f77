% Win-stay, lose-shift: repeat an action that paid at least what cooperation does,
% and otherwise go on to the next action.
select(_, [], _, Action) :-
    cooperative(Action).
select(_, [Mine-Theirs|_], _, Action) :-
    (   won(Mine, Theirs)
    ->  Action = Mine
    ;   next_action(Mine, Action)
    ).

won(Mine, Theirs) :-
    payoff(Mine, Theirs, Earned, _),
    cooperative(Ours),
    their_cooperative(Yours),
    payoff(Ours, Yours, Hoped, _),
    Earned >= Hoped.

next_action(Action, Next) :-
    findall(Each, my_action(Each), [First|Rest]),
    append([First|Rest], [First], Ring),
    append(_, [Action, Next|_], Ring).
