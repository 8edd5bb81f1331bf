//! Reads the keys of a `.jcm` file into [`Declarations`].

use std::path::{Path, PathBuf};
use std::sync::Arc;

use obligo_logic::{Diagnostic, Files, Source, Sym, Term};

use super::blocks::{Cursor, Parsed, SECTIONS, Shape};
use super::model::*;
use super::setting::{Setting, substitute};
use crate::disk::written_path;

/// The most agents that one `instances` can ask for.
const MAX_INSTANCES: usize = 10_000_000;

const PROJECT: Shape = Shape {
    what: "a project",
    keys: &["asl-path", "org-path", "java-path", "class-path", "platform"],
    blocks: SECTIONS,
};
const AGENT: Shape = Shape {
    what: "an agent",
    keys: &["instances", "beliefs", "goals", "roles", "focus", "join"],
    blocks: &[],
};
const WORKSPACE: Shape = Shape {
    what: "a workspace",
    keys: &["agents", "parent", "host", "debug"],
    blocks: &["artifact", "workspace"],
};
const ARTIFACT: Shape = Shape { what: "an artifact", keys: &["focused-by"], blocks: &[] };
const ORGANISATION: Shape =
    Shape { what: "an organisation", keys: &["agents", "debug"], blocks: &["group", "scheme"] };
const GROUP: Shape =
    Shape { what: "a group", keys: &["players", "responsible-for", "owner", "debug"], blocks: &["group"] };
const SCHEME: Shape = Shape { what: "a scheme", keys: &["owner", "debug"], blocks: &[] };
const INSTITUTION: Shape = Shape { what: "an institution", keys: &["workspaces"], blocks: &[] };

/// Reads a project file and those that it uses, each once.
pub(super) fn read(
    source: &Arc<Source>,
    files: &dyn Files,
    settings: &[Setting],
) -> (Declarations, Vec<Diagnostic>) {
    let mut declared = Declarations::default();
    let mut reading = Reading { files, settings, seen: Vec::new(), findings: Vec::new() };
    reading.file(source, &mut declared);
    super::roster::rename_namesakes(&mut declared.agents, &mut reading.findings);
    (declared, reading.findings)
}

struct Reading<'a> {
    files: &'a dyn Files,
    settings: &'a [Setting],
    seen: Vec<String>,
    findings: Vec<Diagnostic>,
}

impl Reading<'_> {
    fn file(&mut self, source: &Arc<Source>, declared: &mut Declarations) {
        self.seen.push(source.name.clone());
        match substitute(source, self.settings) {
            Ok(source) => {
                let mut cursor = Cursor::new(&source);
                let outcome = self.project(&mut cursor, declared);
                self.findings.extend(cursor.findings.into_iter().chain(outcome.err()));
            }
            Err(errors) => self.findings.extend(errors),
        }
    }

    fn project(&mut self, cursor: &mut Cursor, declared: &mut Declarations) -> Parsed {
        let outline = |error: Diagnostic| {
            let help =
                error.help.clone().unwrap_or("a project reads `mas NAME { agent NAME ... }`".to_owned());
            error.help(help)
        };
        if !cursor.reader.eat("MAS") {
            cursor.reader.expect("mas").map_err(outline)?;
        }
        declared.name.get_or_insert(cursor.name("the name of the project").map_err(outline)?.text);
        let mut more = cursor.reader.eat("uses");
        while more {
            let used = with_extension(cursor.path("a project file")?, "jcm");
            match self.files.read(used.as_str(), Some(&used.source)) {
                Ok(source) if self.seen.contains(&source.name) => {}
                Ok(source) => {
                    declared.used_folders.push(folder_of(&source));
                    self.file(&source, declared);
                }
                Err(cause) => cursor.findings.push(used.error(cause)),
            }
            more = cursor.reader.eat(",");
        }
        if !cursor.reader.sees("{") {
            return Err(outline(cursor.reader.unexpected("`{`")));
        }
        cursor.block(&PROJECT, |cursor, word| cursor.section(word, declared));
        if cursor.reader.at_end() {
            return Ok(());
        }
        let mut error = cursor.reader.unexpected("the end of the file");
        if cursor.reader.sees("/*") {
            error.severity = obligo_logic::Severity::Warning;
            return Err(error);
        }
        Err(error.help("the project has ended before this; is there a `}` too many?"))
    }
}

