//! A scripted artifact with any amount of state.

use std::sync::Arc;

use obligo::artifacts::Request;
use obligo::logic::{literal, sym};
use obligo::{Environment, Source, Term};

use crate::timed;

const BANK: &str = r#"
    fn init() { this.balances = table(); this.transfers = queue(); }
    fn open(account) { this.balances[account] = 100; define_property("account", account); }
    fn pay(from, to) { this.balances[from] -= 1; this.balances[to] += 1; this.transfers.push(from); }
    fn close(account) { this.balances.remove(account); remove_property("account", account); fail("in debt"); }
    fn notify(account) { wait_until(this.balances[account] < 0); }
"#;

pub const OPERATIONS: [&str; 4] = [
    "Rhai: opening an account, which adds a property",
    "Rhai: an operation that starts to wait",
    "Rhai: a transfer, while an operation waits on each account",
    "Rhai: an operation that fails, and is taken back",
];

/// The time of each of the [`OPERATIONS`], done once for each account.
pub fn accounts(size: usize) -> [f64; 4] {
    let mut environment = Environment::new(Arc::new(vec![Source::new("Bank.rhai", BANK)]));
    environment.start_changes();
    environment.call(&sym!("ann"), &literal!("makeArtifact", sym!("bank"), sym!("Bank"))).unwrap();
    let operations: [&dyn Fn(usize) -> Term; 4] = [
        &|n| literal!("open", n),
        &|n| literal!("notify", n),
        &|n| literal!("pay", n, (n + 1) % size),
        &|n| literal!("close", n * 7 % size),
    ];
    operations.map(|operation| {
        timed(|| {
            for n in 0..size {
                let (agent, ticket) = (sym!("ann"), n as u64);
                environment.perform(&Request { agent, ticket, operation: operation(n), scheme: None });
                environment.notices.clear();
                environment.take_changes();
            }
        })
    })
}
