//! What the tools do. They go through the same session as the routes, and so have the same rights.

use obligo_artifacts::Kind;
use rmcp::model::JsonObject;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::Player;
use super::catalogue::Reporting;
use crate::extract::Key;
use crate::model::{
    ArtifactDetail, ArtifactView, Call, Fact, GroupView, Letter, Modalities, Obligation, OrganisationView,
    Page, Paging, SchemeDetail, SchemeView,
};
use crate::office::Clerk;
use crate::problem::{Code, Outcome, quoted};
use crate::session::wait;
use crate::terms::Json;
use crate::views::Listing;

/// Hosts commonly give up on a call after 30 s or 60 s.
const WAIT: f64 = 25.0;

/// How many groups, schemes and artifacts `status` lists.
const LISTED: usize = 20;

/// The arguments of a call, each of which is taken once.
struct Arguments(JsonObject);

impl Arguments {
    fn optional<T: DeserializeOwned>(&mut self, name: &str) -> Outcome<Option<T>> {
        let read = Option::deserialize(self.0.remove(name).unwrap_or_default());
        read.map_err(|error| Code::Invalid.saying(format!("in `{name}`: {}", obligo_artifacts::brief(error))))
    }

    fn required<T: DeserializeOwned>(&mut self, name: &str) -> Outcome<T> {
        self.optional(name)?.ok_or_else(|| Code::Invalid.saying(format!("this tool needs `{name}`")))
    }

    fn paging(&mut self, name: &str) -> Outcome<Paging> {
        Ok(Paging { after: self.optional(name)?, limit: None })
    }

    /// Nothing is done with a misspelt argument left out.
    fn end(&self) -> Outcome {
        self.0.keys().next().map_or(Ok(()), |name| {
            Err(Code::Invalid.saying(format!("this tool has no argument {}", quoted(name))))
        })
    }

    /// The call of a board's operation whose one argument is a name.
    fn on_board(&mut self, board: &str, operation: &str, named: &str) -> Outcome<Call> {
        let (artifact, name) = (Some(self.required(board)?), self.required::<String>(named)?);
        let (arguments, if_owed) = (vec![Json(name.into())], self.optional("if_owed")?);
        Ok(Call { artifact, operation: operation.to_owned(), arguments, if_owed, wait: None })
    }
}

impl Player {
    /// Gives `None` if there is no such tool.
    pub(super) async fn run(&self, tool: &str, arguments: JsonObject) -> Outcome<Option<Value>> {
        let (mut given, mut key) = (Arguments(arguments), None::<String>);
        let call = match tool {
            "adopt_role" => given.on_board("group", "adoptRole", "role")?,
            "commit" => given.on_board("scheme", "commitMission", "mission")?,
            "achieve" => given.on_board("scheme", "goalAchieved", "goal")?,
            "fail" => given.on_board("scheme", "goalFailed", "goal")?,
            "release" => given.on_board("scheme", "goalReleased", "goal")?,
            "reset" => given.on_board("scheme", "resetGoal", "goal")?,
            "call" => {
                key = given.optional("key")?;
                Call {
                    artifact: Some(given.required("artifact")?),
                    operation: given.required("operation")?,
                    arguments: given.optional("arguments")?.unwrap_or_default(),
                    if_owed: None,
                    wait: given.optional("wait")?.or(Some(WAIT)),
                }
            }
            _ if tool.starts_with("raise_") || tool.starts_with("account_") => {
                let Some(own) = self.reports().await?.into_iter().find(|own| own.name == tool) else {
                    return Ok(None);
                };
                let operation = if own.report.kind == "account" { "giveAccount" } else { "raiseException" };
                let values = own.arguments(given.optional("arguments")?.unwrap_or_default())?;
                let (artifact, arguments) =
                    (Some(given.required("scheme")?), vec![Json(own.report.name.into()), values]);
                Call { artifact, operation: operation.to_owned(), arguments, ..Call::default() }
            }
            _ => return self.attend(tool, given).await,
        };
        given.end()?;
        Ok(Some(json!(self.session.call(self.name.clone(), call, Key::new(key.as_deref())?).await?)))
    }

