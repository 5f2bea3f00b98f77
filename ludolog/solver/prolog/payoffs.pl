:- module(ludolog_payoffs, [outcome/6, exact_number/2, unused_facts/3]).

/** <module> What each player gets in a final situation, and what is wrong with that.
*/

:- use_module(library(apply), [maplist/3, maplist/4]).
:- use_module(library(lists), [append/2, member/2]).
:- use_module(library(ordsets), [ord_subtract/3]).
:- use_module(origin, [payoff_origin/5, missing_fact/4, numeric_fact/3]).
:- use_module(roles, [same_role/5]).
:- use_module(state, [ask/6, holds_in/4, history/2, fault/4]).
:- use_module(text, [name_text/2, term_text/2]).

%!  exact_number(+Term, -Number) is semidet.
%   A number, or a fraction written as 1/3. Only a function such as sqrt/1 gives a float: see rounded/2.
exact_number(Term, Number) :-
    (   rational(Term) -> Number = Term
    ;   float(Term) -> abs(Term) < inf, ( rounded(Term, Number) -> true ; Number is rationalize(Term) )
    ;   var(Term) -> fail
    ;   Term = -Inner -> exact_number(Inner, Size), Number is -Size
    ;   Term = A/B, exact_number(A, N), exact_number(B, D), D =\= 0, Number is N rdiv D
    ).

%   Float is no simple fraction, and Number has its first six decimals, or more if those start with zeros.
rounded(Float, Number) :-
    denominator(rationalize(Float)) > 10_000,
    Scale is 10^max(6, 5 - floor(log10(abs(Float)))),
    Number is round(rational(Float) * Scale) rdiv Scale.

%   One of the payoffs in this final situation had to be rounded.
rounding(Program, Players, State, Json) :-
    member(Player, Players),
    ask(Program, State, U, finally(goal(Player, U), S), S, [Float|_]),
    float(Float),
    abs(Float) < inf,
    rounded(Float, Number),
    !,
    payoff_origin(Program, State, Player, Number, Origin),
    amount_json(Number, Origin, Value),
    name_text(Player, Name),
    history(State, History),
    fault(rounded, History, Value.put(player, Name), Json).

%!  outcome(+Program, +Players, +State, +Line, -Result, -Origins) is det.
%   Result is paid(Rows) or broken(Fault). A row is [Numerator, Denominator] and then the places of the
%   clause and of the number. Origins say which clauses were used, for unused_facts/3.
%   The first payoff that had to be rounded is kept in `Program.rounded`.
outcome(Program, Players, State, Line, Result, Origins) :-
    get_dict(rules, Program, Rules),
    (   (   holds_in(Program, State, S, plain_payoffs(Players, Rules, S, Numbers))
        ->  true
        ;   maplist(amounts(Program, State), Players, Amounts),
            maplist(single_number, Amounts, Numbers),
            note_rounding(Program, Players, State, Line)
        )
    ->  (   Line == main
        ->  maplist(payoff_origin(Program, State), Players, Numbers, Origins),
            maplist(row, Numbers, Origins, Rows)
        ;   Origins = aside,
            maplist(row, Numbers, Rows)
        ),
        Result = paid(Rows)
    ;   Line == aside
    ->  Result-Origins = broken(none)-aside
    ;   maplist(amounts(Program, State), Players, Amounts),
        maplist(account(Program, State, Players), Players, Amounts, Accounts, Nested),
        append(Nested, Found),
        Origins = [unpaid|Found],
        history(State, History),
        fault(payoffs, History, _{accounts: Accounts}, Fault),
        Result = broken(Fault)
    ).

%   The first is enough, since the user is told once.
note_rounding(Program, Players, State, Line) :-
    get_dict(rounded, Program, First),
    (   Line == main, First == first(null), rounding(Program, Players, State, Json)
    ->  nb_setarg(1, First, Json)
    ;   true
    ).

plain_payoffs([], _, _, []).
plain_payoffs([Player|Players], Rules, S, [Number|Numbers]) :-
    findall(U, Rules:finally(goal(Player, U), S), Amounts),
    sort(Amounts, [Number]),
    rational(Number),
    plain_payoffs(Players, Rules, S, Numbers).

amounts(Program, State, Player, Amounts) :-
    ask(Program, State, U, finally(goal(Player, U), S), S, Terms),
    maplist(as_number, Terms, Values),
    sort(Values, Amounts).

as_number(Term, Value) :-
    (   exact_number(Term, Number) -> Value = Number ; Value = Term ).

single_number([Number], Number) :-
    rational(Number).

row(Number, [Numerator, Denominator]) :-
    rational(Number, Numerator, Denominator).

row(Number, origin(_, Places, _), [Numerator, Denominator|Places]) :-
    rational(Number, Numerator, Denominator).

%   All that is known of one player's payoff where an outcome has a fault.
account(Program, State, Players, Player, Amounts, Account, Origins) :-
    first_few(Amounts, Few),
    maplist(payoff_origin(Program, State, Player), Few, Origins),
    maplist(amount_json, Few, Origins, Values),
    name_text(Player, Name),
    (   Amounts == [], missing_fact(Program, State, Player, Fact) -> true ; Fact = null ),
    (   Amounts = [_, _|_], same_role(Program, State, Players, Player, Clash) -> true ; Clash = null ),
    Account = _{player: Name, values: Values, fact: Fact, clash: Clash}.

first_few(Amounts, Few) :-
    (   Amounts = [A, B, C, D|_] -> Few = [A, B, C, D] ; Few = Amounts ).

amount_json(Amount, origin(_, Places, _), _{text: Text, number: IsNumber, places: Places}) :-
    term_text(Amount, Text),
    (   rational(Amount) -> IsNumber = true ; IsNumber = false ).

%!  unused_facts(+Program, +OriginsOfOutcomes, -Places) is det.
%   The payoff facts that pay no outcome. Where an outcome is wholly computed, a fact may have been used
%   out of sight, so none is reported.
unused_facts(Program, Outcomes, Places) :-
    (   member(Origins, Outcomes), Origins \== aside,
        \+ memberchk(unpaid, Origins), \+ memberchk(origin(written(_), _, _), Origins)
    ->  Places = []
    ;   findall(Origin, (member(Origins, Outcomes), is_list(Origins), member(Origin, Origins)), All),
        findall(Table, payoff_table(Program, All, Table), Found),
        sort(Found, Tables),
        findall(N, (numeric_fact(Program, N, Table-_), memberchk(Table, Tables)), Facts),
        findall(N, (member(origin(_, _, Used), All), member(N, Used)), UsedFacts),
        sort(UsedFacts, Sorted),
        ord_subtract(Facts, Sorted, Unused),
        findall([From, To], (member(N, Unused), numeric_fact(Program, N, _-(From-To))), Places)
    ).

payoff_table(Program, Origins, Table) :-
    member(origin(written(Number), _, _), Origins),
    numeric_fact(Program, Number, Table-_),
    Table \== finally/2.
payoff_table(Program, Origins, Name/Arity) :-  % a row with the wrong number of arguments, as from `4,000`
    memberchk(unpaid, Origins),
    memberchk(origin(written(Number), _, _), Origins),
    numeric_fact(Program, Number, Name/_-_),
    Name \== finally,
    numeric_fact(Program, _, Name/Arity-_).
payoff_table(Program, Origins, Name/Arity) :-
    \+ memberchk(origin(_, _, _), Origins),
    memberchk(unpaid, Origins),
    numeric_fact(Program, _, Name/Arity-_),
    sub_atom(Name, 0, _, _, payoff).
