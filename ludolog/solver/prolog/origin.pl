:- module(ludolog_origin, [for_tracing/3, payoff_origin/5, rules_used/5, missing_fact/4, numeric_fact/3]).

/** <module> Where in the text a payoff is written.

The proof of finally(goal(Player, U), S) is run again with each number of the text replaced by a variable
that remembers its place. If one of those arrives at U, the payoff is that number, whatever the predicates
on the way are called. If U is a plain number, it was computed.
*/

:- use_module(library(apply), [foldl/5, maplist/3]).
:- use_module(library(lists), [last/2, member/2, reverse/2]).
:- use_module(library(occurs), [occurrences_of_var/3, sub_term/2]).
:- use_module(library(prolog_code), [comma_list/2]).
:- use_module(bounds, [attempt/3]).
:- use_module(loader, [defines/2, program_clause/3, source_clause/3]).
:- use_module(reader, [map_numbers/4]).
:- use_module(state, [enter_history/2]).
:- use_module(text, [term_text/2]).

max_steps(200_000).

attr_unify_hook(number(Value, _), Other) :-
    (   get_attr(Other, ludolog_origin, number(OtherValue, _)) -> Value == OtherValue ; Value = Other ).

%!  for_tracing(+Program, +Players, -Ready) is det.
%   Ready has room for each clause with its numbers replaced, so that this is done once, on first use.
%   It also knows whose payoffs need no tracing.
for_tracing(Program, Players, Program.put(_{marked: Marked, formulas: Formulas})) :-
    compound_name_arity(Program.clauses, _, Count),
    compound_name_arity(Marked, marked, Count),
    findall(Player-Origin, (member(Player, Players), by_formula(Program, Player, Origin)), Formulas).

%   One rule pays Player, with `is`, from fluents and parameters alone.
by_formula(Program, Player, origin(computed, [From, To], [Number])) :-
    findall(N, program_clause(Program, finally(goal(Player, _), _), N), [Number]),
    source_clause(Program, Number, clause(finally(goal(_, U), _), Body, _, From-To)),
    var(U),
    occurrences_of_var(U, Body, 1),
    comma_list(Body, Goals),
    once(( member(Result is Formula, Goals), Result == U )),
    compound(Formula),
    \+ ground(Formula),
    \+ ( sub_term(Goal, Body), callable(Goal), Goal \= holds(_, _), Goal \= parameter(_, _),
         defines(Program, Goal) ).

%!  payoff_origin(+Program, +State, +Player, +Amount, -Origin) is det.
%   Origin is origin(How, Places, UsedClauses). How is written(Clause) or computed. Places are the start
%   and end of the clause, and then those of the number if it is written.
payoff_origin(Program, State, Player, Amount, Origin) :-
    max_steps(Steps),
    (   get_dict(formulas, Program, Formulas), memberchk(Player-Known, Formulas)
    ->  Origin = Known
    ;   attempt(findall(Found, once(traced(Program, State, Player, Amount, Found)), [Origin]), Steps, true)
    ->  true
    ;   Origin = origin(computed, [], [])
    ).

traced(Program, State, Player, Amount, origin(How, Places, Used)) :-
    proof(Program, State, Player, U, Used),
    plain(U, Value),
    (   ludolog_payoffs:exact_number(Value, Number) -> Number == Amount ; Value =@= Amount ),
    (   get_attr(U, ludolog_origin, number(_, at(Clause, From-To)))
    ->  How = written(Clause),
        Written = [From, To]
    ;   How = computed,
        Written = [],
        telling_clause(Program, Used, Clause)
    ),
    arg(Clause, Program.clauses, clause(_, _, _, Start-End)),
    Places = [Start, End|Written].

proof(Program, State, Player, U, Used) :-
    enter_history(State, History),
    phrase(resolve(finally(goal(Player, U), History), Program.put(history, History)), Used).

%!  rules_used(+Program, +State, +Player, -Amount, -Rules) is nondet.
%   For each proof of a payoff: Number-Values for each rule in it, with the values of the rule's variables.
rules_used(Program, State, Player, Amount, Rules) :-
    proof(Program.put(variables, true), State, Player, Amount, Rules).

%   The last table row that the proof used, or else the last clause.
telling_clause(Program, Used, Clause) :-
    reverse(Used, Latest),
    (   member(Clause, Latest), numeric_fact(Program, Clause, _) -> true ; Latest = [Clause|_] ).

%!  numeric_fact(+Program, ?Number, -Fact) is nondet.
%   That clause is a fact with a number in it, and no parameter. Fact is Name/Arity-Place.
numeric_fact(Program, Number, Name/Arity-Place) :-
    arg(Number, Program.clauses, clause(Head, true, _, Place)),
    Head \= parameter(_, _),
    once(( sub_term(Part, Head), number(Part) )),
    functor(Head, Name, Arity).

%!  missing_fact(+Program, +State, +Player, -Json) is semidet.
%   One more row in one of the program's tables would give Player a payoff.
missing_fact(Program, State, Player, Json) :-
    max_steps(Steps),
    Supposing = Program.put(suppose, true),
    attempt(findall(Found, once(supposed(Supposing, State, Player, Found)), [Json]), Steps, true).

supposed(Program, State, Player, _{name: Text, arguments: Texts, slot: Slot, after: [From, To]}) :-
    proof(Program, State, Player, U, Used),
    get_attr(U, ludolog_origin, number(_, slot(Slot))),
    findall(Fact-Place, member(supposed(Fact, Place), Used), [Fact-(From-To)]),
    Fact =.. [Name|Arguments],
    term_text(Name, Text),
    maplist(argument_text, Arguments, Texts).

