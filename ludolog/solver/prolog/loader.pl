:- module(ludolog_loader,
          [ with_program/5, with_module/2, declare/2, game_predicates/1, solver_clause/1, outline/2,
            defines/2, source_clause/3, program_clause/3, clause_number/2
          ]).

/** <module> Reads and vets a program, and asserts it into a module that is thrown away afterwards.

A loaded program is a dict:
  - module: where its clauses are, beside game/2 and holds/2
  - clauses: a term whose arguments are clause(Head, Body, HeadPosition-BodyPosition, From-To)
  - defined: an assoc from Name/Arity to the place of the first clause, or to `declared`
  - issues, and runs: whether none of the issues is an error
  - limits: the request
*/

:- use_module(library(apply), [convlist/3, foldl/4, maplist/3]).
:- use_module(library(assoc), [assoc_to_keys/2, assoc_to_list/2, get_assoc/3, ord_list_to_assoc/2]).
:- use_module(library(lists), [append/2, member/2]).
:- use_module(library(modules), [in_temporary_module/3]).
:- use_module(reader, [read_clauses/5, issue/4, argument_positions/3]).
:- use_module(features, [feature_issues/4]).
:- use_module(vet, [goal_issues//3, head_problem/2, directive//3, sandbox_issues/3]).

:- meta_predicate with_program(+, +, +, -, 0), with_module(-, 0).

%!  clause_number(?Reference, ?Number) is nondet.
%   The asserted clause is that argument of its program's `clauses`.
:- thread_local clause_number/2.

%!  solver_clause(?Clause) is nondet.
%   The paper's solver. A test holds rules.py to these.
solver_clause((game(F, F) :- final(F))).
solver_clause((game(S, F) :- \+ final(S), legal(M, S), game(do(M, S), F))).
solver_clause((holds(F, S) :- initially(F, S))).
solver_clause((holds(F, do(M, S)) :- effect(F, M, S))).
solver_clause((holds(F, do(M, S)) :- holds(F, S), \+ abnormal(F, M, S))).

game_predicates([initial/1, initially/2, legal/2, effect/3, abnormal/3, final/1, finally/2]).

%!  with_program(+Text, +Limits:dict, +Required:list, -Program:dict, :Goal) is semidet.
%   Calls Goal while Text is loaded. If Program.runs is false, Goal must not call into it.
with_program(Text, Limits, Required, Program, Goal) :-
    with_module(Module, (load(Text, Limits, Required, Module, Program), Goal)).

load(Text, Limits, Required, Module, Program) :-
    read_clauses(Text, Module, Limits.max_nesting, Reads, ReadIssues),
    phrase(sort_out(Reads, Clauses, Declared), ClauseIssues),
    definitions(Clauses, Declared, Defined),
    phrase(foldl(body_issues(Defined), Clauses), CallIssues),
    convlist(missing(Clauses, Declared, Defined), Required, Missing),
    feature_issues(Text, Reads, Clauses, FeatureIssues),
    append([ReadIssues, ClauseIssues, FeatureIssues, CallIssues, Missing], Found),
    compound_name_arguments(Table, clauses, Clauses),
    Program = program{module: Module, clauses: Table, defined: Defined, issues: Issues, runs: Runs,
                      limits: Limits},
    declare(Module, Defined),
    install(Module, Defined, Clauses, Found, Issues, Runs).

%!  with_module(-Module, :Goal) is semidet.
%   Module is empty, and sees the allowed libraries.
with_module(Module, Goal) :-
    flag(ludolog_modules, Number, Number + 1),  % left to itself, it would seed a random name: 0.7 ms a thread
    atom_concat(ludolog_program_, Number, Module),
    in_temporary_module(Module, set_module(Module:base(ludolog_library)), ludolog_loader:once(Goal)).

%!  declare(+Module, +Defined:assoc) is det.
declare(Module, Defined) :-
    assoc_to_keys(Defined, Indicators),
    dynamic(Module:Indicators).

sort_out([], [], []) -->
    [].
sort_out([read(Term, Position, Place, _)|Reads], Clauses, Declared) -->
    (   { nonvar(Term), ( Term = (:- Directive) ; Term = (?- Directive) ) }
    ->  directive(Directive, Position, Indicators),
        { append([Indicators, Declared1], Declared), Clauses = Clauses1 }
    ;   { Declared = Declared1, split(Term, Position, Place, Clause) },
        (   { refusal(Clause, Kind) }
        ->  { issue(Kind, Place, _{}, Issue), Clauses = Clauses1 },
            [Issue]
        ;   { Clauses = [Clause|Clauses1] }
        )
    ),
    sort_out(Reads, Clauses1, Declared1).

split(Term, Position, Place, clause(Head, Body, HeadPosition-BodyPosition, Place)) :-
    (   nonvar(Term), Term = (Head :- Body)
    ->  argument_positions(Term, Position, [HeadPosition, BodyPosition])
    ;   subsumes_term((_ --> _), Term), catch(dcg_translate_rule(Term, Rule), error(_, _), fail)
    ->  ( Rule = (Head :- Body) -> true ; Head-Body = Rule-true ),
        HeadPosition-BodyPosition = Place-Place
    ;   Head-Body = Term-true,
        HeadPosition-BodyPosition = Position-Place
    ).

refusal(clause(Head, _, _, _), Kind) :-
    head_problem(Head, Kind),
    !.
refusal(clause(Head, Body, _, _), solver_repeated) :-
    ( Head = holds(_, _) ; Head = game(_, _) ),
    solver_clause(Clause),
    Clause =@= (Head :- Body),
    !.
refusal(clause(game(_, _), _, _, _), solver_redefined).

definitions(Clauses, Declared, Defined) :-
    maplist(definition, Clauses, Written),
    game_predicates(Game),
    append([Declared, [game/2, holds/2], Game], Others),
    findall(Indicator-declared, member(Indicator, Others), Empty),
    append([Written, Empty], All),
    sort(1, @<, All, Firsts),
    ord_list_to_assoc(Firsts, Defined).

definition(clause(Head, _, _, Place), Name/Arity-Place) :-
    functor(Head, Name, Arity).

body_issues(Defined, clause(_, Body, _-Position, _)) -->
    (   { Body == true }
    ->  []
    ;   goal_issues(Defined, Body, Position)
    ).

% As in stock Prolog, the predicates behind holds/2 may be declared empty, or absent if nothing needs them.
missing(Clauses, Declared, Defined, Name/Arity, Issue) :-
    \+ get_assoc(Name/Arity, Defined, _-_),
    (   memberchk(Name/Arity, [initially/2, effect/3, abnormal/3])
    ->  \+ memberchk(Name/Arity, Declared),
        \+ playable_without_fluents(Clauses, Defined)
    ;   true
    ),
    issue(missing, 0-0, _{name: Name, arity: Arity}, Issue).

playable_without_fluents(Clauses, Defined) :-
    get_assoc(legal/2, Defined, _-_),
    \+ ( member(clause(_, Body, _, _), Clauses), mentions_holds(Body) ).

mentions_holds(Term) :-
    (   compound(Term)
    ->  ( compound_name_arity(Term, holds, _) -> true ; arg(_, Term, Part), mentions_holds(Part) )
    ;   Term == holds
    ).

install(Module, Defined, Clauses, Found, Issues, Runs) :-
    (   member(Issue, Found),
        \+ memberchk(Issue.kind, [singleton, lambda, solver_repeated, solver_redefined])
    ->  Issues = Found,
        Runs = false
    ;   forall(solver_clause(Clause), assertz(Module:Clause)),
        foldl(add_clause(Module), Clauses, 1, _),
        second_opinion(Module, Defined, Clauses, Refused),
        append([Found, Refused], Issues),
        ( Refused == [] -> Runs = true ; Runs = false )
    ).

add_clause(Module, clause(Head, Body, _, _), Number, Next) :-
    assertz(Module:(Head :- Body), Reference),
    assertz(clause_number(Reference, Number)),
    Next is Number + 1.

%   Most edits change a fact, and the sandbox has then passed these very rules already.
second_opinion(Module, Defined, Clauses, Refused) :-
    findall((Head :- Body), ( member(clause(Head, Body, _, _), Clauses), Body \== true ), Rules),
    assoc_to_keys(Defined, Own),
    variant_sha1(Own-Rules, Hash),
    (   get_flag(ludolog_passed_rules, Hash)
    ->  Refused = []
    ;   findall(Name/Arity, ( member((Head :- _), Rules), functor(Head, Name, Arity) ), Found),
        sort(Found, Indicators),
        foldl(either, Indicators, true, Everything),
        sandbox_issues(Module, Everything, Refused),
        ( Refused == [] -> set_flag(ludolog_passed_rules, Hash) ; true )
    ).

either(Name/Arity, Others, (Head ; Others)) :-
    functor(Head, Name, Arity).

%!  outline(+Program, -Rows) is det.
%   A row [Name, Arity, From, To] for each predicate with a clause in the text.
outline(Program, Rows) :-
    assoc_to_list(Program.defined, Pairs),
    findall([Text, Arity, From, To], (member(Name/Arity-(From-To), Pairs), atom_string(Name, Text)), Rows).

%!  defines(+Program, +Goal) is semidet.
%   Goal calls a predicate of the program or of the solver, and not a built-in.
defines(Program, Goal) :-
    functor(Goal, Name, Arity),
    get_assoc(Name/Arity, Program.defined, _).

%!  source_clause(+Program, ?Number, -Clause) is nondet.
%   A fresh copy of a clause of the text.
source_clause(Program, Number, Clause) :-
    arg(Number, Program.clauses, Original),
    copy_term(Original, Clause).

%!  program_clause(+Program, +Goal, -Number) is nondet.
%   The clauses of the text whose heads match Goal, found through Prolog's index. Goal stays as it is.
program_clause(Program, Goal, Number) :-
    copy_term_nat(Goal, Probe),
    Module = Program.module,
    clause(Module:Probe, _, Reference),
    clause_number(Reference, Number).
