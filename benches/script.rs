//! Times a scripted artifact with little and with much state. No column should grow with it.

use std::error::Error;
use std::sync::Arc;
use std::time::Instant;

use obligo_artifacts::{Environment, Request};
use obligo_logic::{Source, Term, literal, sym};

const BANK: &str = r#"
    fn init() { this.balances = table(); this.transfers = queue(); }
    fn open(account) { this.balances[account] = 100; define_property("account", account); }
    fn pay(from, to) { this.balances[from] -= 1; this.balances[to] += 1; this.transfers.push(from); }
    fn close(account) { this.balances.remove(account); remove_property("account", account); fail("in debt"); }
    fn notify(account) { wait_until(this.balances[account] < 0); }
"#;

const ROUNDS: usize = 20_000;

/// The microseconds that one of `count` operations takes.
fn time(environment: &mut Environment, count: usize, operation: impl Fn(usize) -> Term) -> f64 {
    let start = Instant::now();
    for n in 0..count {
        environment.perform(&Request {
            agent: sym!("ann"),
            ticket: n as u64,
            operation: operation(n),
            scheme: None,
        });
        environment.notices.clear();
        environment.take_changes();
    }
    start.elapsed().as_secs_f64() * 1e6 / count as f64
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("accounts  first script   open  wait   pay  take back  (microseconds)");
    for accounts in [100, 10_000, 200_000] {
        let mut environment = Environment::new(Arc::new(vec![Source::new("Bank.rhai", BANK)]));
        environment.start_changes();
        let start = Instant::now();
        environment.call(&sym!("ann"), &literal!("makeArtifact", sym!("bank"), sym!("Bank")))?;
        let first = start.elapsed().as_micros();
        let open = time(&mut environment, accounts, |n| literal!("open", n));
        let wait = time(&mut environment, accounts, |n| literal!("notify", n));
        let pay = time(&mut environment, ROUNDS, |n| literal!("pay", n % accounts, (n + 1) % accounts));
        let back = time(&mut environment, ROUNDS, |n| literal!("close", n * 7 % accounts));
        println!("{accounts:>8} {first:>13} {open:>6.1} {wait:>5.1} {pay:>5.1} {back:>10.1}");
    }
    Ok(())
}
