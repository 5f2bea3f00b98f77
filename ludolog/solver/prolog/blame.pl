:- module(ludolog_blame, [raised_fault/5]).

/** <module> Which clause an error or a loop comes from.
*/

:- use_module(bounds, [attempt/3]).
:- use_module(loader, [clause_number/2, defines/2]).
:- use_module(state, [fault/4]).
:- use_module(text, [error_json/2]).

%!  raised_fault(+Program, +Error, +Question, +History, -Fault:dict) is det.
%   The fault of rules that raised Error when Question was put to them.
raised_fault(Program, Error, Question0, History, Fault) :-
    (   Question0 = once(Question) -> true ; Question = Question0 ),
    Deepest = deepest(none),
    attempt(descend(Program, Question, [], Deepest), 1_000_000, _),
    (   Deepest = deepest(Number), Number \== none
    ->  arg(Number, Program.clauses, clause(Head, _, _, From-To)),
        Place = [From, To]
    ;   Head-Place = Question-[]
    ),
    functor(Head, Name, Arity),
    atom_string(Name, Text),
    error_json(Error, Json),
    fault(raised, History, Json.put(_{name: Text, arity: Arity, places: Place}), Fault).

%   Follows the failing call down, until it reaches a built-in or a clause that it has been through.
descend(Program, Goal, Passed, Deepest) :-
    Module = Program.module,
    defines(Program, Goal),
    catch(( clause(Module:Goal, Body, Reference), run(Body, Module, Reference), fail ),
          culprit(Clause, Call),
          true),
    nonvar(Clause),
    (   clause_number(Clause, Number) -> nb_setarg(1, Deepest, Number) ; true ),
    \+ memberchk(Clause, Passed),
    descend(Program, Call, [Clause|Passed], Deepest).

run((First, Second), Module, Clause) :-
    !,
    run(First, Module, Clause),
    run(Second, Module, Clause).
run(\+ Goal, Module, Clause) :-
    !,
    \+ run(Goal, Module, Clause).
run(!, _, _) :-
    !,
    ( true ; throw(culprit(_, _)) ).
run(Goal, Module, Clause) :-
    (   attempt(forall(Module:Goal, true), 50_000, raised(_))
    ->  throw(culprit(Clause, Goal))
    ;   call(Module:Goal)
    ).
