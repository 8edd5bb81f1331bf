{ include("$jacamo/templates/common-cartago.asl") }
{ include("$jacamo/templates/common-moise.asl") }
{ include("$moise/asl/org-obedient.asl") }

+!conveyPlateToTable <- feedBlank; .print("a blank is on the table").
-!conveyPlateToTable[env_failure_reason(noBlank)] <- .print("I have no blank to bring"); .fail.

+!notifyRemainingStock
   <- countBlanks(Blanks);
      .print("my account of the stock: ", Blanks, " left");
      giveAccount(stock, [availablePlates(Blanks)]).
