{ include("common.asl") }

jobs(3).

!start.

+!start : jobs(Jobs)
   <- .create_agent(clerk, "clerk.asl");
      .queue.create(Done); +finished(Done);
      .add_plan({ +!learnt(N) <- !pause(5); .print("closed job ", N) });
      !!count(Jobs);
      for (.range(N, 1, Jobs)) { !job(N); }
      .send(clerk, askOne, total(_), total(Total));
      ?takings(Takings);
      .print("result ", Total, " ", Takings, " ", .length(Done));
      .stopMAS(5, 3).

+!count(Jobs) <- awaitTakings(Jobs, Payments); .print("paid in ", Payments).

+!job(N) : finished(Done)
   <- .concat("job", N, Name); .term2string(Job, Name);
      createScheme(Job, job, Board);
      setArgumentValue(make, "Number", N)[artifact_id(Board)];
      addScheme(Job);
      .wait(goalState(Job, make, _, _, satisfied));
      goalAchieved(ask_cost)[artifact_id(Board)];
      .wait(goalState(Job, audit, _, _, satisfied));
      destroyScheme(Job);
      .queue.add(Done, N);
      !learnt(N).

+!write_off[scheme(Job)] : raised(crack, [width(Width)])
   <- .print(Job, " has a crack of ", Width); goalReleased(fit).

+!audit[scheme(Job)] : account(cost, [spent(Spent)])
   <- .send(clerk, achieve, book(Job, Spent)).
