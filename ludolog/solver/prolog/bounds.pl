:- module(ludolog_bounds, [attempt/3, finished/1, finished/2]).

/** <module> Calling a program's rules under a limit, and showing the parent that work goes on.
*/

:- meta_predicate attempt(0, +, -).

%!  attempt(:Goal, +Steps, -Result) is det.
%   Calls Goal once. Result is true, false or raised(Error), where Error is `steps` or a Prolog error.
attempt(Goal, Steps, Result) :-
    (   catch(call_with_inference_limit(Goal, Steps, Status), error(Formal, Context), Status = error)
    ->  (   Status == error -> Result = raised(error(Formal, Context))
        ;   Status == inference_limit_exceeded -> Result = raised(steps)
        ;   Result = true
        )
    ;   Result = false
    ).

%!  finished(+Count) is det.
%   Count more pieces of work are done. The parent kills a child that goes on for long without any.
finished(Count) :-
    finished(Count, 0/0).

%!  finished(+Count, +Progress) is det.
%   Progress is Done/Total, for the user to see. Total is 0 while it is not known.
finished(Count, Done/Total) :-
    nb_getval(ludolog_progress, Queue),
    thread_send_message(Queue, finished(Count, Done, Total)).
