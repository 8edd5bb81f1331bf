//! Grows an explanation from leads, which are followed only as far as there is room.

use rustc_hash::FxHashMap;

use super::Explanation;
use crate::environment::Id;

/// How many lines an answer aims at. Past them, only the first cause of each statement is followed.
pub(super) const ROOM: isize = 40;
/// How many causes of one statement are shown, and how deep causes nest.
pub(super) const WIDTH: usize = 5;
const DEPTH: usize = 24;
/// The lines that are kept free for each cause that is still to come.
const RESERVE: isize = 3;

/// Stands in a statement for what its causes are about.
const CAUSES: &str = "{causes}";

/// A statement whose causes have not been looked for yet.
pub(super) struct Item<'e> {
    pub line: Explanation,
    pub board: Option<Id>,
    /// The name in the specification that it is about.
    pub subject: Option<String>,
    /// What tells it from another statement in the same words.
    pub binding: String,
    /// Whether a sole cause with the same subject says all that it says.
    pub folds: bool,
    pub causes: Option<Box<dyn FnOnce() -> Vec<Lead<'e>> + 'e>>,
}

pub(super) enum Lead<'e> {
    One(Box<Item<'e>>),
    /// Ways of which any one would do, and whether there are others.
    Any(Vec<Vec<Lead<'e>>>, bool),
    /// So many causes that have been left out.
    More(usize),
}

impl<'e> From<Explanation> for Item<'e> {
    fn from(line: Explanation) -> Self {
        Self { line, board: None, subject: None, binding: String::new(), folds: false, causes: None }
    }
}

impl<'e> Item<'e> {
    pub fn new(text: impl Into<String>) -> Self {
        Explanation::new(text).into()
    }

    pub fn because(self, causes: impl FnOnce() -> Vec<Lead<'e>> + 'e) -> Self {
        Self { causes: Some(Box::new(causes)), ..self }
    }

    pub fn lead(self) -> Lead<'e> {
        Lead::One(Box::new(self))
    }

    /// The whole explanation, in about so many lines.
    pub fn tell(self, room: isize) -> Explanation {
        let mut teller = Teller { seen: FxHashMap::default(), lines: 0 };
        teller.tell(Self { folds: false, ..self }, room, 0).0
    }

    fn key(&self) -> (Option<Id>, String) {
        (self.board, self.line.text.clone() + self.binding.as_str())
    }
}

impl<'e> Lead<'e> {
    /// Ways as leads: first what all of them have, and then the choice among the rest.
    pub fn any(ways: Vec<Vec<Self>>, mut has_more: bool) -> Vec<Self> {
        let mut flat: Vec<Vec<Self>> = Vec::new();
        for mut way in ways.into_iter().filter(|way| !way.is_empty()) {
            match way.pop() {
                Some(Self::Any(inner, more)) if way.is_empty() => {
                    flat.extend(inner);
                    has_more |= more;
                }
                last => flat.push(way.into_iter().chain(last).collect()),
            }
        }
        let keys: Vec<Vec<String>> = flat.iter().map(|way| way.iter().map(Self::key).collect()).collect();
        // A way that lacks all that another does, and more, is not among the nearest.
        let covers = |wide: usize, narrow: usize| keys[narrow].iter().all(|key| keys[wide].contains(key));
        let is_needed = |at: usize| {
            (0..keys.len())
                .all(|other| other == at || !covers(at, other) || (covers(other, at) && at < other))
        };
        let needed: Vec<usize> = (0..keys.len()).filter(|at| is_needed(*at)).collect();
        let is_common = |lead: &Self| needed.iter().all(|at| keys[*at].contains(&lead.key()));
        let (mut common, mut rests) = (Vec::new(), Vec::new());
        for (_, way) in flat.into_iter().enumerate().filter(|(at, _)| needed.contains(at)) {
            let (shared, own): (Vec<_>, Vec<_>) = way.into_iter().partition(is_common);
            common = shared;
            rests.push(own);
        }
        common.extend((rests.len() > 1).then_some(Self::Any(rests, has_more)));
        common
    }

    /// A lead for each of the first few things, and the number of the others.
    pub fn few<T>(all: Vec<T>, total: usize, lead: impl FnMut(T) -> Vec<Self>) -> Vec<Self> {
        let more = total.saturating_sub(all.len().min(WIDTH));
        all.into_iter().take(WIDTH).flat_map(lead).chain((more > 0).then_some(Self::More(more))).collect()
    }

    fn key(&self) -> String {
        match self {
            Self::One(item) => format!("{:?}", item.key()),
            Self::Any(ways, _) => ways.iter().flatten().map(Self::key).collect(),
            Self::More(count) => count.to_string(),
        }
    }
}

