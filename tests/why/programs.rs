//! Questions about hand-written NOPL.

use insta::assert_snapshot;

use crate::support::{THEATRE, Trace};

fn library() -> Trace {
    Trace::new(
        include_str!("../../specs/library/library.trace"),
        &[("library.npl", include_str!("../../specs/library/library.npl"))],
    )
}

#[test]
fn the_library() {
    assert_snapshot!(library().ask(&[
        (1, "obligation(ada,returned(atlas))"),
        (3, "obligation(ada,returned(poems))"),
        (3, "prohibition(ada,X)"),
        (5, "obligation(ada,returned(herbal))"),
        (8, "obligation(ada,paid(ada,atlas))"),
        (9, "obligation(ada,paid(ada,atlas))"),
        (9, "obligation(ada,returned(atlas))"),
        (9, "sanction(A,What)"),
        (9, "owes(ada)"),
        (9, "permission(bo,borrowed(bo,atlas))"),
        (9, "ada"),
        (9, "norms"),
        (9, "obligation(ada,retruned(atlas))"),
        (9, "ows(ada)"),
    ]));
}

#[test]
fn refusals_of_a_program() {
    assert_snapshot!(library().refusals());
}

#[test]
fn rules_counts_and_assertions() {
    let program = "scope dam {
    upstream(lake,weir).
    feeds(A,B) :- upstream(A,B).
    feeds(A,C) :- upstream(A,B) & feeds(B,C).
    norm alarm: level(Place,N) & N > 7 & feeds(Place,town) -> assert(flood(Place)).
    norm warn: flood(_) & warden(W) & .count(asleep(_)) >= 2 -> obligation(W, true, rung(bell), over).
    norm calm: not warden(W) & guest(W) -> permission(W, true, swim(W), `never`).
}";
    let steps = "norms dam.npl
eve: norms.addFact(level(lake,5))
eve: norms.addFact(upstream(weir,town))
eve: norms.addFact(level(lake,9))
eve: norms.addFact(warden(wes))
eve: norms.addFact(guest(gil))
eve: norms.addFact(asleep(al))
eve: norms.addFact(asleep(bea))
eve: norms.removeFact(asleep(al))";
    let bell = "obligation(wes,rung(bell))";
    let questions = [(2, "flood(lake)"), (7, bell), (8, bell), (9, bell), (6, "permission(gil,swim(gil))")];
    assert_snapshot!(Trace::new(steps, &[("dam.npl", program)]).ask(&questions));
}

#[test]
fn norms_inside_a_specification() {
    let own = "<npl-norms>
      ready(S) :- well_formed(S) &amp; committed(_,music,S).
      norm tip: ready(S) &amp; play(A,manager,_) -> obligation(A, true, tipped(S), `1 hour`).
    </npl-norms></normative-specification>";
    let spec = THEATRE.replace("</normative-specification>", own);
    assert_snapshot!(
        Trace::new(crate::support::EVENING, &[("theatre.xml", &spec)])
            .ask(&[(12, "obligation(ann,tipped(s1))")])
    );
}
