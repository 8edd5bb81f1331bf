{ include("$moise/asl/org-obedient.asl") }

number(Job, N) :- goalArgument(Job, make, "Number", N).

+!pause(Most) <- .wait(1 + math.floor(math.random(Most))).
