//! Workers, clones and monitors: how they come, die and go.

use obligo::journal::{Folder, Keeping};
use obligo::logic::sym;
use obligo::{Journal, Options, Organisation, Project, Source, System};

use crate::state::check;
use crate::support::{finish, project, said};

fn spec(norms: &str) -> String {
    format!(
        r#"<organisational-specification id="firm">
          <structural-specification>
            <role-definitions>
              <role id="hand"/><role id="foreman"><extends role="hand"/></role>
              <role id="handClone"><extends role="mirror_clone"/></role>
            </role-definitions>
            <group-specification id="staff">
              <roles><role id="hand" max="2"/><role id="foreman"/><role id="guest"/></roles>
              <links><link from="handClone" to="hand" type="mirrors"/></links>
            </group-specification>
          </structural-specification>
          <functional-specification><scheme id="job">
            <goal id="dig" ttf="1 second"/><mission id="work" min="1"><goal id="dig"/></mission>
          </scheme></functional-specification>
          <normative-specification>
            <norm id="n" type="obligation" role="hand" mission="work"/>{norms}
          </normative-specification>
        </organisational-specification>"#
    )
}

/// A project of these agents and the group `crew`, whose `hand`s are mirrored.
pub fn mirrored(agents: &str, programs: &[(&str, &str)], norms: &str) -> Project {
    let jcm = format!("mas test {{ {agents}\n organisation firm : firm.xml {{ group crew : staff }} }}");
    project(&[&[("main.jcm", jcm.as_str()), ("firm.xml", &spec(norms))], programs].concat())
}

fn traced(project: &Project) -> System {
    let mut system = project.system(Options::default());
    system.environment_mut().start_trace();
    assert_eq!(project.start(&mut system).unwrap(), []);
    system
}

/// The mirrored `ann` and the guest `bob`.
fn couple(ann: &str, bob: &str, norms: &str) -> Project {
    let agents = "agent ann { roles: hand in crew } agent bob { roles: guest in crew }";
    mirrored(agents, &[("ann.asl", ann), ("bob.asl", bob)], norms)
}

/// What agents print, and warnings.
fn printed(project: &Project) -> String {
    let mut system = project.system(Options::default());
    project.start(&mut system).unwrap();
    finish(&mut system)
}

/// The trace from the first line that has a text.
fn from(text: &str, output: &str) -> String {
    let lines: Vec<_> = output.lines().skip_while(|line| !line.contains(text)).collect();
    assert!(!lines.is_empty(), "{text} is not in\n{output}");
    lines.join("\n")
}

const DIGGER: &str = r#"{ include("$moise/asl/org-obedient.asl") }
    +!dig : obligation(ann, _, done(_, dig, _), Due)
       <- Depth = 3; .wait(20); ?obligation(ann, _, done(_, dig, _), Due); .print("dug ", Depth)."#;

fn death_of(victim: &str) -> String {
    let bob = format!(
        "!go. +!go <- createScheme(s, job); addScheme(s); .wait(10); .print(crash); .crash_agent({victim})."
    );
    from("[bob] crash", &check(&couple(DIGGER, &bob, "")))
}

#[test]
fn a_worker_gets_its_clone_before_its_next_step() {
    let ann = "!go. +!go <- adoptRole(foreman); .findall([A, R], play(A, R, _), All); .print(All).";
    let project = mirrored("agent ann { focus: firm.crew }", &[("ann.asl", ann)], "");
    insta::assert_snapshot!(from("adoptRole(foreman)", &check(&project)));
}

#[test]
fn a_worker_dies() {
    insta::assert_snapshot!(death_of("ann"));
}

#[test]
fn a_clone_dies() {
    insta::assert_snapshot!(death_of("ann_clone"));
}

#[test]
fn the_local_monitor_dies() {
    insta::assert_snapshot!(death_of("local_monitor"));
}

