:- module(ludolog_list_fluents, [all_fluents/5]).

/** <module> Listing the fluents that initially/2 or effect/3 give, where a list tells the whole truth.

The paper's holds/2 asks about one fluent at a time, often already bound. Asking with the fluent unbound
gives the same answers only if the rules never test it early, as `effect(control(Q), choice(P, _), _) :-
Q \= P` does. This interpreter throws `unlisted` when they do.
*/

:- use_module(library(lists), [append/3, member/2]).
:- use_module(loader, [defines/2]).

%!  all_fluents(+Program, +Rules, ?Fluent, +Goal, -Fluents:difference_list) is det.
all_fluents(Program, Rules, Fluent, Goal, Fluents-Rest) :-
    Context = in(Program, Rules, Fluent),
    findall(Fluent, (resolve(Goal, Fluent, Context), must_be_ground(Fluent)), Fluents, Rest).

must_be_ground(Fluent) :-
    (   ground(Fluent) -> true ; ludolog_hidden:visible(Fluent), throw(unlisted) ).

%   A cut is obeyed if the way to it leaves the fluent as open as it was. Otherwise a bound fluent might not
%   reach it, and it must make no difference instead: no answer of the same Kind may follow. Fluents are of a
%   kind if they have the same name, because a program with such cuts may ask only about fluents by name.
%   The answers of a helper are all of one kind.
resolve(Goal, Kind, Context) :-
    Context = in(_, Rules, Fluent),
    term_variables(Fluent, Open),
    Cut = cut(Kind, [], Open, Choice),
    prolog_current_choice(Choice),
    clause(Rules:Goal, Body),
    (   Body == true -> true ; prove(Body, Cut, Context) ),
    arg(2, Cut, Pruned),
    (   Pruned \== [], memberchk(Kind, Pruned) -> throw(unlisted) ; true ).

prove((First, Second), Cut, Context) :-
    !,
    prove(First, Cut, Context),
    prove(Second, Cut, Context).
prove(!, cut(_, _, Open, Choice), _) :-
    term_variables(Open, Still),
    Still == Open,
    !,
    prolog_cut_to(Choice).
prove(!, Cut, _) :-
    !,
    (   true
    ;   Cut = cut(Kind, Pruned, _, _),
        ( var(Kind) -> true ; functor(Kind, Name, Arity), functor(Any, Name, Arity) ),
        nb_setarg(2, Cut, [Any|Pruned]),
        fail
    ).
prove(ludolog_hidden:cuts_within, _, _) :-
    throw(unlisted).
prove(Goal, _, in(_, Rules, Fluent)) :-
    independent(Goal, Fluent),
    !,
    call(Rules:Goal).
prove((If -> Then ; Else), Cut, Context) :-
    !,
    Context = in(_, Rules, Fluent),
    (   \+ independent(If, Fluent) -> throw(unlisted)
    ;   call(Rules:If) -> prove(Then, Cut, Context)
    ;   prove(Else, Cut, Context)
    ).
prove((Either ; Or), Cut, Context) :-
    Either \= (_ *-> _),
    !,
    (   prove(Either, Cut, Context) ; prove(Or, Cut, Context) ).
prove(Goal, _, Context) :-
    Context = in(Program, Rules, Fluent),
    (   defines(Program, Goal) -> resolve(Goal, helper, Context)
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
                         last, visible, opened, agree, named])
    ->  true
    ;   memberchk(Name, [as_bag, aggregate_all, setof, sort, msort, sum_list, sumlist, max_list, min_list,
                         numlist, delete, subtract, atom_concat, atomic_list_concat]),
        append(Inputs, [_], Arguments),
        independent(Inputs, Fluent)
    ).
