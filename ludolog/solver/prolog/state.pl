:- module(ludolog_state,
          [ with_rules/3, first_state/2, next_state/4, state_key/3, history/2, moves_played/2,
            ask/6, holds_in/4, legal_moves/3, is_final/2, enter_history/2, stop/3, fault/4
          ]).

/** <module> Situations, and asking a program's rules about them.

`Program.level` says how a situation is shown to the rules. Each level gives the paper's answers or throws.

  | opaque  | do(Hidden, Hidden)             | Fluents are carried. Equal fluents are one situation. |
  | movers  | do(choice(P, Hidden), Earlier) | The same, if the players also moved in the same order. |
  | history | the whole history              | Fluents are carried, and nothing is shared. |
  | paper   | the whole history              | The paper's holds/2, as it stands. |

A state is state(Shown, History, Depth, Fluents, Movers).
*/

:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, list_to_set/2, member/2]).
:- use_module(bounds, [attempt/3]).
:- use_module(commuting, [has_plain_moves/1]).
:- use_module(guard, [with_guarded_rules/3]).
:- use_module(hidden, [hide/2, visible/1, carry/2]).
:- use_module(loader, [program_clause/3]).
:- use_module(list_fluents, [all_fluents/5]).
:- use_module(text, [move_json/2, term_text/2]).

:- meta_predicate with_rules(+, +, 1), holds_in(+, +, -, 0).

%!  with_rules(+Program, +Level, :Goal) is semidet.
%   Calls Goal with the program ready for play at Level. Throws `unlisted` or `looked` if Level is too coarse.
with_rules(Program, paper, Goal) :-
    !,
    call(Goal, Program.put(_{level: paper, rules: Program.module})).
with_rules(Program, Level, Goal) :-
    (   program_clause(Program, holds(_, _), _) -> Derives = true ; Derives = false ),
    Common = Program.put(_{level: Level, rules: Rules, derives: Derives}),
    (   has_plain_moves(Program) -> trie_new(Effects), Ready = Common.put(effects, Effects) ; Ready = Common ),
    with_guarded_rules(Program, Rules, call(Goal, Ready)).

%!  first_state(+Program, -State) is det.
first_state(Program, State) :-
    ask(Program, state(none, none, 0, [], []), Any, initial(Any), _, Starts),
    (   Starts = [Start], ground(Start)
    ->  true
    ;   maplist(term_text, Starts, Texts),
        stop(bad_start, none, _{starts: Texts})
    ),
    State = state(Start, Start, 0, Fluents, start),
    (   Program.level == paper
    ->  Fluents = []
    ;   Start = do(_, _)
    ->  throw(unlisted)
    ;   Given = initially(Fluent, Start),
        carrying(Program, Start, Given, all_fluents(Program, Program.rules, Fluent, Given, Fluents-[]))
    ).

%!  next_state(+Program, +State, +Move, -Next) is det.
next_state(Program, State, Move, state(Shown, do(Move, History), Depth, Fluents, Movers)) :-
    State = state(Before, History, Depth0, Fluents0, Movers0),
    Depth is Depth0 + 1,
    get_dict(level, Program, Level),
    shown(Level, Move, Depth, Before, Shown, Movers0, Movers),
    (   Level == paper
    ->  Fluents = []
    ;   carry(Before, Fluents0),
        Advance = advance(Program, Before, Fluents0, Move, Shown, Fluents),
        carrying(Program, History, effect(_, Move, History), Advance)
    ).

shown(opaque, _, Depth, _, do(Move, Earlier), _, []) :-
    hide(move(Depth), Move),
    hide(before(Depth), Earlier).
shown(movers, Move, Depth, Before, do(Outline, Before), Movers, [Name/Count-Player|Movers]) :-
    Move =.. [Name, Player|Details],
    length(Details, Count),
    length(Hidden, Count),
    hide_details(Hidden, Depth, 1),
    Outline =.. [Name, Player|Hidden].
shown(history, Move, _, Before, do(Move, Before), _, []).
shown(paper, Move, _, Before, do(Move, Before), _, []).

hide_details([], _, _).
hide_details([Variable|Variables], Depth, Place) :-
    hide(detail(Depth, Place), Variable),
    Next is Place + 1,
    hide_details(Variables, Depth, Next).