#[test]
fn the_remote_monitor_dies() {
    insta::assert_snapshot!(death_of("remote_monitor"));
}

#[test]
fn a_deadline_passes_on_time_after_a_takeover() {
    let ann = DIGGER.replace(".wait(20)", ".wait(5000)");
    let bob = "!go. +!go <- createScheme(s, job); addScheme(s); .wait(400); .crash_agent(ann).";
    let output = finish(&mut traced(&couple(&ann, bob, "")));
    let waits = output.lines().filter_map(|line| line.strip_prefix("wait ")?.strip_suffix(" milliseconds"));
    assert!(output.ends_with("  - obligation(ann,done(s,dig,ann)) unfulfilled\n"), "{output}");
    assert!(output.contains("goalAchieved(activate_clone)"));
    assert_eq!(waits.map(|length| length.parse::<u32>().unwrap()).sum::<u32>(), 1000);
}

#[test]
fn messages_arrive_once_and_in_order_whoever_dies() {
    let ann = "next(1). @[atomic] +!take(N) : next(N) <- -+next(N + 1); if (N == 300) { .print(all); }.";
    let bob = "!go. +!go <- for (.range(N, 1, 300)) { .send(ann, achieve, take(N)); if (N mod 3 == 0) { .wait(0); } }.";
    let project = couple(ann, bob, "");
    for seed in 0..20 {
        let mut system = project.system(Options { seed, ..Options::default() });
        system.set_chaos(1000);
        project.start(&mut system).unwrap();
        assert_eq!(finish(&mut system), "[ann] all\n", "seed {seed}");
        assert!(system.chaos_left() < 950);
    }
}

#[test]
fn clones_and_monitors_are_no_agents() {
    let bob = "!go. +!go <- .all_names(All); .print(All); .broadcast(achieve, hear); .send(ann_clone, askAll, _, _).
        -!go <- .create_agent(ann_clone); .create_agent(local_monitor); .all_names(All); .print(All).";
    let output = printed(&couple("+!hear <- .print(heard).", bob, ""));
    let lines: Vec<_> = output.lines().filter(|line| line.starts_with('[')).collect();
    assert_eq!(lines, ["[bob] [ann,bob]", "[ann] heard", "[bob] [ann,bob,ann_clone_1,local_monitor_1]"]);
}

#[test]
fn clones_take_no_place_in_the_mirrored_role() {
    let program =
        "!go. +!go <- .wait(1); .count(play(_, hand, _), N); .count(play(_, handClone, _), M); .print(N, M).";
    let project = mirrored("agent a { instances: 2 roles: hand in crew }", &[("a.asl", program)], "");
    assert_eq!(printed(&project), "[a1] 22\n[a2] 22\n");
}

#[test]
fn a_clone_ends_with_its_agent_or_with_the_role() {
    let watch = "; .wait(1); .findall(A, play(A, _, _), All); .print(All).";
    for (ann, bob) in [
        ("", ".kill_agent(ann)"),
        ("", ".crash_agent(ann); .kill_agent(ann)"),
        ("+!go <- leaveRole(hand).", ".send(ann, achieve, go)"),
    ] {
        let output = check(&couple(ann, &format!("!go. +!go <- {bob}{watch}"), ""));
        assert!(output.contains("\nkill ann_clone\n") && output.contains("pair_ann.destroy\n"), "{output}");
        assert!(output.contains("[bob] [bob]\n") && !output.contains("warning"), "{output}");
    }
}

const TWO_DEATHS: &str = "!go. +!go <- .wait(5); (.crash_agent(ann) |&| .crash_agent(ann_clone)); .wait(10); .all_names(All); .print(All).";
const SLEEPER: &str = "!go. +!go <- X = 7; .wait(10); .print(X).";

#[test]
fn the_run_says_what_was_lost_with_both_copies() {
    insta::assert_snapshot!(printed(&couple(SLEEPER, TWO_DEATHS, "")));
}