pub(super) fn folder_of(source: &Source) -> PathBuf {
    Path::new(&source.name).parent().map(Path::to_owned).unwrap_or_default()
}

fn with_extension(file: Name, extension: &str) -> Name {
    match Path::new(file.as_str()).extension() {
        Some(_) => file,
        None => file.standing_for(&format!("{file}.{extension}")),
    }
}

impl Cursor {
    fn section(&mut self, word: &Name, declared: &mut Declarations) -> Parsed<bool> {
        match word.as_str() {
            "agent" => declared.agents.push(self.agent()?),
            "workspace" => self.workspace(None, &mut declared.workspaces)?,
            "organisation" | "organization" => declared.organisations.push(self.organisation()?),
            "institution" => {
                self.name_and_file("an institution", "sai")?;
                self.findings.push(word.warning("institutions are not supported, so this one is ignored"));
                self.block(&INSTITUTION, |this, _| this.accept());
            }
            "asl-path" | "org-path" | "java-path" => self.list(&mut declared.paths, |this| {
                let path = this.path("a folder")?;
                Ok(folder_of(&path.source).join(written_path(path.as_str())))
            })?,
            "node" => {
                self.name("the name of a node")?;
                self.reader.eat("running");
                self.reader.eat("@").then(|| self.path("a host")).transpose()?;
                self.findings.push(elsewhere(word));
                self.skip_list();
            }
            "uses" => return self.ignore(word.warning("packages are not fetched, so these are ignored")),
            "platform" | "class-path" => return self.accept(),
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Passes over a key that changes nothing here.
    fn accept(&mut self) -> Parsed<bool> {
        self.skip_list();
        Ok(true)
    }

    /// Passes over a key whose effect will be missed.
    fn ignore(&mut self, warning: Diagnostic) -> Parsed<bool> {
        self.findings.push(warning);
        self.accept()
    }

    /// `NAME` or `NAME : FILE`.
    fn name_and_file(&mut self, what: &str, extension: &str) -> Parsed<(Name, Name)> {
        let name = self.name(&format!("the name of {what}"))?;
        let file = if self.colon() {
            with_extension(self.path("a file")?, extension)
        } else {
            name.standing_for(&format!("{name}.{extension}"))
        };
        Ok((name, file))
    }

    /// `NAME : TYPE`.
    fn name_and_type(&mut self, what: &str) -> Parsed<(Name, Name)> {
        let name = self.name(&format!("the name of the {what}"))?;
        if !self.colon() {
            let error = name.error(format!("the {what} `{name}` has no type"));
            return Err(error.help(format!("write `{what} {name} : TYPE`")));
        }
        Ok((name, self.name(&format!("the type of the {what}"))?))
    }

    fn agent(&mut self) -> Parsed<Agent> {
        let (name, file) = self.name_and_file("an agent", "asl")?;
        let mut agent = Agent { sources: vec![file], ..Agent::new(name) };
        while self.reader.eat(",") {
            agent.sources.push(with_extension(self.path("a file")?, "asl"));
        }
        self.block(&AGENT, |this, key| {
            match key.as_str() {
                "instances" => agent.instances = this.instances(key)?,
                "beliefs" => this.list(&mut agent.beliefs, |this| this.literal("belief"))?,
                "goals" => this.list(&mut agent.goals, |this| this.literal("goal"))?,
                "roles" => this.list(&mut agent.roles, Self::role)?,
                "focus" => {
                    this.list(&mut agent.focus, |this| this.focus(|this| this.located("an artifact")))?
                }
                "join" => this.list(&mut agent.joins, |this| this.located("a workspace"))?,
                "verbose" => return this.accept(),
                "node" | "host" => return this.ignore(elsewhere(key)),
                "ag-arch" | "ag-class" | "ag-bb-class" => {
                    let warning = key.warning(format!("`{key}` names a Java class, and is ignored"));
                    return this.ignore(warning.help("the agent runs without that customisation"));
                }
                _ => return Ok(false),
            }
            Ok(true)
        });
        Ok(agent)
    }

    fn instances(&mut self, key: &Name) -> Parsed<Instances> {
        let mut names = Vec::new();
        self.list(&mut names, |this| this.name("a number or a list of names"))?;
        let Some(number) = names.iter().find(|name| name.as_str().starts_with(|c: char| c.is_ascii_digit()))
        else {
            return if names.is_empty() {
                Err(key.error("`instances` has no value"))
            } else {
                Ok(Instances::Named(names))
            };
        };
        match number.as_str().parse() {
            Ok(count @ 0..=MAX_INSTANCES) if names.len() == 1 => Ok(Instances::Counted(count)),
            _ => Err(number
                .error(format!("`instances` is one whole number up to {MAX_INSTANCES}, or a list of names"))
                .help("write a number in digits only, without separators")),
        }
    }

    fn literal(&mut self, what: &str) -> Parsed<Term> {
        let start = self.reader.position();
        if ["!", "+"].iter().any(|sign| self.reader.sees(sign)) {
            return Err(self.reader.unexpected(&format!("a {what}")).help("leave this sign out"));
        }
        if self.reader.sees(";") || self.reader.sees(".") {
            let error = self.reader.unexpected(&format!("a {what}"));
            return Err(error.help("commas or spaces go between the values, and nothing after the last"));
        }
        self.reader.next_statement();
        let literal = self.reader.literal()?;
        if literal.is_literal() {
            return Ok(literal);
        }
        let error = Diagnostic::error(format!("`{literal}` cannot be a {what}"));
        let span = self.reader.span_from(start);
        Err(error
            .at(self.reader.source(), span)
            .help("a name starts with a lower-case letter, and has no dot"))
    }

    /// A name with the `@ NODE` that older projects put after it.
    fn located(&mut self, what: &str) -> Parsed<Name> {
        let name = self.path(what)?;
        self.reader.eat("@").then(|| self.name("a node")).transpose()?;
        Ok(name)
    }

    fn role(&mut self) -> Parsed<(Name, Name)> {
        let role = self.name("a role")?;
        if !self.reader.eat("in") {
            let error = role.error(format!("the role `{role}` has no group"));
            return Err(error.help(format!("write `{role} in GROUP`")));
        }
        Ok((role, self.located("a group")?))
    }

    fn focus(&mut self, name: impl Fn(&mut Self) -> Parsed<Name>) -> Parsed<Focus> {
        let start = self.reader.position();
        let namespace = self.word().filter(|_| self.reader.eat("::")).map(|namespace| namespace.text);
        if namespace.is_none() {
            self.reader.seek(start);
        }
        Ok(Focus { namespace: namespace.filter(|own| own.as_str() != "default"), name: name(self)? })
    }

    fn workspace(&mut self, parent: Option<Name>, all: &mut Vec<Workspace>) -> Parsed {
        let name = self.name("the name of a workspace")?;
        let mut workspace = Workspace { name, parent, agents: Vec::new(), artifacts: Vec::new() };
        let mut inner = Vec::new();
        self.block(&WORKSPACE, |this, word| {
            match word.as_str() {
                "artifact" => workspace.artifacts.push(this.artifact()?),
                "workspace" => this.workspace(Some(workspace.name.clone()), &mut inner)?,
                "agents" => this.list(&mut workspace.agents, Self::agent_or_all)?,
                "parent" => workspace.parent = Some(this.path("a workspace")?),
                "host" | "node" => return this.ignore(elsewhere(word)),
                _ => return Ok(false),
            }
            Ok(true)
        });
        all.push(workspace);
        all.append(&mut inner);
        Ok(())
    }

    fn artifact(&mut self) -> Parsed<Artifact> {
        let (name, kind) = self.name_and_type("artifact")?;
        let mut artifact = Artifact { name, kind, arguments: Vec::new(), focused_by: Vec::new() };
        let mut more = self.reader.eat("(") && !self.reader.eat(")");
        while more {
            // There is nothing here to bind a variable, so a capitalised word is a name.
            let as_name = &mut |_, variable: &Term| Sym::new(&variable.to_string()).into();
            artifact.arguments.push(self.reader.formula()?.map_variables(as_name));
            more = self.reader.eat(",");
            if !more && !self.reader.eat(")") {
                return Err(self.reader.unexpected("`,` or `)`"));
            }
        }
        self.block(&ARTIFACT, |this, key| match key.as_str() {
            "focused-by" => {
                this.list(&mut artifact.focused_by, |this| this.focus(Self::agent_or_all)).map(|()| true)
            }
            _ => Ok(false),
        });
        Ok(artifact)
    }

    fn organisation(&mut self) -> Parsed<Organisation> {
        let (name, source) = self.name_and_file("an organisation", "xml")?;
        let mut own =
            Organisation { name, source, agents: Vec::new(), groups: Vec::new(), schemes: Vec::new() };
        self.block(&ORGANISATION, |this, word| {
            match word.as_str() {
                "group" => this.group(None, &mut own.groups)?,
                "scheme" => {
                    let mut board = this.board("scheme")?;
                    this.block(&SCHEME, |this, key| this.owner(key, &mut board));
                    own.schemes.push(board);
                }
                "agents" => this.list(&mut own.agents, Self::agent_or_all)?,
                "source" => own.source = this.path("a file")?,
                "host" | "node" => return this.ignore(elsewhere(word)),
                _ => return Ok(false),
            }
            Ok(true)
        });
        Ok(own)
    }

    fn board(&mut self, what: &str) -> Parsed<Board> {
        self.name_and_type(what).map(|(name, kind)| Board { name, kind, owner: None })
    }

    fn owner(&mut self, key: &Name, board: &mut Board) -> Parsed<bool> {
        let is_owner = key.as_str() == "owner";
        if is_owner {
            board.owner = Some(self.name("the name of an agent")?);
        }
        Ok(is_owner)
    }

    fn group(&mut self, parent: Option<Name>, all: &mut Vec<Group>) -> Parsed {
        let board = self.board("group")?;
        let mut group = Group { board, parent, players: Vec::new(), responsible_for: Vec::new() };
        let mut inner = Vec::new();
        self.block(&GROUP, |this, word| {
            match word.as_str() {
                "group" => this.group(Some(group.board.name.clone()), &mut inner)?,
                "players" => this.list(&mut group.players, Self::player)?,
                "responsible-for" => this.list(&mut group.responsible_for, |this| this.name("a scheme"))?,
                _ => return this.owner(word, &mut group.board),
            }
            Ok(true)
        });
        all.push(group);
        all.append(&mut inner);
        Ok(())
    }

    fn player(&mut self) -> Parsed<(Name, Name)> {
        let agent = self.agent_or_all()?;
        if self.reader.sees(",") || self.ends_list(true) {
            let error = agent.error(format!("the player `{agent}` has no role"));
            return Err(error.help(format!("write `{agent} ROLE`")));
        }
        Ok((agent, self.name("a role")?))
    }
}

fn elsewhere(key: &Name) -> Diagnostic {
    key.warning(format!("`{key}` is ignored: everything runs in this process"))
}
