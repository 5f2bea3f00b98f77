:- module(ludolog_vet, [goal_issues//3, head_problem/2, directive//3, sandbox_issues/3, extended/3]).

/** <module> Checks every call that a program or a query could make, before any of it runs.
*/

:- use_module(library(apply), [foldl/4, foldl/6]).
:- use_module(library(assoc), [get_assoc/3]).
:- use_module(library(lists), [append/3]).
:- use_module(library(occurs), [sub_term/2]).
:- use_module(library(sandbox), [safe_goal/1]).
:- use_module(allowed, [pure/2, higher_order/1, impure_function/2]).
:- use_module(reader, [issue/4, argument_positions/3, bare_position/2, operator_declaration/2]).
:- use_module(text, [term_text/2]).

%!  goal_issues(+Defined:assoc, +Goal, +Position)// is det.
%   The calls in Goal that are neither allowed nor among the Defined Name/Arity.
goal_issues(Defined, Goal, Position) -->
    called(Defined, 0, Goal, Position).

called(_, ?, _, _) -->
    !.
called(_, _, Goal, Position) -->
    { var(Goal) },
    !,
    report(variable_goal, Position, _{}).
called(Defined, ^, Goal, Position) -->
    !,
    (   { Goal = _^Inner }
    ->  { argument_positions(Goal, Position, [_, InnerPosition]) },
        called(Defined, ^, Inner, InnerPosition)
    ;   called(Defined, 0, Goal, Position)
    ).
called(Defined, Extra, Parameters>>Body, Position) -->
    { lambda_arity(Parameters, Taken), Taken =< Extra },
    !,
    { Left is Extra - Taken,
      argument_positions(Parameters>>Body, Position, [_, BodyPosition])
    },
    called(Defined, Left, Body, BodyPosition).
called(Defined, Extra, Closure, Position) -->
    (   { extended(Closure, Extra, Goal) }
    ->  { functor(Goal, Name, Arity) },
        call_to(Name/Arity, Goal, Position, Defined)
    ;   report(not_a_goal, Position, _{})
    ).

lambda_arity(Parameters, Arity) :-
    nonvar(Parameters),
    (   Parameters = _/List -> true ; List = Parameters ),
    is_list(List),
    length(List, Arity).

%!  extended(+Closure, +Extra, -Goal) is semidet.
%   Goal is Closure with Extra more arguments. Fails if Closure cannot be called.
extended(Closure, Extra, Goal) :-
    well_formed(Closure),
    (   Extra =:= 0
    ->  Goal = Closure
    ;   Closure =.. Parts,
        length(More, Extra),
        append(Parts, More, All),
        Goal =.. All
    ).

well_formed(Term) :-
    (   compound(Term)
    ->  compound_name_arity(Term, Name, Arity), Arity > 0, atom(Name), Name \== '[|]'
    ;   atom(Term)
    ).

call_to(Indicator, _, _, Defined) -->
    { get_assoc(Indicator, Defined, _) },
    !.
call_to(Name/Arity, Goal, Position, _) -->
    { pure(Name, Arity) },
    !,
    (   { Arity =:= 2, memberchk(Name, [is, <, >, =<, >=, =:=, =\=]), impure_part(Goal, Function) }
    ->  about(forbidden, Function, Position)
    ;   []
    ).
call_to(Name/Arity, Goal, Position, Defined) -->
    { functor(Specification, Name, Arity), higher_order(Specification) },
    !,
    { Specification =.. [_|Modes],
      Goal =.. [_|Arguments],
      argument_positions(Goal, Position, Positions)
    },
    foldl(called(Defined), Modes, Arguments, Positions).
call_to(Indicator, Goal, Position, _) -->
    (   { known_to_prolog(Indicator, Goal) }
    ->  about(forbidden, Indicator, Position)
    ;   about(undefined, Indicator, Position)
    ).

impure_part(Goal, Name/Arity) :-
    sub_term(Part, Goal),
    well_formed(Part),
    functor(Part, Name, Arity),
    impure_function(Name, Arity).

known_to_prolog((:)/_, _) :- !.
known_to_prolog(Indicator, _) :- current_predicate(system:Indicator), !.
known_to_prolog(Indicator, _) :- current_predicate(ludolog_library:Indicator), !.
known_to_prolog(_, Goal) :- predicate_property(ludolog_library:Goal, autoload(_)).

about(Kind, Name/Arity, Position) -->
    { atom_string(Name, Text) },
    report(Kind, Position, _{name: Text, arity: Arity}).

report(Kind, Position, Details) -->
    { bare_position(Position, Bare), issue(Kind, Bare, Details, Issue) },
    [Issue].

%!  head_problem(+Head, -Kind) is semidet.
%   Why no clause may have this head. Some built-ins are compiled in line, whoever defines them.
head_problem(Head, not_a_head) :-
    \+ well_formed(Head),
    !.
head_problem((_ => _), single_sided) :-
    !.
head_problem(Head, Kind) :-
    functor(Head, Name, Arity),
    (   \+ ( sub_atom(Name, 0, 1, _, First), char_type(First, alpha) )
    ->  Kind = symbolic_head
    ;   ( Name == call ; current_predicate(system:Name/Arity), reserved(Head) )
    ->  Kind = built_in_head
    ).

reserved(Head) :- predicate_property(system:Head, iso), !.
reserved(Head) :- predicate_property(system:Head, meta_predicate(_)).

%!  directive(+Directive, +Position, -Declared)// is det.
%   No directive is run. Those that only declare predicates or operators, or load what is there already,
%   are harmless.
directive(Directive, Position, Declared) -->
    (   { ground(Directive),
          ( operator_declaration(Directive, _) -> Declared = [] ; harmless(Directive, Declared, []) )
        }
    ->  []
    ;   { Declared = [], subject(Directive, Subject) },
        report(directive, Position, _{name: Subject})
    ).

%   The library that a directive loads, or else its name.
subject(Directive, Subject) :-
    (   compound(Directive), arg(1, Directive, Loaded), ground(Loaded), Loaded = library(Library)
    ->  term_text(library(Library), Subject)
    ;   well_formed(Directive)
    ->  functor(Directive, Name, _), atom_string(Name, Subject)
    ;   Subject = ""
    ).

harmless((First, Second)) --> harmless(First), harmless(Second).
harmless(discontiguous(Indicators)) --> declared(Indicators).
harmless(dynamic(Indicators)) --> declared(Indicators).
harmless(multifile(Indicators)) --> declared(Indicators).
harmless(use_module(Library, _)) --> harmless(use_module(Library)).
harmless(use_module(library(Name))) -->
    { memberchk(Name, [aggregate, apply, assoc, debug, dif, lists, ordsets, pairs, yall]) }.
harmless(module(_, _)) --> [].
harmless(style_check(_)) --> [].
harmless(encoding(utf8)) --> [].

declared((First, Second)) --> declared(First), declared(Second).
declared(Indicators) --> { is_list(Indicators) }, foldl(declared, Indicators).
declared(Name//Arguments) --> { integer(Arguments), Arity is Arguments + 2 }, declared(Name/Arity).
declared(Name/Arity) -->
    { atom(Name), integer(Arity), between(0, 1000, Arity),
      functor(Head, Name, Arity), \+ head_problem(Head, _)
    },
    [Name/Arity].

%!  sandbox_issues(+Module, +Goal, -Issues) is det.
%   SWI-Prolog's own sandbox, as a second opinion on what the allowlist has passed.
sandbox_issues(Module, Goal, Issues) :-
    catch(( \+ \+ safe_goal(Module:Goal), Issues = [] ), error(Refusal, _), true),
    (   var(Refusal)
    ->  true
    ;   ( Refusal = permission_error(_, _, Culprit) -> true ; Culprit = Refusal ),
        term_text(Culprit, Text),
        issue(sandbox, 0-0, _{name: Text}, Issue),
        Issues = [Issue]
    ).
