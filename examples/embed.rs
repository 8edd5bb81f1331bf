//! Runs agents inside a Rust program, with an artifact and an internal action of that program's own.
//!
//! `cargo run --example embed`

use std::error::Error;
use std::sync::Arc;

use obligo::{
    Artifact, Context, Failure, Fault, Options, Output, Progress, Project, Source, Sym, System, Term,
    literal, sym,
};

const PROJECT: &str = "
mas shop {
    agent clerk { focus: floor.till }
    workspace floor { artifact till : shop.Till(5) }
}";

const CLERK: &str = r#"
+scanned(Code, Price) : shop.valid_code(Code, Maker)
   <- ring(Price, Receipt);
      .print("receipt ", Receipt, " for goods of maker ", Maker).
+scanned(Code, _) <- .print(Code, " is misread").

+total(Sum) <- .print("the till holds ", Sum).
"#;

/// Agents observe `total(Sum)`. The number of receipts is the till's own business.
#[derive(Default)]
struct Till {
    receipts: f64,
}

impl Artifact for Till {
    fn init(&mut self, context: &mut Context, args: &[Term]) -> Result<(), Failure> {
        let [float @ Term::Num(_)] = args else { return Err(Failure::new("a till starts with an amount")) };
        context.define(literal!("total", float))
    }

    fn offers(&self, operation: &str, arity: usize) -> bool {
        (operation, arity) == ("ring", 2)
    }

    fn operate(&mut self, context: &mut Context, _: &str, args: &[Term]) -> Result<Progress, Failure> {
        let no_price =
            || Failure::new("a price is a positive number").because(literal!("bad_price", &args[0]));
        let price = args[0].as_number().filter(|price| *price > 0.0).ok_or_else(no_price)?;
        let total =
            context.property(&literal!("total", Term::Any)).and_then(|total| total.args()[0].as_number());
        context.update(literal!("total", total.unwrap_or_default() + price))?;
        self.receipts += 1.0;
        context.output(1, self.receipts.into());
        Ok(Progress::Done)
    }

    fn save(&self) -> Term {
        self.receipts.into()
    }

    fn load(&mut self, state: &Term) -> Result<(), Failure> {
        self.receipts = state.as_number().ok_or_else(|| Failure::new("this is not the state of a till"))?;
        Ok(())
    }
}

/// `shop.valid_code(Code, Maker)`: the check digit of an EAN-8 code is right, and `Maker` is its first four digits.
fn valid_code(_caller: &Sym, args: &[Term]) -> Result<Vec<Vec<Term>>, Fault> {
    let [code, _] = args else { return Err(Fault::arguments("write shop.valid_code(Code, Maker)")) };
    let is_code = |text: &&str| text.len() == 8 && text.bytes().all(|byte| byte.is_ascii_digit());
    let text =
        code.as_str().filter(is_code).ok_or_else(|| Fault::expected("a string of eight digits", code))?;
    let weighted =
        text.bytes().zip([3, 1].iter().cycle()).map(|(digit, weight)| u32::from(digit - b'0') * weight);
    let is_valid = weighted.sum::<u32>() % 10 == 0;
    Ok(if is_valid { vec![vec![code.clone(), Term::string(&text[..4])]] } else { Vec::new() })
}

/// An empty system that knows the till and the action.
fn system_for(project: &Project) -> System {
    let mut system = project.system(Options::default());
    system.environment_mut().register("shop.Till", Arc::new(|| Box::<Till>::default()));
    system.add_action("shop.valid_code", valid_code);
    system
}

/// Tells the clerk of some goods, and runs until nothing more can happen.
fn scan(system: &mut System, code: &str, price: f64, lines: &mut Vec<String>) -> Result<(), Box<dyn Error>> {
    system.add_belief(&sym!("clerk"), literal!("scanned", Term::string(code), price))?;
    system.run(|output| {
        match output {
            Output::Line(speaker, text) => lines.push(format!("[{speaker}] {text}")),
            Output::Warning(warning) => return Err(warning),
            Output::Traced(_) | Output::Pause(_) => {}
        }
        Ok(())
    })?;
    Ok(())
}

fn day_in_the_shop() -> Result<Vec<String>, Box<dyn Error>> {
    let files = Arc::new(vec![Source::new("clerk.asl", CLERK)]);
    let (project, findings) = Project::read(&Source::new("shop.jcm", PROJECT), files, &[]);
    if let Some(finding) = findings.into_iter().next() {
        return Err(finding.into());
    }
    let mut system = system_for(&project);
    project.start(&mut system).map_err(Failure::from)?;

    let mut lines = Vec::new();
    scan(&mut system, "40123455", 3.0, &mut lines)?;
    scan(&mut system, "40123456", 3.0, &mut lines)?;

    // The state is plain data, so another process could go on from here.
    let stored = serde_json::to_string(&system.save())?;
    let mut restored = system_for(&project);
    restored.load(serde_json::from_str(&stored)?)?;
    scan(&mut restored, "96385074", 4.5, &mut lines)?;
    Ok(lines)
}

fn main() -> Result<(), Box<dyn Error>> {
    day_in_the_shop()?.iter().for_each(|line| println!("{line}"));
    Ok(())
}

#[test]
fn the_till_counts_on_after_it_is_restored() -> Result<(), Box<dyn Error>> {
    let expected = [
        "[clerk] the till holds 5",
        "[clerk] receipt 1 for goods of maker 4012",
        "[clerk] the till holds 8",
        "[clerk] 40123456 is misread",
        "[clerk] receipt 2 for goods of maker 9638",
        "[clerk] the till holds 12.5",
    ];
    assert_eq!(day_in_the_shop()?, expected);
    Ok(())
}
