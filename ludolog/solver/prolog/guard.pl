:- module(ludolog_guard, [with_guarded_rules/3]).

/** <module> A second copy of a program, for carrying fluents forward.

Its holds/2 reads the present situation's fluents from a list. Its clauses check, as hidden.pl explains,
that no answer depends on a hidden part of the history.
*/

:- use_module(library(apply), [include/3, maplist/4]).
:- use_module(library(lists), [member/2]).
:- use_module(library(occurs), [occurrences_of_var/3, sub_term/2]).
:- use_module(library(prolog_code), [comma_list/2]).
:- use_module(allowed, [higher_order/1]).
:- use_module(hidden, []).
:- use_module(loader, [with_module/2, declare/2, solver_clause/1, source_clause/3, defines/2]).
:- use_module(vet, [extended/3]).

:- meta_predicate with_guarded_rules(+, -, 0).

%!  with_guarded_rules(+Program, -Rules, :Goal) is semidet.
%   Calls Goal while the module Rules holds the copy.
with_guarded_rules(Program, Rules, Goal) :-
    with_module(Rules, (declare(Rules, Program.defined), add_rules(Program, Rules), Goal)).

add_rules(Program, Rules) :-
    findall(holds(F, S)-Body, solver_clause((holds(F, S) :- Body)), Ways),
    any_way(Ways, holds(Fluent, Situation), ByThePaper),
    Carried = ludolog_hidden:carried(Situation, Fluents),
    (   cuts_fluents(Program)
    ->  Listed = (ludolog_hidden:named(Fluent), lists:member(Fluent, Fluents))
    ;   Listed = lists:member(Fluent, Fluents)
    ),
    assertz(Rules:(holds(Fluent, Situation) :- ( Carried -> Listed ; ByThePaper ))),
    forall(lasting_clause(Clause), assertz(Rules:Clause)),
    forall(solver_clause((game(S, F) :- Body)), assertz(Rules:(game(S, F) :- Body))),
    forall(source_clause(Program, _, clause(Head, Body, _, _)),
           ( guarded_body(Body, in(Program, Rules, (Head :- Body)), Guarded),
             assertz(Rules:(Head :- Guarded))
           )).

%   The fluents that a move does not end. It runs for every move, and is faster beside abnormal/3.
lasting_clause('$lasting'([], _, _, [])).
lasting_clause(('$lasting'([Fluent|Old], Move, S, Lasting) :-
                    ( \+ abnormal(Fluent, Move, S) -> Lasting = [Fluent|Rest] ; Lasting = Rest ),
                    '$lasting'(Old, Move, S, Rest))).

cuts_fluents(Program) :-
    member(Head, [initially(_, _), effect(_, _, _), holds(_, _)]),
    arg(_, Program.clauses, clause(Written, Body, _, _)),
    subsumes_term(Head, Written),
    has_cut(Body).

has_cut(Body) :-
    sub_term(Cut, Body),
    Cut == !.

any_way([], _, fail).
any_way([holds(F, Pattern)-Body|Ways], holds(F, S), (S = Pattern, Body ; Others)) :-
    any_way(Ways, holds(F, S), Others).

guarded_body(Body, Context, Guarded) :-
    (   \+ has_cut(Body)
    ->  guarded(Body, Context, Guarded)
    ;   segments(Body, true, Context, Rest),
        comma_list(Body, Goals),
        (   member(Goal, Goals), Goal \== !, has_cut(Goal)
        ->  Guarded = (ludolog_hidden:cuts_within, Rest)
        ;   Guarded = Rest
        )
    ).

%   A cut commits to the first answer of the goals Before it.
segments(!, Before, Context, Guarded) :-
    !,
    segments((!, true), Before, Context, Guarded).
segments((!, After), Before, Context, (Check, Condition, !, Rest)) :-
    !,
    committed(Before, Context, Check, Condition),
    segments(After, true, Context, Rest).
segments(((First, Second), After), Before, Context, Guarded) :-
    !,
    segments((First, Second, After), Before, Context, Guarded).
segments((Goal, After), Before, Context, Guarded) :-
    !,
    segments(After, (Before, Goal), Context, Guarded).
segments(Last, Before, Context, Guarded) :-
    guarded((Before, Last), Context, Guarded).

committed(Goal, Context, ludolog_hidden:agree(Rules, Guarded, Kept), Guarded) :-
    Context = in(_, Rules, Clause),
    guarded(Goal, Context, Guarded),
    term_variables(Goal, Variables),
    include(occurs_outside(Goal, Clause), Variables, Kept).

occurs_outside(Goal, Clause, Variable) :-
    occurrences_of_var(Variable, Goal, Inside),
    occurrences_of_var(Variable, Clause, Everywhere),
    Everywhere > Inside.

guarded(Goal, in(Program, _, _), Goal) :-
    defines(Program, Goal),
    !.
guarded(!, in(_, _, (Head :- _)), (ludolog_hidden:visible(Head), !)) :-  % inside another construct
    !.
guarded((If -> Then ; Else), Context, (Check, ( Condition -> GuardedThen ; GuardedElse ))) :-
    !,
    committed(If, Context, Check, Condition),
    guarded(Then, Context, GuardedThen),
    guarded(Else, Context, GuardedElse).
guarded(Goal, Context, Guarded) :-
    spelled_out(Goal, Plain),
    !,
    guarded(Plain, Context, Guarded).
