// Assertions for `@[test]` plans. One that does not hold fails the test, and the plan goes on.

// Two lists count as equal if they have the same members.
test::same(A, B) :- A == B | (.list(A) & .list(B) & not (.member(X, A) & not .member(X, B)) & not (.member(Y, B) & not .member(Y, A))).

+!assert_equals(Expected, Actual)
   <- if (not test::same(Expected, Actual)) { .refute("expected `", Expected, "`, found `", Actual, "`"); }.
+!assert_equals(Expected, Actual, Tolerance)
   <- if (not (.number(Actual) & math.abs(Expected - Actual) <= Tolerance)) {
         .refute("expected ", Expected, " to within ", Tolerance, ", found `", Actual, "`");
      }.
+!assert_not_equals(Other, Actual)
   <- if (test::same(Other, Actual)) { .refute("expected anything but `", Other, "`"); }.

+!assert_true(Formula) : Formula.
+!assert_true(Formula) <- .refute("`", Formula, "` does not hold").
+!assert_false(Formula) : not Formula.
+!assert_false(Formula) <- .refute("`", Formula, "` holds").

+!assert_contains(Whole, Member) : .member(Member, Whole).
+!assert_contains(Whole, Member) <- .refute("`", Whole, "` lacks `", Member, "`").
+!assert_not_contains(Whole, Member) : not .member(Member, Whole).
+!assert_not_contains(Whole, Member) <- .refute("`", Whole, "` has `", Member, "`").

+!assert_greater_than(Actual, Bound) <- if (Actual <= Bound) { .refute("`", Actual, "` is not above `", Bound, "`"); }.
+!assert_greater_than_equals(Actual, Bound) <- if (Actual < Bound) { .refute("`", Actual, "` is below `", Bound, "`"); }.
+!assert_between(Actual, Low, High)
   <- if (Actual < Low | Actual > High) { .refute("`", Actual, "` is not between `", Low, "` and `", High, "`"); }.

+!force_pass.
+!force_failure(Message) <- .refute(Message).

// The mean time that a goal takes, in microseconds.
+!check_performance(Goal, Times, Mean)
   <- .nano_time(Start);
      for (.range(_, 1, Times)) { !Goal; }
      .nano_time(End);
      Mean = (End - Start) / Times / 1000.

// A blank agent, which keeps its creator told of whether it is idle.
+!create_mock_agent(Name)
   <- .create_agent(Name); .my_name(Owner);
      .send(Name, tellHow, [{ +jag_sleeping <- .send(Owner, tell, sleeping(Name)) },
                            { +jag_awaking <- .send(Owner, untell, sleeping(Name)) }]).

+!wait_idle(Name) <- .wait(not sleeping(Name), 300, _); .wait(sleeping(Name)).
