:- module(ludolog_play, [play_out/2, at_level/5]).

/** <module> Plays a game out by the fastest way that gives the paper's answers.

A small game is played by the paper's definition alone. A larger one goes through the levels of state.pl.
*/

:- use_module(library(apply), [foldl/6, maplist/3]).
:- use_module(library(lists), [append/2, delete/3, list_to_set/2, member/2]).
:- use_module(blame, [raised_fault/5]).
:- use_module(bounds, [attempt/3, finished/2]).
:- use_module(explore, [explore/4, before_deadline/1]).
:- use_module(loader, [defines/2]).
:- use_module(origin, [for_tracing/3]).
:- use_module(payoffs, [outcome/6, unused_facts/3]).
:- use_module(state, [with_rules/3, first_state/2, history/2, ask/6]).
:- use_module(text, [move_json/2, name_text/2, term_text/2]).

:- meta_predicate at_level(+, +, +, 2, -).

small_game_steps(60_000).
max_faults(100).

%!  play_out(+Program, -Play:dict) is det.
play_out(Program, Play) :-
    statistics(inferences, Spent),
    Limits = Program.limits,
    Deadline is Spent + Limits.play_steps,
    (   Limits.playout == "paper"
    ->  at_level(Program, paper, Deadline, whole_game, Result)
    ;   Limits.playout == "auto",
        small_game_steps(Steps),
        Soon is Spent + Steps,
        at_level(Program.put(limits/rule_steps, Steps), paper, Soon, whole_game, Result),
        \+ gave_up(Result)
    ->  true
    ;   carried([opaque, movers, history], Program, Deadline, Result)
    ),
    play_json(Result, Program, Play).

carried([Level|Finer], Program, Deadline, Result) :-
    at_level(Program, Level, Deadline, whole_game, Tried),
    (   Tried == looked
    ->  carried(Finer, Program, Deadline, Result)
    ;   ( Tried = done(_) ; Tried = stopped(_) )
    ->  Result = Tried
    ;   at_level(Program, paper, Deadline, whole_game, Checked),  % an error may come of asking in a new way
        (   Tried = raised(error(_, _), _, _), gave_up(Checked) -> Result = Tried ; Result = Checked )
    ).

gave_up(raised(steps, _, _)).
gave_up(stopped(Fault)) :- Fault.fault == too_large.

play_json(done(Play), _, Play).
play_json(stopped(Fault), _, _{faults: [Fault]}).
play_json(raised(Error, Question, History), Program, _{faults: [Fault]}) :-
    raised_fault(Program, Error, Question, History, Fault).

%!  at_level(+Program, +Level, +Deadline, :Goal, -Result) is det.
%   Result is done(Answer) from call(Goal, ReadyProgram, Answer), or else what ended that call.
%   Deadline is a count of this thread's inferences.
at_level(Program, Level, Deadline, Goal, Result) :-
    Ready = Program.put(_{deadline: Deadline, steps: Program.limits.rule_steps}),
    catch(with_rules(Ready, Level, answer(Goal, Answer)), Ball, true),
    (   var(Ball) -> Result = done(Answer)
    ;   Ball = error(_, _) -> throw(Ball)
    ;   Result = Ball
    ).

answer(Goal, Answer, Program) :-
    call(Goal, Program, Answer).