    /// The tools that call no operation.
    async fn attend(&self, tool: &str, mut given: Arguments) -> Outcome<Option<Value>> {
        let (session, me) = (&self.session, self.name.clone());
        Ok(Some(match tool {
            "status" => {
                given.end()?;
                session.ask(move |clerk| status(clerk, json!(clerk.agent(&me)?))).await?
            }
            "obligations" => {
                let (paging, modality) =
                    (given.paging("after")?, given.optional("modality")?.unwrap_or_default());
                given.end()?;
                let page =
                    session.ask(move |clerk| clerk.obligations((Some(&me), None), modality, paging)).await?;
                json!({ "next": page.next, "obligations": self.advised(page).await? })
            }
            "wait_for_work" => {
                let (owed, mail) = (given.paging("after")?, given.paging("after_message")?);
                let patience = wait(given.optional("seconds")?.unwrap_or(WAIT))?;
                given.end()?;
                let look = move |clerk: &mut Clerk| {
                    Ok((
                        clerk.obligations((Some(&me), None), Modalities::Obligation, owed)?,
                        clerk.messages(&me, mail)?,
                    ))
                };
                let has_work =
                    |(owed, mail): &(Page<_>, Page<_>)| !(owed.items.is_empty() && mail.items.is_empty());
                let (owed, mail) = session.watch((&self.name, patience), look, has_work).await?;
                json!({ "obligations": self.advised(owed).await?, "messages": mail.items })
            }
            "inspect" => {
                let name: String = given.required("artifact")?;
                given.end()?;
                session.ask(move |clerk| inspect(clerk, &name)).await?
            }
            "why" => {
                let question: String = given.required("question")?;
                given.end()?;
                json!(session.ask(move |clerk| clerk.why(&question)).await?)
            }
            "send_message" => {
                let (to, performative) = (given.required("to")?, given.required("performative")?);
                let letter = Letter {
                    to,
                    performative,
                    content: given.required("content")?,
                    answers: given.optional("answers")?,
                };
                given.end()?;
                json!(session.send(me, letter, Key(None)).await?)
            }
            "clear_messages" => {
                let last = given.required("through")?;
                given.end()?;
                session.ask(move |clerk| clerk.clear_messages(&me, last)).await?;
                json!({ "state": "done" })
            }
            _ => return Ok(None),
        }))
    }

    pub(super) async fn reports(&self) -> Outcome<Vec<Reporting>> {
        let organisations = self.session.ask(|clerk| Ok(clerk.system.environment().organisations())).await?;
        Ok(Reporting::all(&organisations))
    }

    /// Each obligation with what meets it.
    async fn advised(&self, page: Page<Obligation>) -> Outcome<Vec<Value>> {
        let has_duty =
            page.items.iter().any(|own| own.goal.as_ref().is_some_and(|goal| goal.report.is_some()));
        let reports = if has_duty { self.reports().await? } else { Vec::new() };
        let advise = |obligation: Obligation| {
            let mut value = json!(obligation);
            value["next"] = advice(&obligation, &reports).into();
            value
        };
        Ok(page.items.into_iter().map(advise).collect())
    }
}

fn advice(obligation: &Obligation, reports: &[Reporting]) -> String {
    let Some(goal) = obligation.goal.as_ref().filter(|_| obligation.modality != "prohibition") else {
        return match (obligation.modality.as_str(), &obligation.mission) {
            ("prohibition", _) => "Do not bring its aim about.",
            (_, Some(_)) => "`commit` to the mission.",
            _ => "Bring its aim about; `why` with its aim says how.",
        }
        .to_owned();
    };
    let tool = goal.report.as_ref().and_then(|report| reports.iter().find(|own| own.reports(report)));
    match (goal.duty, tool) {
        (Some("raising" | "accounting"), Some(tool)) => {
            format!("Call `{}`, and then `achieve` the goal.", tool.name)
        }
        (Some("handling"), Some(_)) => {
            "Deal with the exception in `given`. Then `reset` the report's target to have it tried \
            again, or `release` it; if the obligation is still there, `achieve` the goal."
                .to_owned()
        }
        _ if goal.kind == "maintenance" => {
            "Keep this up while it is owed, and `fail` the goal if it lapses.".to_owned()
        }
        _ => "Do the work, and then `achieve` the goal; if you cannot, `fail` it.".to_owned(),
    }
}

fn status(clerk: &Clerk, mut agent: Value) -> Outcome<Value> {
    let (few, all) = (Paging::first(LISTED), Listing::default);
    agent["organisations"] =
        json!(clerk.artifacts::<OrganisationView>(&[Kind::Organisation], few, all())?.items);
    agent["groups"] = json!(clerk.artifacts::<GroupView>(&[Kind::Group], few, all())?.items);
    agent["schemes"] = json!(clerk.artifacts::<SchemeView>(&[Kind::Scheme], few, all())?.items);
    agent["artifacts"] = json!(clerk.artifacts::<ArtifactView>(&[Kind::Hosted], few, all())?.items);
    Ok(agent)
}

fn inspect(clerk: &Clerk, name: &str) -> Outcome<Value> {
    let (artifact, first) = (clerk.find_artifact(name, None)?, Paging::default());
    let id = artifact.handle().to_string();
    let (mut shown, part) = match artifact.kind() {
        Kind::Group => (json!(GroupView::from(artifact)), None),
        Kind::Scheme => {
            (json!(SchemeDetail::from(artifact)), Some(("goals", json!(clerk.goals(&id, first)?.items))))
        }
        _ => (
            json!(ArtifactDetail::from(artifact)),
            Some(("properties", json!(Page::<Fact>::from(clerk.properties(&id, first)?).items))),
        ),
    };
    for (name, value) in part.into_iter().chain([("operations", json!(artifact.operations()))]) {
        shown[name] = value;
    }
    Ok(shown)
}
