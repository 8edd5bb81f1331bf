{ include("$moise/asl/org-obedient.asl") }

+!draftSections <- claimHeading(Heading); !draft(Heading).

+!draft([]).
+!draft([Title, Planned]) : verbosity(Factor)
   <- Words = math.round(Planned * Factor);
      .wait(Planned / 10);
      writeSection(Title, Words);
      .print("wrote ", Words, " words on ", Title);
      !draftSections.
