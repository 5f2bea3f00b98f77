% Grim trigger: cooperate until the other player fails to, then punish for ever.
select(_, Past, _, Action) :-
    (   member(_-Theirs, Past),
        \+ their_cooperative(Theirs)
    ->  punishing(Action)
    ;   cooperative(Action)
    ).
