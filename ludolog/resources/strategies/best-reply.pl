% Best reply: play what would have paid most against the other player's last action.
% In the first round, expect cooperation.
select(_, [], _, Action) :-
    their_cooperative(Theirs),
    best_reply(Theirs, Action).
select(_, [_-Theirs|_], _, Action) :-
    best_reply(Theirs, Action).

best_reply(Theirs, Action) :-
    payoff(Action, Theirs, Payoff, _),
    \+ ( payoff(_, Theirs, Other, _), Other > Payoff ).
