// An agent observes the boards of each scheme that one of its groups takes on.
@[atomic] +responsibleFor(_, Scheme, Norms) <- !moise::observe(Scheme, Norms).

+!moise::observe(Scheme, Norms) <- focus(Scheme); focus(Norms).
// The scheme has ended already.
-!moise::observe(_, _).
