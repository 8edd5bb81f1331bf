// Commits to the missions that it is obliged to, and pursues their goals when they are due.
{ include("$moise/asl/org-obedient.asl") }

// A default: `obligo run --set weight=12` replaces it.
weight(2).

wrapping(Kilos, bag)      :- Kilos < 1.
wrapping(Kilos, box)      :- Kilos >= 1 & Kilos < 10.
wrapping(Kilos, crate)    :- Kilos >= 10.

+!pack : weight(Kilos) & wrapping(Kilos, Wrapping)
   <- .print("packed ", Kilos, " kg in a ", Wrapping).

@[test]
+!heavy_goods_go_in_a_crate
   <- ?wrapping(25, Wrapping);
      !assert_equals(crate, Wrapping).