guarded(Goal, Context, Guarded) :-
    functor(Goal, Name, Arity),
    functor(Specification, Name, Arity),
    higher_order(Specification),
    !,
    Specification =.. [_|Modes],
    Goal =.. [_|Arguments],
    maplist(guarded_argument(Context), Modes, Arguments, GuardedArguments),
    Inner =.. [Name|GuardedArguments],
    around(Inner, Goal, Guarded).
guarded(Goal, _, Guarded) :-
    (   built_in(Goal, Known) -> Guarded = Known ; Guarded = (ludolog_hidden:visible(Goal), Goal) ).

spelled_out((If -> Then), (If -> Then ; fail)).
spelled_out(once(Goal), (Goal -> true ; fail)).
spelled_out(ignore(Goal), (Goal -> true ; true)).
spelled_out(aggregate_all(Bag, Goal, List), findall(Item, Goal, List)) :-
    nonvar(Bag),
    Bag = bag(Item).

guarded_argument(_, ?, Argument, Argument) :-
    !.
guarded_argument(Context, ^, Free^Goal, Free^Guarded) :-
    !,
    guarded_argument(Context, ^, Goal, Guarded).
guarded_argument(Context, Mode, Goal, Guarded) :-
    memberchk(Mode, [0, ^]),
    !,
    guarded(Goal, Context, Guarded).
guarded_argument(Context, Extra, Closure, Guarded) :-
    Context = in(Program, Rules, _),
    (   Closure = Parameters>>Body, is_list(Parameters), length(Parameters, Extra)
    ->  guarded(Body, Context, GuardedBody),
        Guarded = ludolog_guard:checked(Rules, lambda(Parameters, GuardedBody))
    ;   extended(Closure, Extra, Goal), defines(Program, Goal)
    ->  Guarded = Closure
    ;   Guarded = ludolog_guard:checked(Rules, closure(Closure))
    ).

:- public checked/3, checked/4, checked/5, checked/6.
checked(Rules, Callee, A) :- checked_call(Callee, [A], Rules).
checked(Rules, Callee, A, B) :- checked_call(Callee, [A, B], Rules).
checked(Rules, Callee, A, B, C) :- checked_call(Callee, [A, B, C], Rules).
checked(Rules, Callee, A, B, C, D) :- checked_call(Callee, [A, B, C, D], Rules).

% library(yall) would copy a lambda without its attributes, and so without the marks on what is hidden.
checked_call(lambda(Parameters, Body), Arguments, Rules) :-
    term_attvars(Parameters-Body, Marked),
    (   ludolog_hidden:known(Marked) -> true ; throw(unlisted) ),
    copy_term(Parameters-Body, Arguments-Goal),
    call(Rules:Goal).
checked_call(closure(Closure), Arguments, Rules) :-
    ludolog_hidden:visible(Closure-Arguments),
    Goal =.. [call, Closure|Arguments],
    call(Rules:Goal).

%!  around(+Inner, +Original, -Guarded) is det.
%   The checks that a higher-order goal needs for itself, once the goals inside it have theirs.
around(findall(Item, Goal, List), findall(_, Original, _),
       (findall(Item, Goal, Items), ludolog_hidden:as_bag(Original, Items, List))) :-
    !.
around(setof(Item, Goal, Set), setof(_, Original, _),
       (system:term_attvars(Original, Hidden), setof(Item, Hidden^Goal, Set), ludolog_hidden:visible(Set))) :-
    !.
around(Inner, _, (Inner, ludolog_hidden:visible(Result))) :-
    Inner = aggregate_all(Kind, _, Result),
    nonvar(Kind),
    memberchk(Kind, [count, sum(_), max(_), min(_), set(_)]),
    !.
around(Inner, _, Inner) :-
    functor(Inner, Name, _),
    memberchk(Name, [(','), (;), (*->), (\+), not, forall, call, maplist, foldl]),
    !.
around(Inner, Original, (Check, Inner)) :-
    Original =.. [Name, Test, List|_],
    memberchk(Name, [include, exclude, partition]),
    !,
    (   Test = _>>_ -> Tested = List ; Tested = Test-List ),  % a lambda is copied, so it binds nothing
    Check = ( ludolog_hidden:known(Tested) -> true ; ludolog_hidden:visible(Original) ).
around(Inner, Original, (ludolog_hidden:visible(Original), Inner)).

%!  built_in(+Goal, -Guarded) is semidet.
%   Built-ins that need less than visible/1.
built_in(Goal, Goal) :-  % these only unify, or raise an error at a hidden variable
    functor(Goal, Name, _),
    memberchk(Name, [true, fail, false, =, \=, is, <, >, =<, >=, =:=, =\=, append, select]).
built_in(ground(Term), ludolog_hidden:known(Term)).
built_in(Goal, (ludolog_hidden:exposed(Term), Goal)) :-
    Goal =.. [Name, Term],
    memberchk(Name, [var, nonvar, atom, atomic, number, integer, compound]).
built_in(Goal, (ludolog_hidden:comparable(A, B), Goal)) :-
    Goal =.. [Name, A, B],
    memberchk(Name, [==, \==, dif]).
built_in(Goal, (ludolog_hidden:opened(List, Items), ludolog_hidden:visible(Items), Opened)) :-
    Goal =.. [Name, List, Result],
    memberchk(Name, [length, sort, msort, sum_list, sumlist, max_list, min_list]),
    Opened =.. [Name, Items, Result].
built_in(member(Item, List), (ludolog_hidden:opened(List, Items), member(Item, Items))).
built_in(Goal, (ludolog_hidden:opened_for(Sought, List, Items), Opened)) :-
    Goal =.. [Name, Sought, List],
    memberchk(Name, [memberchk, subset]),
    Opened =.. [Name, Sought, Items].
