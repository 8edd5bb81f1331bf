// An agent observes the boards of each scheme that one of its groups takes on.
@[atomic] +responsibleFor(_, Scheme, Norms) <- !moise::observe(Scheme, Norms).

+!moise::observe(Scheme, Norms) <- focus(Scheme); focus(Norms).
// The scheme has ended already.
-!moise::observe(_, _).

// Exceptions as the releases around the AAMAS 2023 paper show them.
exceptionRaised(Scheme, Exception, Agent) :- raised(Exception, _)[artifact_name(Scheme), raiser(Agent)].
exceptionArgument(Scheme, Exception, Argument) :-
   raised(Exception, Arguments)[artifact_name(Scheme)] & .member(Argument, Arguments).
