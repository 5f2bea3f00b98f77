:- module(ludolog_reader,
          [ read_clauses/5, operator_declaration/2, issue/4, argument_positions/3, bare_position/2,
            position_of/4, map_numbers/4
          ]).

/** <module> Text to terms with their positions. Nothing is expanded, and nothing is run.
*/

:- use_module(library(apply), [foldl/4, maplist/2, maplist/4]).
:- use_module(library(lists), [member/2]).

:- meta_predicate map_numbers(3, +, +, -).

%!  issue(+Kind, +Position, +Details:dict, -Issue:dict) is det.
%   Something found in loading. Python puts it into words.
issue(Kind, Position, Details, Issue) :-
    arg(1, Position, From),
    arg(2, Position, To),
    put_dict(_{kind: Kind, from: From, to: To}, Details, Issue).

%!  read_clauses(+Text, +Module, +MaxNesting, -Clauses, -Issues) is det.
%   Each clause is read(Term, Position, From-To, VariableNames), with its decimals made exact.
%   Module is the program's own, and keeps the operators that Text declares.
read_clauses(Text, Module, MaxNesting, Clauses, Issues) :-
    setup_call_cleanup(open_string(Text, In),
                       read_rest(In, source(Text, Module, MaxNesting), Clauses, Issues),
                       close(In)).

read_rest(In, Source, Clauses, Issues) :-
    character_count(In, Start),
    catch(read_one(In, Source, Read), Error, Read = failed(Error)),
    character_count(In, End),
    (   ( Read == end ; End =:= Start )
    ->  Clauses = [],
        Issues = []
    ;   Read = failed(Error)
    ->  reading_issue(Error, Start-End, Issue),
        Issues = [Issue|Issues1],
        read_rest(In, Source, Clauses, Issues1)
    ;   Read = read(Term, Position, Names, Singletons),
        arg(1, Position, From),
        Clauses = [read(Term, Position, From-End, Names)|Clauses1],
        foldl(singleton(Term, Position), Singletons, Issues, Issues1),
        read_rest(In, Source, Clauses1, Issues1)
    ).

read_one(In, source(Text, Module, MaxNesting), Read) :-
    read_term(In, Written,
              [ module(Module), subterm_positions(Position), variable_names(Names),
                singletons(Singletons), quasi_quotations(Quotations)  % asked for, so that they are not run
              ]),
    (   Written == end_of_file
    ->  Read = end
    ;   Quotations \== []
    ->  throw(at(Position, quasi_quotation))
    ;   arg(1, Position, From), arg(2, Position, To), To - From > MaxNesting,
        \+ within_depth(MaxNesting, Written)
    ->  throw(too_deep)
    ;   map_numbers(as_written(Text), Written, Position, Term),
        Read = read(Term, Position, Names, Singletons),
        (   subsumes_term((:- op(_, _, _)), Term), Term = (:- Directive), operator_declaration(Directive, New)
        ->  forall(member(op(Priority, Type, Name), New), op(Priority, Type, Module:Name))
        ;   true
        )
    ).

%!  operator_declaration(+Directive, -Operators) is semidet.
%   Directive adds operators, and changes none of Prolog's own.
operator_declaration(op(Priority, Type, Names), Operators) :-
    ground(op(Priority, Type, Names)),
    integer(Priority),
    between(1, 1200, Priority),
    memberchk(Type, [xfx, xfy, yfx, fy, fx, xf, yf]),
    (   is_list(Names) -> List = Names ; List = [Names] ),
    forall(member(Name, List), ( atom(Name), \+ current_op(_, _, system:Name), \+ memberchk(Name, [{}, '|']) )),
    findall(op(Priority, Type, Name), member(Name, List), Operators).

within_depth(Left, Term) :-
    (   \+ compound(Term)
    ->  true
    ;   Left > 0,
        Below is Left - 1,
        (   Term = [Head|Tail]
        ->  within_depth(Below, Head),
            within_depth(Left, Tail)
        ;   forall(arg(_, Term, Argument), within_depth(Below, Argument))
        )
    ).

reading_issue(error(syntax_error(What), Context), Start-End, Issue) :-
    !,
    (   Context = stream(_, _, _, At) -> true ; At = Start ),
    functor(What, Reason, _),
    issue(syntax, Start-End, _{reason: Reason, at: At}, Issue).
