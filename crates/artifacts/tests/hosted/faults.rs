//! Scripts that are wrong, missing, or too greedy.

use crate::support::{World, describe, environment};

#[test]
fn compile_errors() {
    let scripts = [
        "fn a() {\n  let é = ;\n}",
        "fn a() {\r\n  print(\"é\"); total += 1;\r\n}",
        "fn a() {",
        "fn a() { \"open }",
        "fn go() {}",
        "fn a() {}\nfn a() {}",
        "fn a() { signl(\"a\") }",
        "fn a() { sleep(1) }",
        "fn a() { timestamp() }",
        "let count = 0;",
        "const A = now();",
        "loop {}",
        "import \"other\" as other;",
        "fn a() { eval(\"1\") }",
        &format!("fn a() {{ {}1{} }}", "(".repeat(5000), ")".repeat(5000)),
    ];
    let report = scripts.map(|script| {
        let failure = environment(&[("It.rhai", script)]).factory("It").err().unwrap();
        format!("{:?}\n  {}", &script[..script.len().min(50)], describe(&failure))
    });
    insta::assert_snapshot!(report.join("\n"));
}

#[test]
fn faults_in_operations() {
    let bodies = [
        "this.cuont += 1",
        "helper()",
        "this.helper()",
        "this.helpr()",
        "wait_until(1)",
        "Fn(\"sleep\").call(1)",
        "given.set(1)",
        "signal(\"a\", unbound)",
        "signal(1)",
        "throw \"up\"",
        "property(\"none\")",
        "define_property(\"a\", ANY)",
        "term(\"f(\")",
        "this.a = term(\"f(X)\")",
        "this.a = || 1",
        "this.a = this.all",
        "this.a = [table()]",
        "table().len",
        "after(1, \"helpr\")",
        "after(\"soon\", \"helper\")",
        "invoke(\"nobody\", \"a\")",
        "loop {}",
        "loop { try { loop {} } catch {} }",
        "this.test(1, 2)",
        "1 + (1 + (1 + (1 + (1 + (1 + (1 + (1 + (1 + (1 + [1].map(|x| test(x, x))[0])))))))))",
        "let a = 1; loop { a = [[[[[[[[a]]]]]]]]; }",
        "let a = \"x\"; loop { a += a; }",
        "let a = [1]; loop { a += a; }",
        "let a = []; a.pad(4000000000, 0)",
        "let a = 1; for i in 0..200 { a = [a]; } this.a = a",
        "let a = 1; loop { a = term(\"f\", a); }",
        "let a = 1; loop { a = term(\"f\", a, a); }",
    ];
    let report = bodies.map(|body| {
        let mut world = World::scripted(&format!(
            "fn test(given, unbound) {{\n{body}\n}}\n\
             fn helper() {{ [1][this.count] }}\n\
             fn init() {{ this.count = 4; this.all = table(); }}"
        ));
        format!("{body}\n  {}", world.run("test(1, X)"))
    });
    insta::assert_snapshot!(report.join("\n"));
}

#[test]
fn an_artifact_that_cannot_start_is_not_there() {
    let mut world =
        World::new(&[("It.rhai", "fn init(n) { wait_until(n > 0); }\nfn init(a, b) { fail(\"no\") }")]);
    let make = |args: &str| format!(r#"makeArtifact(it, "It", {args})"#);
    world.check(
        &make("[]"),
        "! It.rhai:1:1: the number of arguments for `it` is 0, but its `init` takes 1 or 2",
    );
    world.check(&make("[0]"), "! It.rhai:1:1: `init` cannot wait");
    world.check(&make("[1, 2]"), "! no");
    world.check(&make("[1]"), "ok");
}

#[test]
fn missing_types() {
    let mut environment = environment(&[("tools/Old.java", "class Old {}")]);
    let mut error = |type_name: &str| environment.factory(type_name).err().unwrap().message;
    assert_eq!(
        error("tools.Old"),
        "the artifact type `tools.Old` is written in Java (tools/Old.java), which obligo does not run; \
         port it to `tools/Old.rhai` as docs/porting-artifacts.md shows"
    );
    assert_eq!(error("tools.New"), "there is no artifact type `tools.New`: cannot find `tools/New.rhai`");
    assert!(error("cartago.tools.Tuplespace").ends_with("did you mean `cartago.tools.TupleSpace`?"));
    assert!(error("../Old").contains("is not the name of an artifact type"));
}
