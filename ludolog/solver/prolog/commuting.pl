:- module(ludolog_commuting, [has_plain_moves/1, commute/2]).

/** <module> Proof that the order of a stage's moves cannot change the fluents that hold after it.

A move is plain if what it starts and ends depends on the move alone, and not on the situation. Plain moves
commute unless one ends a fluent that another starts. That is one test for each pair of moves, in place of
playing every combination in every order.
*/

:- use_module(library(lists), [member/2, select/3]).
:- use_module(library(occurs), [occurrences_of_var/3]).
:- use_module(bounds, [attempt/3]).
:- use_module(loader, [program_clause/3]).

%!  has_plain_moves(+Program) is semidet.
%   No rule for effect/3 or abnormal/3 uses the situation, and nothing else starts a fluent after a move.
has_plain_moves(Program) :-
    \+ program_clause(Program, holds(_, _), _),
    \+ program_clause(Program, initially(_, do(_, _)), _),
    \+ ( member(Goal, [effect(_, _, _), abnormal(_, _, _)]),
         program_clause(Program, Goal, Number),
         arg(Number, Program.clauses, clause(Head, Body, _, _)),
         arg(3, Head, Situation),
         \+ ( var(Situation), occurrences_of_var(Situation, Head-Body, 1) )
       ).

%!  commute(+Program, +Turns) is semidet.
%   Turns are Player-Moves. Only at the level `opaque` is a situation nothing but its fluents.
commute(Program, Turns) :-
    get_dict(level, Program, opaque),
    get_dict(effects, Program, Effects),
    get_dict(rules, Program, Rules),
    get_dict(steps, Program, Steps),
    forall(( select(_-Moves, Turns, Others), member(Move, Moves) ),
           ( trie_lookup(Effects, Move, Started),
             attempt(ends_one(Rules, Others, Started), Steps, false)
           )).

ends_one(Rules, Turns, Fluents) :-
    member(Fluent, Fluents),
    member(_-Moves, Turns),
    member(Move, Moves),
    Rules:abnormal(Fluent, Move, _).
