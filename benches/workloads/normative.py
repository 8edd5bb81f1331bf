"""The norms workload: library loans on a normative board."""

from random import Random

from project import REPORT, Project, fill, words

IN_FLIGHT = 8

PROGRAM = """
scope library {
    barred($outlaw).
    cleared(Loan, Price) :- Price < $dear | deposit(Loan).

    norm good_standing: $loan(Loan, Reader, Price) & barred(Reader) -> fail(barred(Reader)).

    norm leave_deposit: $loan(Loan, Reader, Price) & Price >= $dear
        -> obligation(Reader, true, deposit(Loan), `1 day`).

    norm give_back: $loan(Loan, Reader, Price) & cleared(Loan, Price)
        -> obligation(Reader, true, returned(Loan), overdue(Loan))
           if unfulfilled: late(Reader, Loan, Price).

    sanction-rule late(Reader, Loan, Price) -> sanction(Reader, fine(Loan, Price)).

    norm pay_fine: sanction(Reader, fine(Loan, Price))
        -> obligation(Reader, true, paid(Loan, Price), `1 day`).
}
"""

# The last event of a loan starts the next one.
LIBRARIAN = """
terms(Loan, Reader, Price) :-
    .nth(Loan mod $reader_count, [$readers], Reader) & Price = Loan * $step mod 101.
fate(Loan, Fate) :- .nth(Loan mod 20, [$fates], Fate).

!run.

+!run <-
    makeArtifact(desk, "ora4mas.nopl.NormativeBoard", [], Desk);
    focus(Desk);
    load("library.npl");
    !start_clock($events);
    for (.range(Loan, 1, $in_flight)) { !!lend(Loan); }.

+!lend(Loan) : Loan <= $size & terms(Loan, Reader, Price) <- addFact($loan(Loan, Reader, Price)).
+!lend(_).

+obligation(_, _, deposit(Loan), _) <- addFact(deposit(Loan)).
+obligation(_, _, paid(Loan, Price), _) <- addFact(paid(Loan, Price)).
+obligation(_, _, returned(Loan), _) : fate(Loan, Fate) <- !add(Loan); !meet(Fate, Loan).

+!meet(kept, Loan) <- !!lend(Loan + $in_flight).
+!meet(back, Loan) <- addFact(returned(Loan)).
+!meet(late, Loan) <- addFact(overdue(Loan)).

+oblFulfilled(obligation(_, _, deposit(Loan), _)) <- !add(2 * Loan).
+oblFulfilled(obligation(_, _, returned(Loan), _)) <-
    !close(Loan, [returned(Loan)]);
    !add(3 * Loan).
+oblFulfilled(obligation(_, _, paid(Loan, Price), _)) <-
    !close(Loan, [overdue(Loan)]);
    !add(5 * Loan + Price).

+!close(Loan, Facts) : terms(Loan, Reader, Price) <-
    removeFact($loan(Loan, Reader, Price));
    if (Price >= $dear) { removeFact(deposit(Loan)); };
    for (.member(Fact, Facts)) { removeFact(Fact); };
    !!lend(Loan + $in_flight).
"""


def norms(size: int, rng: Random) -> Project:
    loan, outlaw, *readers = words(rng, rng.randint(12, 22))
    step, dear = rng.randint(11, 90), rng.randint(72, 78)
    fates = rng.sample(["kept"] * 10 + ["back"] * 8 + ["late"] * 2, 20)
    values = []
    for number in range(1, size + 1):
        price, fate = number * step % 101, fates[number % 20]
        values += [number, 2 * number] if price >= dear else [number]
        values += {"kept": [], "back": [3 * number], "late": [5 * number + price]}[fate]
    librarian = fill(
        LIBRARIAN,
        loan=loan,
        readers=", ".join(readers),
        reader_count=len(readers),
        step=step,
        dear=dear,
        fates=", ".join(fates),
        size=size,
        events=len(values),
        in_flight=IN_FLIGHT,
    )
    program = fill(PROGRAM, loan=loan, outlaw=outlaw, dear=dear)
    return Project({"main.asl": librarian + REPORT, "library.npl": program}, sum(values))
