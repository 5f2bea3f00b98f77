% Constant: always play the action that holds the other player lowest.
select(_, _, _, Action) :-
    punishing(Action).
