{ include("$moise/asl/org-obedient.asl") }

+!carry[scheme(Order)]
   <- .print("delivered ", Order).
