{ include("$jacamo/templates/common-cartago.asl") }
{ include("$jacamo/templates/common-moise.asl") }
{ include("$moise/asl/org-obedient.asl") }

+!turnTableMoveUp <- raiseTable; .print("turned and raised to the robot").
-!turnTableMoveUp[env_failure_reason(tableStuck)] <- .print("I am stuck, so my goal fails"); .fail.

+!turnTableMoveDown <- lowerTable; .print("back down at the feed belt").

+!notifyStoppedMotorNumber
   <- findStoppedMotor(Motor);
      .print("raising the exception exMotor: motor ", Motor, " has stopped");
      raiseException(exMotor, [motorNumber(Motor)]).
