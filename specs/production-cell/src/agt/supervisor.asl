{ include("$jacamo/templates/common-cartago.asl") }
{ include("$jacamo/templates/common-moise.asl") }
{ include("$moise/asl/org-obedient.asl") }

// `--set NAME=VALUE` replaces any of these.
plates(3).               // the batch
spare(6).                // the blanks in stock beyond the batch; below 0, it runs out
stock_checks([3]).       // the plates during which the supervisor asks for the stock
motor_faults([[2, 1]]).  // [Plate, Motor]: this motor of the table stops under this plate
press_jams([]).          // the plates on which the press jams
person([1, 1]).          // where somebody then stands, in metres from the robot

state(Goal, State) :- goalState(line, Goal, _, _, State).

!start.

+!start : plates(Batch) & spare(Spare) & motor_faults(Faults) & press_jams(Jams) & person(Place)
   <- setUp(Batch + Spare, Faults, Jams, Place);
      .print("the batch is ", Batch, "; starting the cell");
      if (Batch > 0) { runCell; !supervise(1); }
      haltCell;
      ?platesMade(Made);
      .print("made ", Made, " of ", Batch, " plates");
      if (not state(producePlate, satisfied)) { destroyScheme(line); }.

// The scheme makes one plate, and is reset for the next.
+!supervise(Plate) : plates(Batch) & stock_checks(Checks)
   <- .print("--- plate ", Plate, " ---");
      .wait(state(conveyPlateToTable, satisfied) | state(conveyPlateToTable, failed));
      for (.member(Plate, Checks)) { !checkStock; }
      if (state(conveyPlateToTable, satisfied)) { .wait(state(producePlate, satisfied)); }
      elif (feed(open)) { !checkStock; }
      if (Plate < Batch & feed(open)) { resetGoal(producePlate); !supervise(Plate + 1); }.

// Achieving the requesting goal obliges the feed belt to answer. Resetting it allows the next request.
+!checkStock
   <- .print("how many blanks are left?");
      goalAchieved(requestRemainingStock);
      .wait(state(notifyRemainingStock, satisfied)
            & not state(slowDownProduction, enabled) & not state(stopProduction, enabled));
      resetGoal(requestRemainingStock).

+!slowDownProduction <- slowCell; .print("the stock is low: slowing down").

+!stopProduction <- closeFeed; .print("the stock is empty: stopping production").

// Resetting the failed goal clears the exception, and obliges the table to try again.
+!scheduleTableMotorFix : raised(exMotor, [motorNumber(Motor)])
   <- haltCell;
      .print("halting production to have motor ", Motor, " repaired");
      repairMotor(Motor);
      runCell;
      .print("motor ", Motor, " is repaired; the table must try again");
      resetGoal(turnTableMoveUp).
