//! Reads Moise XML into the model, and reports all that is wrong with it in one go.
//!
//! Each file is read in one pass. Names that may point into another file (roles, and the missions
//! of norms) are kept with their places and resolved at the end.

mod attributes;
mod conditions;
mod findings;
mod goals;
mod groups;
mod mirrors;
mod missions;
mod norms;
mod policies;
mod roles;
mod schemes;
mod stalls;

use std::sync::Arc;

use obligo_logic::{Diagnostic, Files, Source, Sym};
use rustc_hash::FxHashMap;

use crate::model::{Group, Scheme, Spec};
use crate::xml::{Element, Value, Xml};
use findings::{Findings, Mention};
use norms::Norms;
use roles::Roles;

const ROOT: &[&str] = &["organisational-specification", "organizational-specification"];
const NORMATIVE: &[&str] = &["normative-specification", "deontic-specification"];

/// Reads and checks a specification. Included files come from `files`.
///
/// The specification is `None` exactly when one of the diagnostics is an error. They are in the
/// order of the text, file by file.
pub fn read(source: &Arc<Source>, files: &dyn Files) -> (Option<Spec>, Vec<Diagnostic>) {
    let mut reader = SpecReader {
        files,
        findings: Findings::default(),
        open_files: Vec::new(),
        read_files: Vec::new(),
        includes: 0,
        roles: Roles::default(),
        group_names: FxHashMap::default(),
        schemes: Vec::new(),
        scheme_positions: FxHashMap::default(),
        norms: Norms::default(),
    };
    let spec = reader.file(source, 0).map(|(id, root_group)| {
        let findings = &mut reader.findings;
        let mut spec = Spec {
            id,
            source: source.clone(),
            roles: Vec::new(),
            root_group,
            schemes: reader.schemes,
            norms: Vec::new(),
            properties: Vec::new(),
            npl_norms: Vec::new(),
            declarations: std::mem::take(&mut findings.declarations),
        };
        reader.roles.resolve(&mut spec, findings);
        reader.norms.resolve(&mut spec, findings);
        // What `<npl-norms>` has is checked with the compiled program.
        for (name, place) in std::mem::take(&mut findings.undefined) {
            if spec.npl_norms.iter().any(|own| obligo_logic::find_word(&own.text, &name, 0, "").is_some()) {
                findings.diagnostics.retain(|own| own.is_error() || own.place.as_ref() != Some(&place));
            }
        }
        spec
    });
    let mut diagnostics = reader.findings.diagnostics;
    diagnostics.sort_by_cached_key(|diagnostic| {
        let (source, span) = diagnostic.place.as_ref()?;
        Some((reader.read_files.iter().position(|name| *name == source.name), span.start))
    });
    diagnostics.dedup();
    (spec.filter(|_| !diagnostics.iter().any(Diagnostic::is_error)), diagnostics)
}

/// What has been read of a specification and the files that it includes.
struct SpecReader<'a> {
    files: &'a dyn Files,
    findings: Findings,
    /// The file that is being read, after those that include it.
    open_files: Vec<Arc<Source>>,
    /// The name of every file so far.
    read_files: Vec<String>,
    /// How many includes have been followed.
    includes: usize,
    roles: Roles,
    /// The file and offset at which each kind of group is first named.
    group_names: FxHashMap<Sym, (String, usize)>,
    schemes: Vec<Scheme>,
    scheme_positions: FxHashMap<Sym, usize>,
    norms: Norms,
}

impl SpecReader<'_> {
    /// Reads one file, whose outermost group stands inside `depth` others. Returns its name and that group.
    fn file(&mut self, source: &Arc<Source>, depth: usize) -> Option<(Sym, Option<Group>)> {
        let first_time = !self.read_files.contains(&source.name);
        if first_time {
            self.read_files.push(source.name.clone());
        }
        let xml = Xml::new(source, &mut self.findings.diagnostics);
        let document = xml.parse().map_err(|error| self.findings.add(error)).ok()?;
        let root = Element::new(document.root_element(), &xml);
        let included = !self.open_files.is_empty();
        let lone_group = included && root.name() == "group-specification";
        if !lone_group && !ROOT.contains(&root.name()) {
            let error = root.error(format!("`<{}>` is not an organisation specification", root.name()));
            self.findings.add(error.help("the outermost element must be `<organisational-specification>`"));
            return None;
        }
        self.open_files.push(source.clone());
        let group =
            if lone_group { self.group(root, depth) } else { self.structure(root, depth, first_time) };
        if first_time && !lone_group {
            let parts = ["structural-specification", "functional-specification", NORMATIVE[0], NORMATIVE[1]];
            self.findings.expect(root, &["id", "os-version", "schemaLocation"], &parts);
            for scheme in self.findings.items(root, &["functional-specification"], &["scheme"]) {
                self.scheme(scheme);
            }
            for normative in root.all(NORMATIVE) {
                self.norms.read(normative, included, &mut self.findings);
            }
        }
        self.open_files.pop();
        Some((root.get("id").map_or_else(|| Sym::intern("organisation"), |id| id.sym()), group))
    }

    fn structure(&mut self, root: Element, depth: usize, first_time: bool) -> Option<Group> {
        let mut outermost = None;
        for structure in root.all(&["structural-specification"]) {
            self.findings.expect(structure, &[], &["role-definitions", "link-types", "group-specification"]);
            if first_time {
                for role in self.findings.items(structure, &["role-definitions"], &["role"]) {
                    self.roles.define(role, &mut self.findings);
                }
            }
            for link_type in self.findings.items(structure, &["link-types"], &["link-type"]) {
                self.findings.expect(link_type, &["id"], &[]);
            }
            for group in structure.all(&["group-specification"]) {
                if outermost.is_none() {
                    outermost = self.group(group, depth);
                } else {
                    let warning = group.warning("a second outermost group is ignored");
                    self.findings.add(warning.help("put both in the `<subgroups>` of one group"));
                }
            }
        }
        outermost
    }

    fn scheme(&mut self, element: Element) {
        let Some(scheme) = schemes::read(element, &mut self.findings) else { return };
        let preferred = element.all(&["mission"]).flat_map(|mission| mission.all(&["preferred"]));
        self.norms.preferred.extend(preferred.filter_map(|it| it.get("mission")).map(|it| Mention::new(&it)));
        let position = *self.scheme_positions.entry(scheme.id.clone()).or_insert(self.schemes.len());
        match (self.schemes.get_mut(position), element.get("id")) {
            (Some(earlier), Some(id)) => {
                self.findings.add(defined_twice("scheme", &id));
                *earlier = scheme;
            }
            _ => self.schemes.push(scheme),
        }
    }
}

/// The warning for a definition that replaces an earlier one.
fn defined_twice(what: &str, id: &Value) -> Diagnostic {
    id.warning(format!("{what} `{}` is defined again, and the last definition counts", id.text))
        .help("rename or remove one of the two")
}