%   The three clauses of holds/2, in their order, for all fluents at once. The effects of a plain move are
%   worked out once.
advance(Program, Before, Carried, Move, _, Fluents) :-
    get_dict(effects, Program, Effects),
    !,
    get_dict(rules, Program, Rules),
    (   trie_lookup(Effects, Move, Started)
    ->  true
    ;   all_fluents(Program, Rules, Effect, effect(Effect, Move, Before), Started-[]),
        trie_insert(Effects, Move, Started)
    ),
    append(Started, Lasting, Fluents),
    Rules:'$lasting'(Carried, Move, Before, Lasting).
advance(Program, Before, Carried, Move, After, Fluents) :-
    get_dict(rules, Program, Rules),
    (   get_dict(derives, Program, true)  % what the program's own holds/2 clauses prove lasts too
    ->  all_fluents(Program, Rules, Held, holds(Held, Before), Old-[])
    ;   Old = Carried
    ),
    all_fluents(Program, Rules, Always, initially(Always, After), Fluents-Effects),
    all_fluents(Program, Rules, Effect, effect(Effect, Move, Before), Effects-Lasting),
    Rules:'$lasting'(Old, Move, Before, Lasting).

carrying(Program, History, Question, Goal) :-
    get_dict(steps, Program, Steps),
    attempt(Goal, Steps, Result),
    (   Result = raised(Error) -> throw(raised(Error, Question, History)) ; true ).

%!  state_key(+Program, +State, -Key) is semidet.
%   States with the same Key have the same future. Fails at a level that shares nothing.
state_key(Program, state(_, _, _, Fluents, Movers), Movers-Sorted) :-
    get_dict(level, Program, Level),
    ( Level == opaque -> true ; Level == movers ),
    msort(Fluents, Sorted).

history(state(_, History, _, _, _), History).
moves_played(state(_, _, Depth, _, _), Depth).

%!  enter_history(+State, -History) is det.
%   Lets the rules be asked about the whole History, with its fluents still carried.
enter_history(state(_, History, _, Fluents, _), History) :-
    carry(History, Fluents).

%!  ask(+Program, +State, ?Template, +Goal, -S, -Answers) is det.
%   The different answers to Goal, in which S stands for the situation. An error or a loop is thrown.
ask(Program, state(Shown, History, _, Fluents, _), Template, Goal, S, Answers) :-
    get_dict(rules, Program, Rules),
    get_dict(steps, Program, Steps),
    carry(Shown, Fluents),
    attempt(findall(Template, (S = Shown, Rules:Goal), All), Steps, Result),
    (   Result = raised(Error)
    ->  S = History,
        throw(raised(Error, Goal, History))
    ;   visible(All),
        distinct(All, Answers)
    ).

%!  holds_in(+Program, +State, -S, :Goal) is semidet.
%   A quick way past the usual case: many questions about S under one limit. It fails at an error, and
%   ask/6 then finds which question raised it.
holds_in(Program, state(Shown, _, _, Fluents, _), Shown, Goal) :-
    get_dict(steps, Program, Steps),
    carry(Shown, Fluents),
    attempt(Goal, Steps, true).

distinct(All, Answers) :-
    sort(All, Sorted),
    length(All, Count),
    (   length(Sorted, Count) -> Answers = All ; list_to_set(All, Answers) ).

is_final(Program, State) :-
    ask(Program, State, yes, once(final(S)), S, [_]).

%!  legal_moves(+Program, +State, -Moves) is det.
legal_moves(Program, State, Moves) :-
    ask(Program, State, Move, legal(Move, S), S, Moves),
    (   member(Bad, Moves), \+ ( compound(Bad), arg(1, Bad, _), ground(Bad) )
    ->  term_text(Bad, Text),
        ( ground(Bad) -> Kind = no_mover ; Kind = open_move ),
        history(State, History),
        stop(Kind, History, _{move: Text})
    ;   true
    ).

%!  fault(+Kind, +History, +Details:dict, -Fault:dict) is det.
%   Something wrong in play, with the moves that lead there. Python puts it into words.
fault(Kind, History, Details, Fault) :-
    moves_json(History, [], Moves),
    Fault = Details.put(_{fault: Kind, moves: Moves}).

moves_json(History, Later, Moves) :-
    (   History = do(Move, Earlier), move_json(Move, Json)
    ->  moves_json(Earlier, [Json|Later], Moves)
    ;   Moves = Later
    ).

%!  stop(+Kind, +History, +Details:dict).
%   Ends the play-out with a fault.
stop(Kind, History, Details) :-
    fault(Kind, History, Details, Fault),
    throw(stopped(Fault)).
