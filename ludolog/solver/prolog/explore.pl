:- module(ludolog_explore, [explore/4, before_deadline/1]).

/** <module> Every situation that play reaches, as a list of nodes in which children come first.

A node is one of:
  - final(State, Line): its payoffs are asked for later, once all players are known
  - stage(Turns, Children, Others): each turn is [Moves, View, Odds] for one mover, and there is a child for
    each combination of moves. Others are [Combination, Order, Child] where another order of the same moves
    leads to another node. Python checks that it is the same game.
  - broken(Fault), or broken(none) off the main line

Line is `main` where each stage so far was played in the players' order, and `aside` elsewhere. Other orders
are tried from the main line only, or their number would multiply with every stage.
*/

:- use_module(library(apply), [foldl/5, include/3, maplist/3, maplist/4]).
:- use_module(library(lists),
              [append/2, append/3, list_to_set/2, member/2, permutation/2, subtract/3, sum_list/2]).
:- use_module(library(pairs), [pairs_values/2]).
:- use_module(bounds, [finished/2]).
:- use_module(commuting, [commute/2]).
:- use_module(payoffs, [exact_number/2]).
:- use_module(state).
:- use_module(text, [move_json/2, term_text/2]).

%!  explore(+Program, +Start, -Nodes, -Terms) is det.
%   Terms are the moves and views that Nodes refer to by index. `Program.ranking` orders a stage's movers.
explore(Program0, Start, Nodes, Terms) :-
    trie_new(Numbers),
    Program = Program0.put(_{seen: Seen, numbers: Numbers, counts: counts(0, 0, 0, 0)}),
    setup_call_cleanup(trie_new(Seen),
                       once(phrase(visit(Program, main, Start, _), Nodes)),
                       trie_destroy(Seen)),
    findall(Number-Term, trie_gen(Numbers, Term, Number), Pairs),
    keysort(Pairs, Sorted),
    pairs_values(Sorted, Terms).

next_number(Program, Counter, Number) :-
    get_dict(counts, Program, Counts),
    counter(Counter, Place),
    arg(Place, Counts, Number),
    Next is Number + 1,
    nb_setarg(Place, Counts, Next).

counter(node, 1).
counter(term, 2).
counter(main, 3).
counter(played, 4).

term_number(Program, Term, Number) :-
    get_dict(numbers, Program, Numbers),
    (   trie_lookup(Numbers, Term, Number)
    ->  true
    ;   next_number(Program, term, Number),
        trie_insert(Numbers, Term, Number)
    ).

visit(Program, Line, State, Id) -->
    (   { state_key(Program, State, Key) }
    ->  { get_dict(seen, Program, Seen) },
        (   { trie_lookup(Seen, Key, Known), reusable(Known, Line, State, Id) }
        ->  []
        ;   { trie_update(Seen, Key, open(Line)) },
            expand(Program, Line, State, Id),
            { trie_update(Seen, Key, done(Line, Id)) }
        )
    ;   expand(Program, Line, State, Id)
    ).

reusable(done(Was, Id), Line, _, Id) :-
    ( Was == main -> true ; Line == aside ).
reusable(open(_), _, State, _) :-
    history(State, History),
    stop(cycle, History, _{}).

expand(Program, Line, State, Id) -->
    { within_limits(Program, Line, State) },
    node(Program, Line, State, Node),
    [Node],
    { next_number(Program, node, Id) }.

within_limits(Program, Line, State) :-
    get_dict(limits, Program, Limits),
    next_number(Program, played, Played),
    (   Played mod 256 =:= 0, Played > 0 -> finished(256, Played/0) ; true ),
    (   moves_played(State, Moves), get_dict(max_moves, Limits, Most), Moves > Most
    ->  history(State, History),
        stop(endless, History, _{})
    ;   Line == main, next_number(Program, main, Count), get_dict(max_situations, Limits, Most), Count > Most
    ->  too_large(Program, situations)
    ;   before_deadline(Program)
    ).

%!  before_deadline(+Program) is det.
before_deadline(Program) :-
    get_dict(deadline, Program, Deadline),
    statistics(inferences, Spent),
    (   Spent > Deadline -> too_large(Program, steps) ; true ).

too_large(Program, Measure) :-
    stop(too_large, none, _{level: Program.level, measure: Measure}).

