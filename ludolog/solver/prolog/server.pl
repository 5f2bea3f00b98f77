:- module(ludolog_server, [reply/2, serve/0]).

/** <module> The solver's one entry point: JSON in, JSON out.

janus-swi calls reply/2 directly. Plain swipl runs serve/0, which calls it for each line of input.
*/

:- if(exists_source(library(json))).  % where SWI-Prolog 10 has it
:- use_module(library(json), [atom_json_dict/3, json_write_dict/3]).
:- else.
:- use_module(library(http/json), [atom_json_dict/3, json_write_dict/3]).
:- endif.
:- use_module(library(apply), [maplist/3]).
:- use_module(library(readutil), [read_line_to_string/2]).
:- use_module(match, [play_match/2]).
:- use_module(loader, [with_program/5, game_predicates/1, outline/2]).
:- use_module(play, [play_out/2]).
:- use_module(query, [answers/3]).
:- use_module(step, [situation_after/3]).

% A nested list of integers is JSON as Prolog writes it, and that is many times faster.
:- multifile json:json_write_hook/4.
json:json_write_hook(integers(List), Stream, _, _) :-
    write(Stream, List).

%!  serve is det.
%   Answers in the background, so that the end of input ends the process even during a loop.
serve :-
    set_stream(user_input, encoding(utf8)),
    set_stream(user_output, encoding(utf8)),
    prompt(_, ''),
    repeat,
    read_line_to_string(user_input, Line),
    (   Line == end_of_file
    ->  !
    ;   thread_create(print_replies(Line), _, [detached(true)]),
        fail
    ).

print_replies(Request) :-
    catch(forall(reply(Request, Line), print_line(Line)), Error, (print_message(error, Error), halt(1))).

print_line(Line) :-
    format(user_output, "~w~n", [Line]),
    flush_output(user_output).

%!  reply(+Request:text, -Line:string) is multi.
%   Line is each progress event in turn, and last the result. The work runs in a fresh thread.
reply(Text, Line) :-
    atom_json_dict(Text, Request, []),
    Options = [stack_limit(400_000_000), c_stack(128_000_000)],
    setup_call_cleanup(
        ( message_queue_create(Queue), thread_create(work(Request, Queue), Thread, Options) ),
        next_message(Queue, Line),
        ( thread_join(Thread, _), message_queue_destroy(Queue) )).

next_message(Queue, Line) :-
    repeat,
    thread_get_message(Queue, Message),
    (   Message = finished(Count, Done, Total)
    ->  format(string(Line), '{"event": {"finished": ~d, "done": ~d, "total": ~d}}', [Count, Done, Total])
    ;   !,
        (   Message = result(Line)
        ->  true
        ;   throw(Message)
        )
    ).

work(Request, Queue) :-
    nb_setval(ludolog_progress, Queue),
    set_prolog_flag(prefer_rationals, true),
    set_prolog_flag(max_integer_size, 1000),
    (   catch(result_line(Request, Message), Error, excuse(Error, Message))
    ->  true
    ;   Message = error(existence_error(result, Request.do), _)
    ),
    thread_send_message(Queue, Message).

excuse(error(resource_error(_), _), result("{\"result\": {\"overrun\": \"memory\"}}")) :- !.
excuse(Error, Error).

result_line(Request, result(Line)) :-
    atom_string(Operation, Request.do),
    operation(Operation, Request, Result),
    with_output_to(string(Line), json_write_dict(current_output, _{result: Result}, [width(0)])).

%!  operation(+Name, +Request:dict, -Result:dict) is det.
operation(hello, _, _{version: Version}) :-
    current_prolog_flag(version_data, swi(Major, Minor, Patch, _)),
    format(string(Version), "~d.~d.~d", [Major, Minor, Patch]).
operation(check, Request, Result) :-
    game_predicates(Required),
    loaded(Request, Required, play, play_out, Result).
operation(situation, Request, Result) :-
    game_predicates(Required),
    loaded(Request, Required, situation, situation_after(Request.moves), Result).
operation(query, Request, Result) :-
    loaded(Request, [], results, answers(Request.goals), Result).
operation(match, Request, Result) :-
    play_match(Request, Result).
operation(vet, Request, Result) :-
    maplist(indicator, Request.required, Required),
    loaded(Request, Required, vetted, nothing_more, Result).

indicator([Text, Arity], Name/Arity) :-
    atom_string(Name, Text).

nothing_more(_, true).

%   Result has the issues found in loading. If none is an error, it also has Goal's answer under Key.
loaded(Request, Required, Key, Goal, Result) :-
    with_program(Request.program, Request, Required, Program, report(Program, Key, Goal, Result)).

report(Program, Key, Goal, Result) :-
    outline(Program, Defined),
    Found = _{issues: Program.issues, defined: Defined},
    (   Program.runs == true
    ->  call(Goal, Program, Answer),
        put_dict(Key, Found, Answer, Result)
    ;   Result = Found
    ).
