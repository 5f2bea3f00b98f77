:- module(ludolog_roles, [same_role/5]).

/** <module> Finds the rule in which two roles can be one player, so that a payoff comes out twice.

In `holds(did(P, A), S), holds(did(Q, B), S)`, nothing keeps P and Q apart. The payoff facts are then
right, and are only looked up for a play that never took place.
*/

:- use_module(library(lists), [member/2, nth0/3]).
:- use_module(bounds, [attempt/3]).
:- use_module(origin, [rules_used/5]).
:- use_module(reader, [position_of/4]).
:- use_module(text, [name_text/2]).

%!  same_role(+Program, +State, +Players, +Player, -Json) is semidet.
%   Player would have fewer payoffs, and still one, if two variables of one rule had to be different players,
%   as they are in some other proof.
same_role(Program, State, Players, Player, Json) :-
    attempt(findall(Amount-Pairs, proof(Program, State, Players, Player, Amount, Pairs), Found),
            500_000, true),
    sort(Found, Proofs),
    setof(Amount, Some^member(Amount-Some, Proofs), All),
    setof(Count-Clash, left_without(Proofs, Clash, Count), [Fewest-(Best-Who)|_]),
    length(All, Total),
    Fewest < Total,
    clash_json(Program, Best, Who, Json).

%   Pairs are the variables that stand for players, two at a time, in the rules of one proof.
proof(Program, State, Players, Player, Amount, Pairs) :-
    rules_used(Program, State, Player, Amount, Rules),
    findall(roles(Number, First, Second)-(One/Other),
            ( member(Number-Values, Rules),
              player_at(Values, Players, First, One),
              player_at(Values, Players, Second, Other),
              First < Second
            ),
            Pairs).

player_at(Values, Players, Index, Player) :-
    nth0(Index, Values, Player),
    ground(Player),
    memberchk(Player, Players).

left_without(Proofs, Roles-Who, Count) :-
    setof(R-W, Amount^Pairs^( member(Amount-Pairs, Proofs), member(R-(W/W), Pairs) ), Clashes),
    member(Roles-Who, Clashes),
    findall(Amount,
            ( member(Amount-Pairs, Proofs), \+ memberchk(Roles-(Same/Same), Pairs) ),
            Left),
    once(( member(_-Some, Proofs), member(Roles-(One/Other), Some), One \== Other )),
    sort(Left, Amounts),
    length(Amounts, Count),
    Count > 0.

clash_json(Program, roles(Number, First, Second), Who, Json) :-
    arg(Number, Program.clauses, clause(Head, Body, HeadPosition-BodyPosition, From-To)),
    term_variables(Head-Body, Variables),
    findall([Start, End],
            ( member(Index, [First, Second]),
              nth0(Index, Variables, Variable),
              once(( position_of(Variable, Head, HeadPosition, Place)
                   ; position_of(Variable, Body, BodyPosition, Place) )),
              arg(1, Place, Start),
              arg(2, Place, End)
            ),
            Places),
    name_text(Who, Name),
    (   Body = (_ ; _) -> Branches = true ; Branches = false ),
    Json = _{rule: [From, To], variables: Places, player: Name, branches: Branches}.
