:- module(ludolog_steadfast, [all_fluents/5]).

/** <module> Listing the fluents that initially/2 or effect/3 give, where a list tells the whole truth.

The paper's holds/2 asks about one fluent at a time, often already bound. Asking with the fluent unbound
gives the same answers only if the rules never test it early, as `effect(control(Q), choice(P, _), _) :-
Q \= P` does. This interpreter throws `unlisted` when they do.
*/

:- use_module(library(lists), [append/3, member/2]).
:- use_module(loader, [defines/2]).

%!  all_fluents(+Program, +Rules, ?Fluent, +Goal, -Fluents:difference_list) is det.
all_fluents(Program, Rules, Fluent, Goal, Fluents-Rest) :-
    findall(Fluent, (resolve(Goal, Fluent, Program, Rules), must_be_ground(Fluent)), Fluents, Rest).

must_be_ground(Fluent) :-
    (   ground(Fluent) -> true ; ludolog_hidden:visible(Fluent), throw(unlisted) ).

resolve(Goal, Fluent, Program, Rules) :-
    clause(Rules:Goal, Body),
    (   Body == true
    ->  true
    ;   Body = (ludolog_hidden:cuts, _)  % a cut would hide answers that a bound fluent reaches
    ->  throw(unlisted)
    ;   prove(Body, Fluent, Program, Rules)
    ).

prove((First, Second), Fluent, Program, Rules) :-
    !,
    prove(First, Fluent, Program, Rules),
    prove(Second, Fluent, Program, Rules).
prove(Goal, Fluent, _, Rules) :-
    independent(Goal, Fluent),
    !,
    call(Rules:Goal).
prove((If -> Then ; Else), Fluent, Program, Rules) :-
    !,
    (   \+ independent(If, Fluent) -> throw(unlisted)
    ;   call(Rules:If) -> prove(Then, Fluent, Program, Rules)
    ;   prove(Else, Fluent, Program, Rules)
    ).
prove((Either ; Or), Fluent, Program, Rules) :-
    Either \= (_ *-> _),
    !,
    (   prove(Either, Fluent, Program, Rules) ; prove(Or, Fluent, Program, Rules) ).
prove(Goal, Fluent, Program, Rules) :-
    (   defines(Program, Goal) -> resolve(Goal, Fluent, Program, Rules)
    ;   steady(Goal, Fluent) -> call(Rules:Goal)
    ;   throw(unlisted)
    ).

independent(Goal, Fluent) :-
    term_variables(Fluent, Open),
    (   Open == []
    ->  true
    ;   term_variables(Goal, Used),
        \+ ( member(A, Open), member(B, Used), A == B )
    ).

%   A built-in whose answers are the same whether its output is bound before or after.
steady(Qualified, Fluent) :-
    strip_module(Qualified, _, Goal),
    Goal =.. [Name|Arguments],
    (   memberchk(Name, [=, is, member, append, select, nth0, nth1, between, succ, plus, length, reverse,
                         last, visible, opened])
    ->  true
    ;   memberchk(Name, [as_bag, aggregate_all, setof, sort, msort, sum_list, sumlist, max_list, min_list,
                         numlist, delete, subtract, atom_concat, atomic_list_concat]),
        append(Inputs, [_], Arguments),
        independent(Inputs, Fluent)
    ).