#[test]
fn the_journal_restores_what_was_lost_with_both_copies() {
    let (project, folder) = (couple(SLEEPER, TWO_DEATHS, ""), tempfile::tempdir().unwrap());
    let opening = Journal::open(Folder::new(folder.path()), Keeping::default()).unwrap();
    let prepared = opening.prepare(&project, &Source::new("main.jcm", ""), Options::default()).unwrap();
    let (journal, mut system, _) = prepared.start().unwrap();
    let mut said = Vec::new();
    let keep = |output| {
        match output {
            obligo::runtime::Output::Line(_, line) => said.push(line),
            obligo::runtime::Output::Warning(warning) => said.push(warning.message),
            _ => {}
        }
        Ok::<_, obligo::journal::Error>(())
    };
    journal.run(&mut system, keep).unwrap();
    assert_eq!(said, ["7", "[ann,bob]"]);
}

#[test]
fn what_could_not_be_recovered_is_not_crashed() {
    let mut system = traced(&couple(SLEEPER, "", ""));
    let mut refusal = |name| system.crash(&name).err().map(|failure| failure.message);
    assert_eq!(refusal(sym!("bob")).unwrap(), "`bob` is not mirrored, so it would not be recovered");
    assert_eq!(refusal(sym!("local_monitor")), None);
    assert_eq!(
        refusal(sym!("remote_monitor")).unwrap(),
        "`remote_monitor` is spared, since it has to recreate `local_monitor`"
    );
    assert!(finish(&mut system).contains("[ann] 7\n"));
}

const HOARDER: &str = "!go. +!go <- for (.range(N, 1, 12000)) { +known(N); -+last(N); } .crash_agent(ann); .print(.count(known(_))).";

#[test]
fn a_clone_that_lags_is_obliged_to_catch_up() {
    let output = finish(&mut traced(&couple(HOARDER, "", "")));
    let episode = from("goalFailed(clone_in_step)", &output);
    insta::assert_snapshot!(episode.split("\nwait").next().unwrap());
    assert!(output.contains("[ann] 12000\n"), "{output}");
}

#[test]
fn a_monitor_can_request_an_account() {
    let mut system = traced(&couple(HOARDER, "", ""));
    let before = system.request_account(&sym!("ann")).unwrap();
    (0..2).for_each(|_| assert!(system.step()));
    said(&mut system);
    let after = system.request_account(&sym!("ann")).unwrap();
    assert!(
        before.lag == 0 && after.lag > 0 && after.memory > before.memory + 10_000 && after.time > before.time
    );
    let given = format!("[lag({}),memory({}),time({})]", after.lag, after.memory, after.time.as_micros());
    assert!(said(&mut system).contains(&format!("+ account(pair_ann,clone_account,ann_clone,{given})")));
}

#[test]
fn users_have_norms_of_their_own_about_it() {
    let norms = "<npl-norms>
        norm note: mirrors(_, W) &amp; raised(worker_lost, _, _) -> obligation(bob, true, noted(W), `1 second`).
        norm audit: mirrors(_, _) &amp; raised(clone_lags, _, _) &amp; monitors(M, _) &amp; scheme_id(S)
            -> obligation(M, true, done(S, request_account, M), `1 second`).
      </npl-norms>
      <npl-norms>norm other: committed(A, _, _) -> fail(committed(A)).</npl-norms>";
    let bob =
        "+obligation(bob, _, noted(W), _)[artifact_id(Board)] <- addFact(noted(W))[artifact_id(Board)].";
    let output = finish(&mut traced(&couple(HOARDER, bob, norms)));
    assert!(output.contains("  - obligation(bob,noted(ann)) fulfilled\n"), "{output}");
    assert!(
        output.contains("ann_clone: mirroring/pair_ann.giveAccount(clone_account,[lag(6006),"),
        "{output}"
    );
}

