{ include("$moise/asl/org-obedient.asl") }

// Takes the excess from the longest section, but never more than a quarter of it at a time.
cut(Sections, Excess, Title, Left) :-
    .max(Sections, length(Words, Title)) & Left = Words - math.min(Excess, math.ceil(Words / 4)).

+!proofread <- .print("read ", .count(section(_, _)), " sections").

// A changed paper is read again. Resetting that goal also resets `submit`, which clears the exception.
+!shorten : raised(tooLong, [excessWords(Excess)])
   <- .findall(length(Words, Name), section(Name, Words), Sections);
      ?cut(Sections, Excess, Title, Left);
      writeSection(Title, Left);
      .print("cut ", Title, " to ", Left, " words");
      resetGoal(proofread).

@[test]
+!a_small_excess_comes_from_the_longest_section
   <- ?cut([length(300, outlook), length(1000, model)], 40, Title, Left);
      !assert_equals([model, 960], [Title, Left]).

@[test]
+!no_cut_takes_more_than_a_quarter
   <- ?cut([length(1000, model)], 900, _, Left);
      !assert_equals(750, Left).
