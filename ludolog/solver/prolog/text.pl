:- module(ludolog_text, [term_text/2, name_text/2, move_json/2, error_json/2]).

/** <module> Terms as text, since only text crosses to Python.
*/

:- use_module(library(apply), [maplist/3]).

%!  term_text(+Term, -Text:string) is det.
%   Text reads back as Term. Decimals are held as rationals, and written as decimals again.
term_text(Term, Text) :-
    (   cyclic_term(Term)
    ->  Text = "<a term that contains itself>"
    ;   copy_term_nat(Term, Copy),
        with_decimals(Copy, Shown),
        numbervars(Shown, 0, _, [singletons(true)]),
        format(string(Text), "~W", [Shown, [quoted(true), numbervars(true), max_depth(5000), priority(999)]])
    ).

with_decimals(Term, Shown) :-
    (   compound(Term)
    ->  compound_name_arguments(Term, Name, Arguments),
        maplist(with_decimals, Arguments, ShownArguments),
        compound_name_arguments(Shown, Name, ShownArguments)
    ;   rational(Term, _, Denominator), Denominator > 1, 10^9 mod Denominator =:= 0, abs(Term) < 10^6
    ->  Shown is float(Term)
    ;   Shown = Term
    ).

%!  name_text(+Term, -Name:string) is det.
%   What a game calls a player or an action.
name_text(Term, Name) :-
    (   ( atom(Term) ; string(Term) )
    ->  atom_string(Term, Name)
    ;   nonvar(Term), Term = namesake(Original, Count), integer(Count)
    ->  name_text(Original, Name)
    ;   term_text(Term, Name)
    ).

%!  move_json(+Move, -Json:list) is det.
%   [Term, PlayerTerm, Player, Action, Verb, ActionWithVerb]: choice(ann, hold) has the action "hold",
%   pass(ann) has "pass", and mark(x, 1, 2) has "mark(1,2)".
move_json(Move, [Term, PlayerTerm, PlayerName, Action, Verb, Long]) :-
    Move =.. [Functor, Player|Details],
    WithVerb =.. [Functor|Details],
    term_text(Move, Term),
    term_text(Player, PlayerTerm),
    name_text(Player, PlayerName),
    atom_string(Functor, Verb),
    name_text(WithVerb, Long),
    (   Details = [Only] -> name_text(Only, Action) ; Action = Long ).

%!  error_json(+Error, -Json:dict) is det.
%   The parts of an error that Python words. Prolog's own messages can run goals, so they are never used.
error_json(steps, _{error: steps}) :-
    !.
error_json(error(resource_error(What), _), _{error: Kind}) :-
    !,
    (   nonvar(What), What = tripwire(_, _) -> Kind = huge_number ; Kind = memory ).
error_json(error(Formal, Context), _{error: Kind, parts: Parts, inside: Inside}) :-
    Formal =.. [Kind|Arguments],
    maplist(term_text, Arguments, Parts),
    (   nonvar(Context), Context = context(Where, _), nonvar(Where), strip_module(Where, _, Name/Arity)
    ->  format(string(Inside), "~w/~w", [Name, Arity])
    ;   Inside = ""
    ).
