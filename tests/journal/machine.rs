//! A disk in memory, which fails when told to, and forgets what was not synced.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, ErrorKind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};

use fastrand::Rng;
use obligo::journal::{Access, Handle, Volume};

const SECTOR: usize = 512;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// One write stops halfway.
    Write,
    /// One sync fails. As on Linux, what it should have written can still be read, but is never written.
    Sync,
    /// A write stops halfway, and no later one succeeds.
    Full,
    /// Nothing succeeds any more.
    Halt,
}

#[derive(Clone)]
enum Edit {
    Sector(usize, Vec<u8>),
    Resize(usize),
}

impl Edit {
    fn apply(&self, file: &mut Vec<u8>) {
        match self {
            Self::Resize(size) => file.resize(*size, 0),
            Self::Sector(offset, bytes) => {
                file.resize(file.len().max(offset + bytes.len()), 0);
                file[*offset..][..bytes.len()].copy_from_slice(bytes);
            }
        }
    }
}

#[derive(Clone, Default)]
struct File {
    cached: Vec<u8>,
    lasting: Vec<u8>,
    unsynced: Vec<Edit>,
}

/// A name that goes, and a name that comes with its file.
type Naming = (Option<String>, Option<(String, usize)>);

fn rename(names: &mut BTreeMap<String, usize>, (old, new): &Naming) {
    old.iter().for_each(|old| drop(names.remove_entry(old)));
    names.extend(new.clone());
}

#[derive(Clone, Default)]
struct State {
    files: Vec<File>,
    names: BTreeMap<String, usize>,
    lasting_names: BTreeMap<String, usize>,
    unsynced_names: Vec<Naming>,
    locked: BTreeSet<usize>,
    /// The fault to come, and how many calls that it could strike go well first.
    planned: Option<(Fault, usize)>,
    struck: Option<Fault>,
    calls: Vec<Option<Fault>>,
    is_stalled: bool,
}

impl State {
    /// Counts a call that changes something, and that this fault could strike.
    fn call(&mut self, kind: Option<Fault>) -> io::Result<()> {
        self.calls.push(kind);
        let mut fault = self.struck.filter(|fault| matches!(fault, Fault::Full | Fault::Halt));
        if let Some((planned, left)) = &mut self.planned
            && planned.strikes(kind)
        {
            match left.checked_sub(1) {
                Some(fewer) => *left = fewer,
                None => (fault, self.struck, self.planned) = (Some(*planned), Some(*planned), None),
            }
        }
        match fault.filter(|fault| fault.strikes(kind)) {
            Some(Fault::Full) => Err(ErrorKind::StorageFull.into()),
            Some(_) => Err(io::Error::other("the disk has failed")),
            None => Ok(()),
        }
    }

    fn name(&mut self, naming: Naming) -> io::Result<()> {
        self.call(None)?;
        rename(&mut self.names, &naming);
        self.unsynced_names.push(naming);
        Ok(())
    }

    fn edit(&mut self, file: usize, edit: Edit) {
        edit.apply(&mut self.files[file].cached);
        self.files[file].unsynced.push(edit);
    }
}

impl Fault {
    fn strikes(self, call: Option<Self>) -> bool {
        self == Self::Halt || call == Some(if self == Self::Full { Self::Write } else { self })
    }
}

#[derive(Clone, Default)]
pub struct Machine(Arc<(Mutex<State>, Condvar)>);

impl Machine {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.0.lock().unwrap()
    }

    fn of(state: State) -> Self {
        Self(Arc::new((Mutex::new(state), Condvar::new())))
    }

    pub fn with(files: BTreeMap<String, Vec<u8>>) -> Self {
        let names: BTreeMap<_, _> = files.keys().cloned().zip(0..).collect();
        let file = |bytes: Vec<u8>| File { cached: bytes.clone(), lasting: bytes, unsynced: Vec::new() };
        let files = files.into_values().map(file).collect();
        Self::of(State { files, lasting_names: names.clone(), names, ..State::default() })
    }

    pub fn files(&self) -> BTreeMap<String, Vec<u8>> {
        let state = self.state();
        state.names.iter().map(|(name, file)| (name.clone(), state.files[*file].cached.clone())).collect()
    }

    pub fn plan(&self, fault: Fault, after: usize) {
        self.state().planned = Some((fault, after));
    }

    pub fn has_struck(&self) -> bool {
        self.state().struck.is_some()
    }

    /// How many calls so far a fault could have struck.
    pub fn chances(&self, fault: Fault) -> usize {
        self.state().calls.iter().filter(|call| fault.strikes(**call)).count()
    }

    /// Makes syncs wait, or lets them go on.
    pub fn stall(&self, is_stalled: bool) {
        self.state().is_stalled = is_stalled;
        self.0.1.notify_all();
    }

    /// The disk as the next process finds it, if this one is killed now.
    pub fn after_kill(&self) -> Self {
        let State { files, names, lasting_names, unsynced_names, .. } = self.state().clone();
        Self::of(State { files, names, lasting_names, unsynced_names, ..State::default() })
    }

    /// The disk after a loss of power now. Of the sectors, sizes and names that were not synced, none, some
    /// or all have reached it.
    pub fn after_power_loss(&self, random: &mut Rng) -> Self {
        let State { mut files, lasting_names: mut names, unsynced_names, .. } = self.state().clone();
        let share = [0.0, 0.5, 0.95, 1.0][random.usize(..4)];
        unsynced_names.iter().filter(|_| random.f64() < share).for_each(|naming| rename(&mut names, naming));
        for File { lasting, unsynced, .. } in &mut files {
            unsynced.iter().filter(|_| random.f64() < share).for_each(|edit| edit.apply(lasting));
        }
        Self::with(names.into_iter().map(|(name, file)| (name, files[file].lasting.clone())).collect())
    }
}