node(Program, Line, State, final(State, Line)) -->
    { is_final(Program, State) },
    !.
node(Program, Line, State, Node) -->
    { legal_moves(Program, State, Moves),
      turns(Program, Moves, Turns)
    },
    (   { Turns == [] }
    ->  { broken(Line, dead_end, State, _{}, Node) }
    ;   { maplist(turn_numbers(Program, Line, State), Turns, Numbers) },
        stage(Turns, Program, Line, State, Numbers, Node)
    ).

broken(aside, _, _, _, broken(none)).
broken(main, Kind, State, Details, broken(Fault)) :-
    history(State, History),
    fault(Kind, History, Details, Fault).

%   Turns are Player-Moves, for each player who has a legal move.
turns(_, [], []) :-
    !.
turns(_, [First|Moves], [Player-[First|Moves]]) :-
    arg(1, First, Player),
    \+ ( member(Move, Moves), \+ arg(1, Move, Player) ),
    !.
turns(Program, Moves, Turns) :-
    maplist(arg(1), Moves, Movers),
    append([nature|Program.ranking], Movers, Candidates),
    list_to_set(Candidates, Players),
    findall(Player-Own, (member(Player, Players), include(made_by(Player), Moves, Own), Own \== []), Turns).

made_by(Player, Move) :-
    arg(1, Move, Player).

turn_numbers(Program, Line, State, Player-Moves, [Numbers, View, Odds]) :-
    maplist(move_number(Program), Moves, Numbers),
    (   Player == nature
    ->  View = -1,
        odds(Program, State, Moves, Odds)
    ;   Odds = [],
        view_number(Program, Line, State, Player, View)
    ).

move_number(Program, Move, Number) :-
    term_number(Program, move(Move), Number).

view_number(Program, Line, State, Player, Number) :-
    (   Line == main,
        get_dict(has_views, Program, true),
        ask(Program, State, View, view(Player, View, S), S, Views),
        Views \== []
    ->  (   ground(Views)
        ->  sort(Views, Sorted),
            term_number(Program, view(Sorted), Number)
        ;   term_text(Player, Name),
            history(State, History),
            stop(open_view, History, _{player: Name})
        )
    ;   Number = -1
    ).

odds(Program, State, Moves, Odds) :-
    (   Program.has_odds == true
    ->  maplist(stated_odds(Program, State), Moves, Stated)
    ;   Stated = []
    ),
    history(State, History),
    (   append(Stated, [])
    ->  length(Moves, Count),
        findall([1, Count], member(_, Moves), Odds)
    ;   maplist(probability(History), Moves, Stated, Shares),
        sum_list(Shares, Total),
        (   Total =:= 1
        ->  findall([N, D], (member(Share, Shares), rational(Share, N, D)), Odds)
        ;   term_text(Total, Text),
            stop(odds_total, History, _{total: Text})
        )
    ).

stated_odds(Program, State, Move, Stated) :-
    ask(Program, State, P, probability(Move, P, S), S, Stated).

probability(History, Move, Stated, Share) :-
    (   maplist(exact_number, Stated, Numbers), sort(Numbers, [Share]), Share >= 0
    ->  true
    ;   move_json(Move, Json),
        maplist(term_text, Stated, Texts),
        stop(bad_odds, History, _{move: Json, values: Texts})
    ).

stage([_-Moves], Program, Line, State, Numbers, stage(Numbers, Children, [])) -->
    !,
    foldl(child(Program, Line, State), Moves, Children).
stage(Turns, Program, Line, State, Numbers, Node) -->
    { strides(Turns, Strided, Combinations),
      ( Combinations > Program.limits.max_situations -> too_large(Program, situations) ; true ),
      orders(Line, Strided, Orders),
      catch(play_orders(Orders, Turns, Program, State, Usual, Unusual), changed(At, Change), true)
    },
    (   { nonvar(Change) }
    ->  { broken(Line, order, At, Change, Node) }
    ;   { Usual = _-Ends, pairs_values(Ends, States) },
        foldl(visit(Program, Line), States, Children),
        foldl(other_order(Program, Children), Unusual, Found),
        { append(Found, Others), Node = stage(Numbers, Children, Others) }
    ).

child(Program, Line, State, Move, Id) -->
    { next_state(Program, State, Move, Next) },
    visit(Program, Line, Next, Id).