/// What is printed when `ann`'s worker dies under a norm of the user's, and whether `ann` has been lost.
fn under(norm: &str) -> (String, bool) {
    let project = couple(
        SLEEPER,
        "!go. +!go <- .wait(5); .crash_agent(ann).",
        &format!("<npl-norms>{norm}</npl-norms>"),
    );
    let mut system = project.system(Options::default());
    assert_eq!(project.start(&mut system).unwrap(), []);
    (finish(&mut system), system.has_lost_agents())
}

#[test]
fn an_obligation_that_comes_too_early_is_met_later() {
    let norm = "norm early: mirrors(_, _) &amp; monitors(M, _) &amp; scheme_id(S)
        -> obligation(M, true, done(S, request_account, M), `1 second`).";
    assert_eq!(under(norm), ("[ann] 7\n".to_owned(), false));
}

#[test]
fn a_norm_that_never_rests_is_named_and_holds_nobody_up() {
    let (output, is_lost) = under(
        "norm always: mirrors(_, _) &amp; monitors(M, _) &amp; satisfied(S, ready) &amp; not account(clone_account, _, _)
            -> obligation(M, true, done(S, request_account, M), `never`).",
    );
    assert!(output.contains("`always`") && output.contains("without end"), "{output}");
    assert!(output.contains("[ann] 7\n") && !is_lost, "{output}");
}

#[test]
fn a_recovery_that_is_refused_is_an_error() {
    let (output, is_lost) =
        under("norm never: mirrors(_, W) &amp; raised(worker_lost, _, _) -> fail(stay_dead(W)).");
    assert!(
        output.starts_with("error: `ann` is not running") && output.contains("stay_dead(ann)"),
        "{output}"
    );
    assert!(is_lost && !output.contains("[ann]"));
}

#[test]
fn a_pair_that_is_held_up_is_explained_by_what_is_owed() {
    let norm =
        "<npl-norms>norm never: mirrors(_, _) &amp; raised(worker_lost, _, _) -> fail(no).</npl-norms>";
    let mut system = traced(&couple(SLEEPER, "!go. +!go <- .crash_agent(ann).", norm));
    finish(&mut system);
    let [pair] = &system.environment().unfinished()[..] else { panic!("only the pair is unfinished") };
    let told = system.environment().why_unfinished(pair).to_string();
    assert!(told.contains("remote_monitor is obliged to do `raise_worker_lost`"), "{told}");
    assert!(!told.contains("responsible"), "{told}");
}

#[test]
fn a_norm_for_everybody_is_not_for_clones() {
    let norm = r#"<norm id="all" type="obligation" role="soc" mission="work"/>"#;
    let output = check(&couple("", "!go. +!go <- createScheme(s, job); addScheme(s).", norm));
    assert!(output.contains("+ obligation(bob,committed(bob,work,s))"), "{output}");
    assert!(!output.contains("committed(ann_clone,work,s)"), "{output}");
}

#[test]
fn a_link_that_mirrors_nobody_is_reported() {
    let findings = |old: &str, new: &str| {
        let (organisation, findings) =
            Organisation::read(&Source::new("firm.xml", spec("").replace(old, new)), &Vec::new());
        assert_eq!(organisation.unwrap().mirroring.is_some(), findings.is_empty());
        findings.into_iter().map(|finding| finding.message).collect::<Vec<_>>()
    };
    assert_eq!(findings("", ""), [""; 0]);
    assert_eq!(
        findings(r#"<extends role="mirror_clone"/>"#, ""),
        ["`handClone` is not a role for clones, so `hand` is not mirrored"]
    );
    assert_eq!(findings(r#"type="mirrors""#, r#"type="mirror""#), ["`handClone` mirrors no role"]);
    assert_eq!(
        findings(r#"<role id="hand" max="2"/><role id="foreman"/>"#, "")[0],
        "nobody can play `hand` in this group or below it, so nobody is mirrored"
    );
}
