// An agent does what its organisation obliges it to.

moise::owed(Aim, Board) :- .my_name(Me) & obligation(Me, _, Aim, _)[artifact_id(Board)].
moise::lasting(Bindings) :- .member(["Type", maintenance], Bindings).

+obligation(Me, _, committed(Me, Mission, Scheme), _)[artifact_id(Board), workspace(_, Place)] : .my_name(Me)
   <- !moise::commit(committed(Me, Mission, Scheme), Board, Place).

+!moise::commit(committed(_, Mission, Scheme), _, Place)
   <- commitMission(Mission)[artifact_name(Scheme), wid(Place)].
// Others were quicker, or the scheme has ended.
-!moise::commit(_, _, _)[env_failure_reason(reason(fail(mission_cardinality(_, _, _, _))))].
-!moise::commit(Aim, Board, _) : not moise::owed(Aim, Board).

// These are atomic so that they take effect in the order of their events.
@[atomic] +obligation(Me, _, Aim, _)[artifact_id(Board), norm(_, Bindings)]
    : .my_name(Me) & (Aim = done(Scheme, Goal, Me) | Aim = satisfied(Scheme, Goal))
   <- if (moise::withdrawn(Aim, Board)) { !moise::drop(Aim, Board); }
      !!moise::pursue(Goal[scheme(Scheme)], Aim, Board, Bindings).

// The plan itself may have withdrawn it, by a reset for instance, so it goes on until it next waits.
@[atomic] -obligation(Me, _, Aim, _)[artifact_id(Board), outcome(inactive)]
    : .my_name(Me) & .desire(moise::pursue(_, Aim, Board, _))
   <- +moise::withdrawn(Aim, Board); !!moise::drop_soon(Aim, Board).
@[atomic] -obligation(Me, _, Aim, _)[artifact_id(Board) | Notes]
    : .my_name(Me) & not moise::reported(Me, Aim, Board, Notes) & .desire(moise::pursue(_, Aim, Board, _))
   <- .drop_desire(moise::pursue(_, Aim, Board, _)).

// Its own report has fulfilled the obligation.
moise::reported(Me, done(_, _, Me), _, Notes) :-
   .member(outcome(fulfilled), Notes) & .member(norm(_, Bindings), Notes) & not moise::lasting(Bindings).
moise::reported(Me, satisfied(Scheme, Goal), Board, Notes) :-
   .member(outcome(fulfilled), Notes) &
   goalState(Scheme, Goal, _, Achievers, _)[artifact_id(Board)] & .member(Me, Achievers).

+!moise::drop_soon(Aim, Board) <- .wait(0); !moise::drop(Aim, Board).

@[atomic] +!moise::drop(Aim, Board) : moise::withdrawn(Aim, Board)
   <- -moise::withdrawn(Aim, Board); .drop_desire(moise::pursue(_, Aim, Board, _)).
+!moise::drop(_, _).

+!moise::pursue(Goal[scheme(Scheme)], Aim, Board, Bindings)
   <- !Goal[scheme(Scheme)];
      if (not moise::lasting(Bindings) & moise::owed(Aim, Board)) { goalAchieved(Goal)[artifact_id(Board)]; }.

-!moise::pursue(_, Aim, Board, _) : not moise::owed(Aim, Board).
-!moise::pursue(Goal[scheme(_)], _, Board, _) : .policy_targets(Board, Goal)
   <- goalFailed(Goal)[artifact_id(Board)].
