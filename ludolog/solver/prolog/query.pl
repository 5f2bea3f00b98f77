:- module(ludolog_query, [answers/3]).

/** <module> A user's goals, run against the paper's own definitions.
*/

:- use_module(library(apply), [exclude/3, maplist/3]).
:- use_module(bounds, [attempt/3, finished/1]).
:- use_module(reader, [read_clauses/5]).
:- use_module(text, [term_text/2, error_json/2]).
:- use_module(vet, [goal_issues//3, sandbox_issues/3]).

:- thread_local answer/1.

%!  answers(+Goals:list(string), +Program, -Results:list(dict)) is det.
%   Each goal ends in a full stop.
answers(Goals, Program, Results) :-
    maplist(result(Program), Goals, Results).

result(Program, Text, Result) :-
    read_clauses(Text, Program.module, Program.limits.max_nesting, Reads, ReadIssues),
    exclude(is_singleton, ReadIssues, Unreadable),
    (   Unreadable \== []
    ->  Result = _{issues: Unreadable}
    ;   Reads = [read(Goal, Position, _, Names)]
    ->  phrase(goal_issues(Program.defined, Goal, Position), CallIssues),
        (   CallIssues == [] -> sandbox_issues(Program.module, Goal, Issues) ; Issues = CallIssues ),
        (   Issues == [] -> run(Program, Goal, Names, Result) ; Result = _{issues: Issues} )
    ;   Result = _{issues: [_{kind: not_one_goal, from: 0, to: 0}]}
    ),
    finished(1).

is_singleton(Issue) :-
    Issue.kind == singleton.

run(Program, Goal, Names, Result) :-
    exclude(is_hidden, Names, Shown),
    maplist(binding, Shown, Variables, Values),
    Module = Program.module,
    attempt(collect(Module:Goal, Values, Program.limits.max_answers), Program.limits.max_steps, Ended),
    findall(Answer, retract(answer(Answer)), Answers),
    ending(Ended, Ending),
    Result = Ending.put(_{variables: Variables, answers: Answers}).

is_hidden(Name=_) :-
    sub_atom(Name, 0, _, _, '_').

binding(Name=Value, Text, Value) :-
    atom_string(Name, Text).

%   Succeeds if there are more than Most different answers.
collect(Goal, [], _) :-
    !,
    once(Goal),
    assertz(answer([])),
    fail.
collect(Goal, Values, Most) :-
    trie_new(Seen),
    call(Goal),
    maplist(term_text, Values, Answer),
    trie_insert(Seen, Answer),
    trie_property(Seen, value_count(Count)),
    (   Count > Most
    ->  true
    ;   assertz(answer(Answer)),
        fail
    ).

ending(false, _{}).
ending(true, _{error: answers}).
ending(raised(Error), Json) :-
    error_json(Error, Json).
