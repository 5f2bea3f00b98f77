% Tit for tat: cooperate first, then do what the other player last did.
select(_, [], _, Action) :-
    cooperative(Action).
select(_, [_-Theirs|_], _, Theirs) :-
    my_action(Theirs), !.

% Where the two players' actions have different names, answer in kind.
select(_, [_-Theirs|_], _, Action) :-
    (   their_cooperative(Theirs)
    ->  cooperative(Action)
    ;   punishing(Action)
    ).
