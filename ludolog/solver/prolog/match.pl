:- module(ludolog_match, [play_match/2]).

/** <module> A whole match between two strategies, each in a module of its own.
*/

:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [nth0/3]).
:- use_module(bounds, [attempt/3, finished/1]).
:- use_module(loader, [with_program/5]).
:- use_module(text, [error_json/2]).

%!  play_match(+Request:dict, -Result:dict) is det.
%   Result has the `rounds` played, each a pair of indices into `actions`, and the `fault` that ended them.
play_match(Request, Result) :-
    with_program(Request.program, Request, [select/4], First,
                 with_program(Request.opponent, Request, [select/4], Second,
                              match(Request, First, Second, Result))).

match(Request, First, Second, _{rounds: Rounds, fault: Fault}) :-
    maplist(maplist(text_term), Request.actions, [Actions1, Actions2]),
    Side1 = side(0, First, Actions1),
    Side2 = side(1, Second, Actions2),
    rounds(Request.lucks, 1, Side1-[], Side2-[], Rounds, Fault).

text_term(Text, Term) :-
    term_string(Term, Text).

rounds([], _, _, _, [], null).
rounds([[Luck1, Luck2]|Lucks], Round, Side1-Past1, Side2-Past2, Rounds, Fault) :-
    choice(Side1, Round, Past1, Luck1, Choice1),
    choice(Side2, Round, Past2, Luck2, Choice2),
    (   Choice1 = Index1-Action1, Choice2 = Index2-Action2
    ->  Rounds = [[Index1, Index2]|Later],
        ( Round mod 50 =:= 0 -> finished(50) ; true ),
        Next is Round + 1,
        rounds(Lucks, Next, Side1-[Action1-Action2|Past1], Side2-[Action2-Action1|Past2], Later, Fault)
    ;   Rounds = [],
        ( Choice1 = fault(Fault) -> true ; Choice2 = fault(Fault) )
    ).

%   Choice is Index-Action, or fault(Json). Luck comes in millionths.
choice(side(Side, Program, _), _, _, _, fault(_{side: Side, unloaded: true})) :-
    Program.runs \== true,
    !.
choice(side(Side, Program, Actions), Round, Past, Millionths, Choice) :-
    Luck is Millionths rdiv 1_000_000,
    Module = Program.module,
    attempt(legal_choice(Module, Round, Past, Luck, Actions, Chosen), Program.limits.rule_steps, Ended),
    (   Ended == true
    ->  Choice = Chosen
    ;   Ended = raised(Error)
    ->  error_json(Error, Json),
        Choice = fault(Json.put(side, Side))
    ;   Choice = fault(_{side: Side})
    ).

legal_choice(Module, Round, Past, Luck, Actions, Index-Action) :-
    Module:select(Round, Past, Luck, Action),
    nonvar(Action),
    nth0(Index, Actions, Action).