impl Volume for Machine {
    fn name(&self) -> String {
        "memory".to_owned()
    }

    fn list(&self) -> io::Result<Vec<String>> {
        Ok(self.state().names.keys().cloned().collect())
    }

    fn open(&self, name: &str, access: Access) -> io::Result<Box<dyn Handle>> {
        let mut state = self.state();
        if access == Access::Write && !state.names.contains_key(name) {
            let file = state.files.len();
            state.files.push(File::default());
            state.name((None, Some((name.to_owned(), file))))?;
        }
        let file = *state.names.get(name).ok_or(ErrorKind::NotFound)?;
        Ok(Box::new(Opened { machine: self.clone(), file, has_lock: AtomicBool::new(false) }))
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        let mut state = self.state();
        let file = state.names[from];
        state.name((Some(from.to_owned()), Some((to.to_owned(), file))))
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        self.state().name((Some(name.to_owned()), None))
    }

    fn sync(&self) -> io::Result<()> {
        let mut state = self.state();
        state.call(Some(Fault::Sync))?;
        (state.lasting_names, state.unsynced_names) = (state.names.clone(), Vec::new());
        Ok(())
    }
}

struct Opened {
    machine: Machine,
    file: usize,
    has_lock: AtomicBool,
}

impl Handle for Opened {
    fn size(&self) -> io::Result<u64> {
        Ok(self.machine.state().files[self.file].cached.len() as u64)
    }

    fn resize(&self, size: u64) -> io::Result<()> {
        let mut state = self.machine.state();
        state.call(None).map(|()| state.edit(self.file, Edit::Resize(size as usize)))
    }

    fn read(&self, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
        let state = self.machine.state();
        let there = state.files[self.file].cached.get(offset as usize..offset as usize + bytes.len());
        bytes.copy_from_slice(there.ok_or(ErrorKind::UnexpectedEof)?);
        Ok(())
    }

    fn write(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        let mut state = self.machine.state();
        let is_first_failure = state.struck.is_none();
        let result = state.call(Some(Fault::Write));
        let sectors = bytes.chunks(SECTOR);
        let written =
            if result.is_ok() { sectors.len() } else { usize::from(is_first_failure) * sectors.len() / 2 };
        for (at, sector) in (offset as usize..).step_by(SECTOR).zip(sectors).take(written) {
            state.edit(self.file, Edit::Sector(at, sector.to_vec()));
        }
        result
    }

    fn sync(&self) -> io::Result<()> {
        let mut state = self.machine.0.1.wait_while(self.machine.state(), |state| state.is_stalled).unwrap();
        let result = state.call(Some(Fault::Sync));
        let is_halted = state.struck == Some(Fault::Halt);
        let File { lasting, unsynced, .. } = &mut state.files[self.file];
        if !is_halted {
            unsynced.drain(..).filter(|_| result.is_ok()).for_each(|edit| edit.apply(lasting));
        }
        result
    }

    fn lock(&self, may_wait: bool) -> io::Result<bool> {
        let is_taken = |state: &mut State| may_wait && state.locked.contains(&self.file);
        let got =
            self.machine.0.1.wait_while(self.machine.state(), is_taken).unwrap().locked.insert(self.file);
        self.has_lock.store(got, Ordering::SeqCst);
        Ok(got)
    }

    fn unlock(&self) -> io::Result<()> {
        if self.has_lock.swap(false, Ordering::SeqCst) {
            self.machine.state().locked.remove(&self.file);
            self.machine.0.1.notify_all();
        }
        Ok(())
    }
}

impl Drop for Opened {
    fn drop(&mut self) {
        self.unlock().unwrap();
    }
}
