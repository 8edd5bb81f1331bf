{ include("$moise/asl/org-obedient.asl") }

heading(motivation, 600).
heading(model, 1400).
heading(experiments, 1200).
heading(outlook, 400).

+!planSections
   <- for (heading(Title, Words)) { addHeading(Title, Words); }
      .print("planned ", .count(heading(_, _)), " sections").

+!summarise <- writeSection(summary, 150); .print("wrote the summary").

+!submit <- upload; .print("submitted").
-!submit[env_failure_reason(overLimit)] <- .print("the upload is refused"); .fail.

+!reportExcess : excess(Words)
   <- .print("we are ", Words, " words over the limit");
      raiseException(tooLong, [excessWords(Words)]).
