{ include("$jacamo/templates/common-cartago.asl") }
{ include("$jacamo/templates/common-moise.asl") }
{ include("$moise/asl/org-obedient.asl") }

+!forgePlate <- forge; .print("the plate is forged").

+!notifyPersonPosition
   <- locatePerson(X, Y);
      .print("I have missed my deadline; raising the exception exPressDelay: a person is at (", X, ", ", Y, ")");
      raiseException(exPressDelay, [personPosition(X, Y)]);
      !!finishLate.

// The missed deadline has ended the obligation and its plan, but the goal may still be achieved.
+!finishLate <- awaitPlate; .print("the plate is forged, late"); goalAchieved(forgePlate).
