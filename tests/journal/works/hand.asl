{ include("common.asl") }

// Every third cut misses its deadline, and every second fit fails.
+!cut[scheme(Job)] : number(Job, N) & N mod 3 == 0 <- .wait(1000).
+!cut[scheme(Job)] <- !pause(20); .print("cut ", Job).

+oblUnfulfilled(obligation(_, _, done(Job, cut, _), _)) <- .print("late with ", Job); goalAchieved(cut).

+!fit[scheme(Job)] : number(Job, N) <- !pause(20); pay(1); N mod 2 == 1; .print("fitted ", Job).

+!report_crack[scheme(Job)] : number(Job, N) <- raiseException(crack, [width(N)]).

+!state_cost <- giveAccount(cost, [spent(math.floor(math.random(100)))]).
