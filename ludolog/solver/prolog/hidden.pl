:- module(ludolog_hidden,
          [ hide/2, visible/1, exposed/1, comparable/2, known/1, agree/3, named/1, cuts_within/0,
            as_bag/3, opened/2, opened_for/3, carried/2, carry/2
          ]).

/** <module> Stand-ins for the parts of a history that two plays need not have in common.

Two plays may share one situation only if the rules cannot tell them apart. So the rules are given a
situation whose past is a hidden variable. Any look at it throws `looked`, and the play-out starts again
with more of the history in the open. The order of fluents also betrays the history, so a list whose
order comes from them is hidden too, as a bag.

guard.pl puts calls to these checks into the program's clauses.
*/

:- use_module(library(lists), [member/2]).

%!  hide(+What, -Variable) is det.
hide(What, Variable) :-
    put_attr(Variable, ludolog_hidden, What).

attr_unify_hook(bag(Items), Other) :-
    is_list(Other),
    length(Items, Count),
    \+ length(Other, Count),
    !,
    fail.
attr_unify_hook(_, _) :-
    throw(looked).

is_hidden(Variable) :-
    get_attr(Variable, ludolog_hidden, _).

has_hidden(Term) :-
    term_attvars(Term, Variables),
    member(Variable, Variables),
    is_hidden(Variable),
    !.

%!  carry(+Situation, +Fluents) is det.
%!  carried(+Situation, -Fluents) is semidet.
%   Fluents are what the paper's holds/2 proves in the present Situation, each as often as it does.
carry(Situation, Fluents) :-
    b_setval(ludolog_present, Situation-Fluents).

carried(Situation, Fluents) :-
    b_getval(ludolog_present, Present-Fluents),
    (   same_term(Situation, Present) -> true ; Situation =@= Present ).

%!  visible(+Term) is det.
%   Before a built-in that may look anywhere in Term.
visible(Term) :-
    (   ground(Term) -> true ; has_hidden(Term) -> throw(looked) ; true ).

%!  exposed(+Term) is det.
%   Before a built-in that looks only at the top of Term.
exposed(Term) :-
    (   is_hidden(Term) -> throw(looked) ; true ).

%!  comparable(+A, +B) is det.
%   Before a test for identity, such as S == s0.
comparable(A, B) :-
    (   ( atomic(A), ( atomic(B) ; surely_compound(B) ) ; atomic(B), surely_compound(A) )
    ->  true
    ;   visible(A-B)
    ).

surely_compound(Term) :-
    (   compound(Term) -> true ; get_attr(Term, ludolog_hidden, bag(_)) ).

%!  known(+Term) is semidet.
%   As ground/1: what is hidden is ground.
known(Term) :-
    term_variables(Term, Variables),
    \+ ( member(Variable, Variables), \+ is_hidden(Variable) ).

%!  agree(+Module, +Goal, +Kept) is det.
%   Before committing to Goal's first answer: any other answer would bind the variables in Kept alike.
agree(Module, Goal, Kept) :-
    (   \+ known(Kept),
        has_hidden(Goal),
        findall(Kept, Module:Goal, [First|Others]),
        member(Other, Others),
        Other \=@= First
    ->  throw(looked)
    ;   true
    ).

%!  cuts_within is det.
%   Marks a clause with a cut inside another construct, which list_fluents.pl does not follow.
cuts_within.

%!  named(+Fluent) is det.
%   Where cuts decide which fluents hold, a list of them answers only for a fluent that is asked by name.
named(Fluent) :-
    (   var(Fluent) -> throw(unlisted) ; true ).

%!  as_bag(+Goal, +Items, -List) is det.
%   List holds Goal's answers, and hides their order if that could depend on the history.
as_bag(Goal, Items, List) :-
    (   Items = [_, _|_], has_hidden(Goal), sort(Items, [_, _|_])
    ->  ( ground(Items) -> true ; throw(looked) ),
        msort(Items, Sorted),
        hide(bag(Sorted), Bag),
        List = Bag
    ;   List = Items
    ).

%!  opened(+List, -Items) is det.
%   For a built-in to which the order of List makes no difference.
opened(List, Items) :-
    (   get_attr(List, ludolog_hidden, bag(Sorted)) -> Items = Sorted ; Items = List ).

%!  opened_for(+Sought, +List, -Items) is det.
%   For a built-in that takes the first match for Sought, so that order matters unless Sought is ground.
opened_for(Sought, List, Items) :-
    (   ground(Sought) -> opened(List, Items) ; visible(List), Items = List ).