/// What some leads are about, such as "`grill` or `steam`".
fn subjects(leads: &[Lead<'_>]) -> String {
    let (mut names, mut more, mut joint) = (Vec::new(), 0, "and");
    let mut add = |name: String| names.extend((!name.is_empty() && !names.contains(&name)).then_some(name));
    for lead in leads {
        match lead {
            Lead::One(item) => item.subject.iter().for_each(|name| add(format!("`{name}`"))),
            Lead::Any(ways, _) if leads.len() == 1 => {
                ways.iter().for_each(|way| add(subjects(way)));
                joint = "or";
            }
            Lead::Any(..) => add(subjects(std::slice::from_ref(lead))),
            Lead::More(count) => more += count,
        }
    }
    if names.len() > WIDTH || more > 0 {
        more += names.drain(names.len().min(WIDTH)..).count();
        names.push(if joint == "or" { "others".to_owned() } else { format!("{more} more") });
    }
    match &names[..] {
        [most @ .., last] if !most.is_empty() => format!("{} {joint} {last}", most.join(", ")),
        _ => names.concat(),
    }
}

/// How far the telling of a statement has come.
#[derive(Clone, PartialEq, Eq)]
enum Seen {
    /// It comes later among the causes of a statement above.
    Coming,
    /// Its causes are being told.
    Open,
    /// In these words, and whether it had causes.
    Told(String, bool),
}

/// One way among the causes of a statement: its items, each with how it has come up before.
#[derive(Default)]
struct Row<'e> {
    items: Vec<(Item<'e>, Option<Seen>)>,
    /// How many have been left out.
    more: usize,
}

/// A statement with its causes, and its subject.
type Told = (Explanation, Option<String>);

struct Teller {
    seen: FxHashMap<(Option<Id>, String), Seen>,
    lines: isize,
}

impl Teller {
    fn tell(&mut self, item: Item<'_>, room: isize, depth: usize) -> Told {
        let key = item.key();
        let Item { mut line, subject, folds, causes, .. } = item;
        self.lines += 1;
        self.seen.insert(key.clone(), Seen::Open);
        let mut leads = causes.map(|causes| causes()).unwrap_or_default();
        let names_causes = line.text.contains(CAUSES);
        line.text = line.text.replace(CAUSES, &subjects(&leads));
        // What has come up before is left out, unless it is all there is to say.
        if names_causes || !leads.iter().all(|lead| self.is_stale(lead) || matches!(lead, Lead::More(_))) {
            leads.retain(|lead| !self.is_stale(lead));
        }
        let mut causes = match depth < DEPTH || leads.is_empty() {
            true => self.tell_causes(leads, room - 1, depth + 1),
            false => vec![(Explanation::new("and so on"), None)],
        };
        if folds && causes.len() == 1 && causes[0].1 == subject {
            self.lines -= 1;
            line = causes.remove(0).0;
        }
        line.because.extend(causes.into_iter().map(|(cause, _)| cause));
        self.seen.insert(key, Seen::Told(line.text.clone(), !line.because.is_empty()));
        (line, subject)
    }

    fn is_stale(&self, lead: &Lead<'_>) -> bool {
        match lead {
            Lead::One(item) => self.seen.get(&item.key()).is_some_and(|seen| *seen != Seen::Open),
            Lead::Any(ways, _) => ways.iter().flatten().all(|lead| self.is_stale(lead)),
            Lead::More(_) => false,
        }
    }

    fn tell_causes(&mut self, mut leads: Vec<Lead<'_>>, room: isize, depth: usize) -> Vec<Told> {
        let (ways, mut has_more) = match leads.pop() {
            Some(Lead::Any(ways, has_more)) if leads.is_empty() => (ways, has_more),
            last => (vec![leads.into_iter().chain(last).collect()], false),
        };
        has_more |= ways.len() > WIDTH;
        let rows: Vec<Row<'_>> = ways.into_iter().take(WIDTH).map(|way| self.row(way)).collect();
        let (end, joint) = (self.lines + room, if rows.len() > 1 { "" } else { "and " });
        let mut left: isize = rows.iter().map(|row| row.items.len() as isize).sum();
        let mut told = Vec::new();
        for (number, Row { items, mut more }) in rows.into_iter().enumerate() {
            let is_left_out = number > 0 && self.lines >= end;
            for (at, (item, seen)) in items.into_iter().enumerate() {
                left -= 1;
                if is_left_out || (at > 0 && (at > WIDTH + 1 || self.lines >= end)) {
                    seen.is_none().then(|| self.seen.remove(&item.key()));
                    more += 1;
                    continue;
                }
                let share = (end - self.lines - RESERVE * left).max((end - self.lines) / (left + 1));
                let (line, subject) =
                    if seen.is_some() { self.repeat(item) } else { self.tell(item, share, depth) };
                told.push((Explanation { alternative: at == 0 && number > 0, ..line }, subject));
            }
            has_more |= is_left_out;
            told.extend(
                (more > 0 && !is_left_out).then(|| (Explanation::new(format!("{joint}{more} more")), None)),
            );
        }
        told.extend(
            has_more.then(|| (Explanation { alternative: true, ..Explanation::new("others") }, None)),
        );
        told
    }

    fn row<'e>(&mut self, way: Vec<Lead<'e>>) -> Row<'e> {
        let mut row = Row::default();
        for lead in way {
            match lead {
                Lead::More(count) => row.more += count,
                Lead::One(item) if row.items.iter().any(|(own, _)| own.key() == item.key()) => {}
                Lead::One(item) => {
                    let seen = self.seen.get(&item.key()).cloned();
                    self.seen.entry(item.key()).or_insert(Seen::Coming);
                    row.items.push((*item, seen));
                }
                any => row.items.push((Item::new("one of these has to change").because(|| vec![any]), None)),
            }
        }
        // The goals that come before are the long part of an answer.
        row.items.sort_by_key(|(item, _)| item.line.text.contains(CAUSES));
        row
    }

    fn repeat(&mut self, item: Item<'_>) -> Told {
        let seen = self.seen.get(&item.key()).cloned();
        let Item { mut line, subject, causes, .. } = item;
        self.lines += 1;
        line.text = match (seen, causes) {
            (Some(Seen::Told(text, true)), _) => text + " (see above)",
            (Some(Seen::Told(text, false)), _) => text,
            (_, None) => line.text,
            (seen, Some(causes)) => {
                let text = line.text.replace(CAUSES, &subjects(&causes()));
                text + if seen == Some(Seen::Open) { " (which closes a circle)" } else { " (see below)" }
            }
        };
        (line, subject)
    }
}
