{ include("$moise/asl/org-obedient.asl") }

rounds(20).  // `--set rounds=N` replaces this
round(1).
leader(nobody, 0).

!sell.

+!sell : .count(play(_, bidder, room), Bidders) & Bidders > 0
   <- +expected(Bidders);
      createScheme(sale, bidding, Sale);
      setCardinality(mission, mBidder, Bidders, Bidders)[artifact_id(Sale)];
      addSchemeWhenFormationOk(sale).
+!sell <- .print("there are no bidders").

+!announce : round(Round) & leader(_, Price) <- .broadcast(tell, standing(Round, Price)).

// Of equal bids, that of the last name wins.
+!compare : round(Round) & expected(Bidders)
   <- .wait(.count(offer(_, _), Bidders));
      .findall(bid(Amount, Bidder), offer(Bidder, Amount), Bids);
      .abolish(offer(_, _));
      .max(Bids, bid(Price, Leader));
      -+leader(Leader, Price);
      !show(Round, Bids).

+!show(Round, Bids) : .length(Bids) <= 20 <- .sort(Bids, Sorted); .print("round ", Round, ": ", Sorted).
+!show(Round, Bids)
   <- .findall(Amount, .member(bid(Amount, _), Bids), Amounts);
      .print("round ", Round, ": ", .length(Bids), " bids, ", math.sum(Amounts), " in all").

+goalState(sale, holdRound, _, _, satisfied) : round(Round) & rounds(Last) & Round < Last
   <- -+round(Round + 1); resetGoal(holdRound)[artifact_name(sale)].
+goalState(sale, holdRound, _, _, satisfied) : leader(Winner, Price)
   <- .print("winner ", Winner, " ", Price).