argument_text(Argument, Text) :-
    (   var(Argument) -> Text = null ; term_text(Argument, Text) ).

resolve(Goal, Program) -->
    { plain(Goal, Plain),
      prolog_current_choice(Choice),
      program_clause(Program, Plain, Number),
      (   get_dict(variables, Program, true)
      ->  source_clause(Program, Number, clause(Head, Body, _, _)),
          ( Body == true -> Values = [] ; term_variables(Head-Body, Values) ),
          Head = Goal,
          Used = Number-Values
      ;   marked_clause(Program, Number, Goal, Body),
          Used = Number
      )
    },
    [Used],
    prove(Body, Choice, Program).
resolve(Goal, Program) -->
    { get_dict(suppose, Program, true),
      plain(Goal, Plain),
      \+ program_clause(Program, Plain, _),
      last_row(Program, Goal, Row, Place),
      copy_term(Plain, Fact),
      Plain =.. [_|Arguments],
      Row =.. [_|Examples],
      foldl(open_slot, Arguments, Examples, 0, _)
    },
    [supposed(Fact, Place)].

last_row(Program, Goal, Row, Place) :-
    functor(Goal, Name, Arity),
    functor(Any, Name, Arity),
    findall(Number, program_clause(Program, Any, Number), Numbers),
    last(Numbers, Last),
    source_clause(Program, Last, clause(Row, true, _, Place)).

open_slot(Argument, Example, Slot, Next) :-
    Next is Slot + 1,
    (   var(Argument)
    ->  ludolog_payoffs:exact_number(Example, _),
        put_attr(Argument, ludolog_origin, number(0, slot(Slot)))
    ;   ground(Argument)
    ).

marked_clause(Program, Number, Head, Body) :-
    get_dict(marked, Program, Marked),
    arg(Number, Marked, Known),
    (   nonvar(Known)
    ->  copy_term(Known, Clause)
    ;   source_clause(Program, Number, clause(PlainHead, PlainBody, HeadPosition-BodyPosition, _)),
        map_numbers(mark(Number), PlainHead, HeadPosition, MarkedHead),
        map_numbers(mark(Number), PlainBody, BodyPosition, MarkedBody),
        Clause = (MarkedHead :- MarkedBody),
        nb_setarg(Number, Marked, Clause)
    ),
    Clause = (Head :- Body).

mark(Clause, Value, Place, Variable) :-
    put_attr(Variable, ludolog_origin, number(Value, at(Clause, Place))).

%   Plain is Term with its numbers put back. Its other variables are Term's own.
plain(Term, Plain) :-
    (   term_attvars(Term, [])
    ->  Plain = Term
    ;   term_variables(Term, Variables),
        copy_term_nat(Variables-Term, Values-Plain),
        maplist(value, Variables, Values)
    ).

value(Variable, Value) :-
    (   get_attr(Variable, ludolog_origin, number(Number, _)) -> Value = Number ; Value = Variable ).

prove(true, _, _) -->
    !.
prove(!, Choice, _) -->
    !,
    { prolog_cut_to(Choice) }.
prove((First, Second), Choice, Program) -->
    !,
    prove(First, Choice, Program),
    prove(Second, Choice, Program).
prove((If -> Then ; Else), Choice, Program) -->
    !,
    (   on_its_own(If, Program) -> prove(Then, Choice, Program) ; prove(Else, Choice, Program) ).
prove((If -> Then), Choice, Program) -->
    !,
    prove((If -> Then ; fail), Choice, Program).
prove(once(Goal), Choice, Program) -->
    !,
    prove((Goal -> true ; fail), Choice, Program).
prove((Either ; Or), Choice, Program) -->
    { Either \= (_ *-> _) },
    !,
    (   prove(Either, Choice, Program) ; prove(Or, Choice, Program) ).
prove(Goal, _, Program) -->
    { plain(Goal, Plain),
      get_dict(rules, Program, Rules)
    },
    (   { ground(Plain) }
    ->  { once(Rules:Plain) }
    ;   { defines(Program, Goal) }
    ->  (   { about_the_play(Plain, Program) } -> { Rules:Plain } ; resolve(Goal, Program) )
    ;   { passes_on(Goal, Plain, Passing) }
    ->  { Rules:Passing }
    ;   { Rules:Plain }
    ).

%   Goals that walk back through the history. Following them would take time with the square of its length.
about_the_play(holds(_, _), _).
about_the_play(game(_, _), _).
about_the_play(Goal, Program) :-
    arg(_, Goal, Earlier),
    subsumes_term(do(_, _), Earlier),
    Earlier \== Program.history.

on_its_own(Goal, Program) -->
    { prolog_current_choice(Choice) },
    prove(Goal, Choice, Program).

%   Built-ins that hand a number on unchanged.
passes_on(A = B, _, A = B).
passes_on(A is B, _, A = B) :- get_attr(B, ludolog_origin, _).
passes_on(member(Item, List), _, member(Item, List)).
passes_on(memberchk(Item, List), _, memberchk(Item, List)).
passes_on(nth0(_, List, Item), nth0(Index, _, _), nth0(Index, List, Item)).
passes_on(nth1(_, List, Item), nth1(Index, _, _), nth1(Index, List, Item)).
