% Random: every action is as likely as any other.
select(_, _, Luck, Action) :-
    findall(Each, my_action(Each), Actions),
    length(Actions, Count),
    Index is floor(Luck * Count),
    nth0(Index, Actions, Action).
