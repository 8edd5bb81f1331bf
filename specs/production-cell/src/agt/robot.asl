{ include("$jacamo/templates/common-cartago.asl") }
{ include("$jacamo/templates/common-moise.asl") }
{ include("$moise/asl/org-obedient.asl") }

+!movePlateToPress <- loadPress; .print("arm 1 has put the blank in the press").

+!movePlateToDepositBelt <- unloadPress; .print("arm 2 has put the plate on the deposit belt").

+!makeEmergencyStop
   <- stopRobot;
      .print("EMERGENCY STOP: a person is in the danger zone");
      restartRobot;
      .print("the danger zone is clear; moving again").
