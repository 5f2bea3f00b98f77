:- module(ludolog_step, [situation_after/3]).

/** <module> One situation, for stepping through a play by hand.
*/

:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [append/3, list_to_set/2, member/2]).
:- use_module(blame, [raised_fault/5]).
:- use_module(payoffs, [exact_number/2]).
:- use_module(play, [at_level/5]).
:- use_module(reader, [read_clauses/5]).
:- use_module(state).
:- use_module(text, [move_json/2, name_text/2, term_text/2]).

%!  situation_after(+Moves:list(string), +Program, -Json:dict) is det.
situation_after(Moves, Program, Json) :-
    (   at_level(Program, history, inf, describe(Moves), done(Json))
    ->  true
    ;   at_level(Program, paper, inf, describe(Moves), Result),
        (   Result = raised(Error, Question, History)
        ->  raised_fault(Program, Error, Question, History, Json)
        ;   arg(1, Result, Json)
        )
    ).

describe(Moves, Program, _{term: Term, final: Final, legal: Legal, fluents: Texts, payoffs: Payoffs}) :-
    first_state(Program, Start),
    foldl(play_move(Program), Moves, Start, State),
    history(State, History),
    term_text(History, Term),
    ask(Program, State, Fluent, holds(Fluent, S), S, Fluents),
    maplist(term_text, Fluents, Texts),
    (   is_final(Program, State)
    ->  Final-Legal = true-[],
        payoffs(Program, State, Fluents, Payoffs)
    ;   Final-Payoffs = false-[],
        legal_moves(Program, State, Options),
        maplist(move_json, Options, Legal)
    ).

play_move(Program, Text, State, Next) :-
    string_concat(Text, "\n.", Clause),
    (   read_clauses(Clause, Program.module, Program.limits.max_nesting, [read(Move, _, _, _)], _),
        ground(Move),
        \+ is_final(Program, State),
        legal_moves(Program, State, Legal),
        memberchk(Move, Legal)
    ->  next_state(Program, State, Move, Next)
    ;   history(State, History),
        stop(illegal, History, _{move: Text})
    ).

payoffs(Program, State, Fluents, Payoffs) :-
    findall(P, member(player(P), Fluents), Declared),
    history(State, History),
    movers(History, [], Movers),
    catch(ask(Program, State, P, finally(goal(P, _), S), S, Paid), raised(_, _, _), Paid = []),
    append(Movers, Paid, Others),
    append(Declared, Others, All),
    list_to_set(All, Players),
    findall(Row, (member(Player, Players), ground(Player), payoff(Program, State, Player, Row)), Rows),
    list_to_set(Rows, Payoffs).

movers(History, Later, Movers) :-
    (   History = do(Move, Earlier), compound(Move), arg(1, Move, Player)
    ->  movers(Earlier, [Player|Later], Movers)
    ;   Movers = Later
    ).

payoff(Program, State, Player, [Name, Amount]) :-
    Player \== nature,
    ask(Program, State, U, finally(goal(Player, U), S), S, Terms),
    member(Term, Terms),
    exact_number(Term, Number),
    rational(Number, Numerator, Denominator),
    name_text(Player, Name),
    format(string(Amount), "~d/~d", [Numerator, Denominator]).
