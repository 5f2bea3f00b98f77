:- module(ludolog_allowed, [pure/2, higher_order/1, impure_function/2, allowed_indicators/1]).

/** <module> All that a program may call besides its own predicates.

Nothing here reaches files, flags, the database or the clock, catches a limit, or runs a goal that
the vetting cannot see. That is why catch/3, throw/1, format/2 and assertz/1 are absent.
*/

:- use_module(library(lists), [member/2]).

% Programs inherit from this module, so it holds only what they may call.
:- set_module(ludolog_library:base(system)).
:- ludolog_library:use_module(
       [library(aggregate), library(apply), library(assoc), library(dif), library(lists), library(ordsets),
        library(pairs), library(yall)]).

% The one of library(debug) prints, which can run goals.
:- meta_predicate ludolog_library:assertion(0).
ludolog_library:(assertion(Goal) :- ( \+ Goal -> throw(error(assertion_failed, _)) ; true )).

term_expansion(pure(Indicators), Facts) :-
    findall(pure(Name, Arity), member(Name/Arity, Indicators), Facts).

%!  pure(?Name, ?Arity) is nondet.
%   A predicate that takes no goal as an argument.
pure([ true/0, fail/0, false/0, (!)/0, (=)/2, (\=)/2, (==)/2, (\==)/2, (@<)/2, (@>)/2, (@=<)/2, (@>=)/2,
       (=@=)/2, compare/3, dif/2, subsumes_term/2, unify_with_occurs_check/2,

       (is)/2, (<)/2, (>)/2, (=<)/2, (>=)/2, (=:=)/2, (=\=)/2, between/3, succ/2, plus/3,

       var/1, nonvar/1, ground/1, atom/1, atomic/1, number/1, integer/1, rational/1, float/1,
       compound/1, callable/1, is_list/1, string/1,
       functor/3, arg/3, (=..)/2, copy_term/2, term_variables/2,

       atom_chars/2, atom_codes/2, atom_concat/3, atom_length/2, atom_number/2, atom_string/2,
       atomic_list_concat/2, atomic_list_concat/3, char_code/2, downcase_atom/2, upcase_atom/2,
       number_codes/2, sub_atom/5, string_chars/2, string_concat/3, string_length/2,
       number_chars/2, number_string/2, split_string/4, string_codes/2, string_lower/2, string_upper/2,
       sub_string/5,

       append/2, append/3, clumped/2, delete/3, flatten/2, intersection/3, is_set/1, keysort/2, last/2,
       length/2, list_to_set/2, max_list/2, max_member/2, member/2, memberchk/2, min_list/2,
       min_member/2, msort/2, nextto/3, nth0/3, nth0/4, nth1/3, nth1/4, numlist/3, permutation/2,
       prefix/2, reverse/2, same_length/2, select/3, select/4, selectchk/3, sort/2, sort/4, subset/2,
       subtract/3, sum_list/2, sumlist/2, union/3,
       pairs_keys/2, pairs_keys_values/3, pairs_values/2, group_pairs_by_key/2, transpose_pairs/2,
       list_to_ord_set/2, ord_add_element/3, ord_del_element/3, ord_memberchk/2, ord_subset/2,
       ord_subtract/3, ord_union/3, ord_intersection/3,
       empty_assoc/1, get_assoc/3, put_assoc/4, list_to_assoc/2, assoc_to_list/2, assoc_to_keys/2,
       assoc_to_values/2
     ]).

%!  higher_order(?Specification) is nondet.
%   As for meta_predicate/1: a number marks a goal that is called with so many more arguments.
higher_order((0, 0)).
higher_order((0 ; 0)).
higher_order((0 -> 0)).
higher_order((0 *-> 0)).
higher_order(\+ 0).
higher_order(not(0)).
higher_order(once(0)).
higher_order(ignore(0)).
higher_order(assertion(0)).
higher_order(forall(0, 0)).
higher_order(call(0)).
higher_order(call(1, ?)).
higher_order(call(2, ?, ?)).
higher_order(call(3, ?, ?, ?)).
higher_order(call(4, ?, ?, ?, ?)).
higher_order(findall(?, 0, ?)).
higher_order(findall(?, 0, ?, ?)).
higher_order(bagof(?, ^, ?)).
higher_order(setof(?, ^, ?)).
higher_order(aggregate(?, ^, ?)).
higher_order(aggregate_all(?, 0, ?)).
higher_order(aggregate_all(?, ?, 0, ?)).
higher_order(maplist(1, ?)).
higher_order(maplist(2, ?, ?)).
higher_order(maplist(3, ?, ?, ?)).
higher_order(maplist(4, ?, ?, ?, ?)).
higher_order(foldl(3, ?, ?, ?)).
higher_order(foldl(4, ?, ?, ?, ?)).
higher_order(phrase(2, ?)).
higher_order(phrase(2, ?, ?)).
higher_order(convlist(2, ?, ?)).
higher_order(include(1, ?, ?)).
higher_order(exclude(1, ?, ?)).
higher_order(partition(1, ?, ?, ?)).

%!  impure_function(?Name, ?Arity) is nondet.
%   Arithmetic that would make a different game each time.
impure_function(random, 1).
impure_function(random_float, 0).
impure_function(cputime, 0).
impure_function(realtime, 0).

%!  allowed_indicators(-Indicators) is det.
allowed_indicators(Indicators) :-
    findall(Name/Arity, (pure(Name, Arity) ; higher_order(Spec), functor(Spec, Name, Arity)), Indicators).
