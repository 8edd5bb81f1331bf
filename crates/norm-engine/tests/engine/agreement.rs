//! The engine and its plain twin do the same.

use std::collections::BTreeSet;

use obligo_logic::Term;

use crate::driver::{Driver, ENDLESS, Effect, Operation, scope};
use crate::generate::Generator;
use crate::twin::Twin;

/// The facts that both keep. The engine drops the outcomes that nothing reads.
fn comparable<'t>(facts: impl Iterator<Item = &'t Term>) -> BTreeSet<&'t Term> {
    let apart = ["fulfilled", "unfulfilled", "inactive", "active", "thing", "next"];
    facts.filter(|fact| fact.is_literal() && !apart.contains(&fact.shape().0)).collect()
}

/// Runs operations on both, and gives their effects.
pub fn agreed(program: &str, operations: &[&str]) -> Vec<Effect> {
    let scope = scope(program);
    let ((mut engine, actual), (mut twin, expected)) = (Driver::new(&scope), Twin::new(&scope));
    assert_eq!(actual, expected, "at the start of\n{program}");
    let mut effects = Vec::new();
    // The clock cannot be refused, so where norms trigger each other without end the two stop anywhere.
    let mut comparable_further = actual.is_ok();
    for (at, text) in operations.iter().enumerate() {
        if !comparable_further {
            break;
        }
        let (operation, story) = (Operation::parse(text), &operations[..=at]);
        let effect = engine.run(&operation);
        assert_eq!(effect, twin.run(&operation), "after {story:?} in\n{program}");
        comparable_further = !matches!(operation, Operation::Wait(_)) || effect != Err(ENDLESS.to_owned());
        if comparable_further {
            assert_eq!(engine.active(), twin.active(), "after {story:?} in\n{program}");
            let facts = (comparable(engine.engine.facts()), comparable(twin.facts.iter()));
            assert_eq!(facts.0, facts.1, "after {story:?} in\n{program}");
        }
        effects.push(effect);
    }
    effects
}

/// `OBLIGO_SEEDS=100000` makes it a long search.
#[test]
#[expect(clippy::disallowed_methods, reason = "the test, and not the engine, reads its environment")]
fn on_generated_programs() {
    let seeds = std::env::var("OBLIGO_SEEDS").map_or(300, |count| count.parse().unwrap());
    let mut seen = BTreeSet::new();
    for seed in 0..seeds {
        let mut generator = Generator::new(seed);
        let program = generator.program();
        let operations: Vec<String> = (0..60).map(|_| generator.operation()).collect();
        for effect in agreed(&program, &operations.iter().map(String::as_str).collect::<Vec<_>>()) {
            let events = effect.unwrap_or_else(|_| vec!["refused".to_owned()]);
            seen.extend(events.iter().filter_map(|event| event.split([' ', '(']).next().map(str::to_owned)));
        }
    }
    let kinds = ["fulfilled", "inactive", "refused", "sanction", "start", "unfulfilled"];
    assert_eq!(Vec::from_iter(seen), kinds, "the programs are too dull");
}