reading_issue(at(Position, Reason), Start-End, Issue) :-
    !,
    arg(1, Position, At),
    issue(syntax, Start-End, _{reason: Reason, at: At}, Issue).
reading_issue(_, Place, Issue) :-
    issue(nesting, Place, _{}, Issue).

singleton(Term, Position, Name=Variable, Issues, Rest) :-
    (   \+ sub_atom(Name, 0, _, _, '_'),
        position_of(Variable, Term, Position, Place)
    ->  issue(singleton, Place, _{}, Issue),
        Issues = [Issue|Rest]
    ;   Issues = Rest
    ).

%!  position_of(+Variable, +Term, +Position, -Place) is nondet.
position_of(Variable, Term, Position, Place) :-
    (   Variable == Term
    ->  Place = Position
    ;   compound(Term),
        argument_positions(Term, Position, Positions),
        compound_name_arguments(Term, _, Arguments),
        paired(Arguments, Positions, Argument, Inner),
        position_of(Variable, Argument, Inner, Place)
    ).

paired([X|_], [Y|_], X, Y).
paired([_|Xs], [_|Ys], X, Y) :-
    paired(Xs, Ys, X, Y).

%   0.1 is one tenth. Prolog reads `2 3` as 23, which is never what a payoff fact means.
as_written(Text, Written, From-To, Number) :-
    number(Written),
    Length is To - From,
    (   Length < 3
    ->  Number = Written
    ;   sub_string(Text, From, Length, _, Source),
        (   float(Written)
        ->  ( catch(decimal(Source, Number), error(_, _), fail) -> true ; Number = Written )
        ;   sub_string(Source, _, _, _, " "), \+ sub_string(Source, _, _, _, "'")
        ->  throw(at(From-To, spaced_digits))
        ;   Number = Written
        )
    ).

decimal(Source, Number) :-
    split_string(Source, "eE", "", [Mantissa|Power]),
    (   Power = [PowerText] -> number_string(Exponent, PowerText) ; Exponent = 0 ),
    split_string(Mantissa, ".", "", [Whole|Point]),
    (   Point = [Decimals] -> true ; Decimals = "" ),
    string_concat(Whole, Decimals, DigitText),
    number_string(Digits, DigitText),
    string_length(Decimals, Places),
    Number is Digits * 10^(Exponent - Places).

%!  map_numbers(:Goal, +Term, +Position, -Mapped) is det.
%   Each number, or fraction such as 1/3, for which call(Goal, Written, From-To, New) succeeds is replaced.
map_numbers(Goal, Term, Position, Mapped) :-
    (   ( var(Term) ; atom(Term) )
    ->  Mapped = Term
    ;   ( number(Term) ; Term = A/B, integer(A), integer(B) ),
        bare_position(Position, Bare),
        arg(1, Bare, From),
        arg(2, Bare, To),
        call(Goal, Term, From-To, New)
    ->  Mapped = New
    ;   compound(Term),
        known_positions(Position, Positions)
    ->  compound_name_arguments(Term, Name, Arguments),
        maplist(map_numbers(Goal), Arguments, Positions, MappedArguments),
        compound_name_arguments(Mapped, Name, MappedArguments)
    ;   Mapped = Term
    ).

%!  bare_position(+Position, -Bare) is det.
%   Without the brackets around the term.
bare_position(parentheses_term_position(_, _, Inner), Bare) :-
    !,
    bare_position(Inner, Bare).
bare_position(Position, Position).

%!  argument_positions(+Term, +Position, -Positions) is det.
%   Where Position does not go into so much detail, each argument stands where Term does.
argument_positions(Term, Position, Positions) :-
    compound_name_arity(Term, _, Arity),
    length(Positions, Arity),
    (   known_positions(Position, Positions)
    ->  true
    ;   arg(1, Position, From),
        arg(2, Position, To),
        maplist(=(From-To), Positions)
    ).

known_positions(term_position(_, _, _, _, Positions), Positions).
known_positions(parentheses_term_position(_, _, Inner), Positions) :-
    known_positions(Inner, Positions).
known_positions(brace_term_position(_, _, Position), [Position]).
known_positions(list_position(From, To, [First|Others], Tail), [First, Rest]) :-
    (   Others \== [] -> Rest = list_position(From, To, Others, Tail)
    ;   Tail \== none -> Rest = Tail
    ;   Rest = To-To
    ).