whole_game(Program0, Play) :-
    first_state(Program0, Start),
    history(Start, Initial),
    declarations(Program0, Initial, Declared, Ranking),
    flag_for(Program0, view(_, _, _), HasViews),
    flag_for(Program0, probability(_, _, _), HasOdds),
    Program = Program0.put(_{ranking: Ranking, has_views: HasViews, has_odds: HasOdds}),
    explore(Program, Start, Nodes, Terms),
    players(Program, Declared, Nodes, Terms, Players),
    length(Nodes, Count),
    duplicate_term(first(null), First),
    for_tracing(Program.put(rounded, First), Players, Tracing),
    foldl(settled(Tracing, Players, Count), Nodes, Settled, Origins, 0-0, _),
    maplist(node_json, Settled, Rows),
    findall(Fault, (member(broken(Fault), Settled), Fault \== none), Faults),
    unused_facts(Program, Origins, Unused),
    maplist(term_json, Terms, TermRows),
    findall([Term, Name], (member(P, Players), term_text(P, Term), name_text(P, Name)), PlayerRows),
    term_text(Initial, InitialText),
    title(Program, Title),
    First = first(Rounded),
    Play = _{level: Program.level, nodes: integers(Rows), terms: TermRows, players: PlayerRows,
             initial: InitialText, title: Title, faults: Faults, unused: integers(Unused), rounded: Rounded}.

flag_for(Program, Goal, Flag) :-
    (   defines(Program, Goal) -> Flag = true ; Flag = false ).

%   Answers to a question that the game does not depend on, so that an error in it is no fault.
if_any(Program, Template, Goal, Answers) :-
    Module = Program.module,
    (   defines(Program, Goal), attempt(findall(Template, Module:Goal, All), 100_000, true)
    ->  findall(Answer, (member(Answer, All), ground(Answer)), Answers)
    ;   Answers = []
    ).

title(Program, Title) :-
    (   if_any(Program, T, title(T), [First|_]) -> name_text(First, Title) ; Title = "" ).

%   Declared are named by player/1. Ranking adds whoever else the first fluents are about, in their order.
declarations(Program, Initial, Declared, Ranking) :-
    if_any(Program, P, initially(player(P), Initial), Declared),
    if_any(Program, P, player(P), Listed),
    if_any(Program, F, initially(F, Initial), Fluents),
    findall(P, (member(F, Fluents), compound(F), arg(1, F, P)), Mentioned),
    append([Declared, Listed, Mentioned], All),
    list_to_set(All, Ranking).

%   Whoever is declared, moves, or is paid at the first outcome.
players(Program, Declared, Nodes, Terms, Players) :-
    findall(P, (member(move(Move), Terms), arg(1, Move, P)), Movers),
    (   memberchk(final(State, main), Nodes),
        catch(ask(Program, State, P, finally(goal(P, _), S), S, Payees), raised(_, _, _), fail)
    ->  findall(P, (member(P, Payees), ground(P)), Paid)
    ;   Paid = []
    ),
    append([Declared, Movers, Paid], All),
    sort(All, Taking),
    findall(P, (member(P, Program.ranking), memberchk(P, Taking)), Ranked),
    append([Ranked, All], Ordered),
    list_to_set(Ordered, WithNature),
    delete(WithNature, nature, Players).

%   Asks for the payoffs of a final node. Once there are faults enough, further ones go unexplained.
settled(Program, Players, Count, Node, Settled, Origins, Done0-Faults0, Done-Faults) :-
    max_faults(Most),
    (   Node = final(State, Line0)
    ->  before_deadline(Program),
        ( Faults0 < Most -> Line = Line0 ; Line = aside ),
        outcome(Program, Players, State, Line, Settled, Found),
        ( Line == Line0 -> Origins = Found ; Origins = [] )
    ;   Node = broken(_), Faults0 >= Most
    ->  Settled-Origins = broken(none)-aside
    ;   Settled-Origins = Node-aside
    ),
    (   Settled = broken(Fault), Fault \== none -> Faults is Faults0 + 1 ; Faults = Faults0 ),
    Done is Done0 + 1,
    (   Done mod 256 =:= 0 -> finished(256, Done/Count) ; true ).

node_json(paid(Rows), [0, Rows]).
node_json(stage(Turns, Children, Others), [1, Turns, Children, Others]).
node_json(broken(_), [2]).

term_json(move(Move), Json) :-
    move_json(Move, Json).
term_json(view(Views), Text) :-
    (   Views = [View] -> name_text(View, Text) ; term_text(Views, Text) ).
