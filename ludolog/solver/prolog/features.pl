:- module(ludolog_features, [feature_issues/4]).

/** <module> Text that means one thing here, and another when it is consulted or read by another version.
*/

:- use_module(library(apply), [include/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(occurs), [occurrences_of_var/3]).
:- use_module(reader, [issue/4, argument_positions/3, position_of/4]).

%!  feature_issues(+Text, +Reads, +Clauses, -Issues) is det.
feature_issues(Text, Reads, Clauses, Issues) :-
    findall(Issue,
            ( dict(Text, Reads, Issue) ; curly(Text, Reads, Issue) ; lambda(Reads, Clauses, Issue) ),
            Issues).

dict(Text, Reads, Issue) :-
    once(sub_string(Text, _, _, _, "{")),
    member(read(Term, Position, _, _), Reads),
    once(( part(Term, Position, Part, Place), is_dict(Part) )),
    issue(dict, Place, _{}, Issue).

%   Version 9 refuses text in curly quotes. Version 10 reads it as a term, which matches no action.
curly(Text, Reads, Issue) :-
    member(Quotes, ['\u2018\u2019', '\u201C\u201D', '\u00AB\u00BB']),
    sub_atom(Quotes, 0, 1, _, Opening),
    once(sub_string(Text, _, _, _, Opening)),
    member(read(Term, Position, Place, _), Reads),
    once(( part(Term, Position, Part, At), compound(Part), compound_name_arity(Part, Quotes, 1) )),
    arg(1, At, Start),
    issue(syntax, Place, _{reason: curly_quote, at: Start}, Issue).

%   Once library(yall) is loaded, consulting compiles each lambda, and it no longer sees its rule's variables.
lambda(Reads, Clauses, Issue) :-
    once(( member(read(Term, _, _, _), Reads), loads_yall(Term) )),
    member(clause(Head, Body, _-Position, _), Clauses),
    part(Body, Position, Lambda, Place),
    subsumes_term(_>>_, Lambda),
    Lambda = Parameters>>Inner,
    ( is_list(Parameters) ; subsumes_term(_/[_|_], Parameters) ),
    term_variables(Inner, Variables),
    include(is_borrowed(Parameters, Lambda, Head-Body), Variables, Borrowed),
    Borrowed \== [],
    findall([From, To],
            ( member(Variable, Borrowed),
              once(position_of(Variable, Lambda, Place, At)), arg(1, At, From), arg(2, At, To) ),
            Places),
    issue(lambda, Place, _{variables: Places}, Issue).

loads_yall(Term) :-
    ( Directive = use_module(library(yall)) ; Directive = use_module(library(yall), _) ),
    subsumes_term((:- Directive), Term).

is_borrowed(Parameters, Lambda, Clause, Variable) :-
    occurrences_of_var(Variable, Parameters, 0),
    occurrences_of_var(Variable, Lambda, Inside),
    occurrences_of_var(Variable, Clause, Everywhere),
    Everywhere > Inside.

part(Term, Position, Term, Position).
part(Term, Position, Part, Place) :-
    compound(Term),
    argument_positions(Term, Position, Positions),
    Places =.. [at|Positions],
    arg(Index, Term, Argument),
    arg(Index, Places, Inner),
    part(Argument, Inner, Part, Place).