%   A combination's index is the sum, over the turns, of the move's index times the turn's stride.
strides([], [], 1).
strides([Player-Moves|Turns], [turn(Player, Moves, Stride)|Strided], Combinations) :-
    strides(Turns, Strided, Stride),
    length(Moves, Count),
    Combinations is Stride * Count.

%   All orders for up to three movers. For more, each goes first once, and each pair meets both ways round.
orders(aside, Turns, [Turns]).
orders(main, Turns, Orders) :-
    (   Turns = [_, _, _, _|_]
    ->  findall(Order, (append(Front, [Turn|Back], Turns), append([Turn|Back], Front, Order)), Orders)
    ;   findall(Order, permutation(Turns, Order), Orders)
    ).

%   Where the moves commute, every order ends alike, and only the way there is left to check.
play_orders([First|Orders], Turns, Program, State, Usual, Unusual) :-
    stage_ends(Program, State, First, Usual),
    (   commute(Program, Turns)
    ->  Unusual = [],
        forall(( member(Order, Orders), with_waiting(Order, Steps), append(Way, [_], Steps) ),
               forall(foldl(any_move(Program), Way, State, _), true))
    ;   maplist(stage_ends(Program, State), Orders, Unusual)
    ).

any_move(Program, step(Moves, _, Waiting), State, Next) :-
    member(Move, Moves),
    next_state(Program, State, Move, Next),
    still_waiting(Waiting, Program, Next).

stage_ends(Program, State, Order, Movers-Ends) :-
    findall(Number, (member(turn(_, [Move|_], _), Order), move_number(Program, Move, Number)), Movers),
    with_waiting(Order, Steps),
    phrase(ends(Steps, Program, State, 0), Found),
    keysort(Found, Ends).

%   Each turn with the moves of all who come after it, as they were listed and as a set.
with_waiting([], []).
with_waiting([turn(_, Moves, Stride)|Later], [step(Moves, Stride, Waiting-Set)|Steps]) :-
    findall(Move, (member(turn(_, Own, _), Later), member(Move, Own)), Waiting),
    sort(Waiting, Set),
    with_waiting(Later, Steps).

ends([], _, State, Index) -->
    [Index-State].
ends([step(Moves, Stride, Waiting)|Steps], Program, State, Index) -->
    each_move(Moves, Stride, Waiting, Steps, Program, State, Index).

each_move([], _, _, _, _, _, _) -->
    [].
each_move([Move|Moves], Stride, Waiting, Steps, Program, State, Index) -->
    { next_state(Program, State, Move, Next),
      still_waiting(Waiting, Program, Next),
      NextIndex is Index + Stride
    },
    ends(Steps, Program, Next, Index),
    each_move(Moves, Stride, Waiting, Steps, Program, State, NextIndex).

%   In the middle of a stage, the legal moves must be just those of the players still waiting.
still_waiting([]-_, _, _) :-
    !.
still_waiting(Expected-Set, Program, State) :-
    within_limits(Program, aside, State),
    get_dict(rules, Program, Rules),
    (   holds_in(Program, State, S, goes_on_with(Rules, S, Set))
    ->  true
    ;   is_final(Program, State)
    ->  Expected = [Move|_],
        changed(State, ended, Move)
    ;   legal_moves(Program, State, Legal),
        (   subtract(Expected, Legal, [Move|_]) -> changed(State, lost, Move)
        ;   subtract(Legal, Expected, [Move|_]) -> changed(State, gained, Move)
        ;   true
        )
    ).

goes_on_with(Rules, S, Set) :-
    \+ Rules:final(S),
    findall(Move, Rules:legal(Move, S), Legal),
    sort(Legal, Sorted),
    Sorted == Set.

changed(State, How, Move) :-
    move_json(Move, Json),
    throw(changed(State, _{change: How, move: Json})).

other_order(Program, Children, Movers-Ends, Others) -->
    differing(Ends, Children, Program, Movers, Others).

differing([], [], _, _, []) -->
    [].
differing([Index-State|Ends], [Usual|Children], Program, Movers, Others) -->
    visit(Program, aside, State, Id),
    { Id == Usual -> Others = Rest ; Others = [[Index, Movers, Id]|Rest] },
    differing(Ends, Children, Program, Movers, Rest).
