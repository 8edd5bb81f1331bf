{ include("$moise/asl/org-obedient.asl") }

// What share of the rest of its budget a bidder adds, by its strategy and by how often it was outbid.
share(steady, _, 0.08).
share(eager, Outbid, Share) :- Share = 0.25 / (1 + Outbid).
share(stubborn, Outbid, Share) :- Share = math.min(0.5, 0.02 * (1 + Outbid)).

// All this is private: no other agent and no board knows it.
budget(10000 + math.floor(math.random(90000))).
offered(0).
outbid(0).

!choose.

+!choose <- .nth(math.floor(math.random(3)), [steady, eager, stubborn], Strategy); +strategy(Strategy).

// It thinks for a moment in mid-plan, with its new bid in a variable only.
+!bid : budget(Budget) & offered(Last) & outbid(Before) & strategy(Strategy)
   <- .wait(standing(Round, Price));
      -standing(Round, Price)[source(auctioneer)];
      if (Price > Last) { -+outbid(Before + 1); }
      ?outbid(Outbid);
      ?share(Strategy, Outbid, Share);
      Amount = Last + math.ceil((Budget - Last) * Share * (0.5 + math.random));
      .wait(1 + math.floor(math.random(3)));
      -+offered(Amount);
      .my_name(Me);
      .send(auctioneer, tell, offer(Me, Amount)).
