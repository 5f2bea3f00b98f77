% Constant: always play one's part of the outcome that pays the pair most.
select(_, _, _, Action) :-
    cooperative(Action).
