{ include("$jacamo/templates/common-cartago.asl") }
{ include("$jacamo/templates/common-moise.asl") }
{ include("$moise/asl/org-obedient.asl") }

+!conveyPlateToStore <- storePlate; ?platesMade(Made); .print("plate ", Made, " is in the store").
