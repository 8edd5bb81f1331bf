//! Files that are not as they were written are reported, or else make no difference.

use std::collections::BTreeMap;

use fastrand::Rng;
use obligo::State;
use obligo::artifacts::Happening;
use obligo::journal::{Cause, Keeping, Log, VERSION};

use crate::machine::Machine;
use crate::support::{EAGER, MIDWAY, WORKS, drive, history, start};

type Files = BTreeMap<String, Vec<u8>>;

const STORE: &str = "obligo.redb";
const SEAL: &str = "obligo.seal";

/// The files of one run: after a crash, after a crash one commit later, and after it was closed there.
fn images() -> [Files; 3] {
    let machine = Machine::default();
    let mut run = start(machine.clone(), WORKS, EAGER).unwrap();
    drive(&mut run, MIDWAY, &mut Vec::new()).unwrap();
    let earlier = machine.files();
    assert!(drive(&mut run, 2, &mut Vec::new()).unwrap());
    let crashed = machine.files();
    run.0.close(&mut run.1).unwrap();
    [earlier, crashed, machine.files()]
}

/// What `obligo run` makes of the files, and what `obligo log` does.
fn read(files: &Files) -> (Result<State, String>, Result<Vec<Happening>, String>) {
    let resumed = start(Machine::with(files.clone()), WORKS, Keeping::default());
    let state = resumed.map(|(_, system)| system.save()).map_err(|errors| errors[0].message.clone());
    (state, history(Machine::with(files.clone())).map_err(|error| error.to_string()))
}

fn changed(files: &Files, name: &str, change: impl FnOnce(&mut Vec<u8>)) -> Files {
    let mut files = files.clone();
    change(files.get_mut(name).unwrap());
    files
}

#[track_caller]
fn assert_reported(files: &Files, how: &str) {
    let (state, history) = read(files);
    for message in [state.err(), history.err()].map(|own| own.expect("it went unnoticed")) {
        assert!(
            message.starts_with("the journal in `memory` is damaged: ") && message.contains(how),
            "{message}"
        );
    }
}

#[test]
fn a_flipped_bit_is_reported_unless_nothing_reads_it() {
    let ([_, crashed, closed], mut random) = (images(), Rng::with_seed(1));
    for files in [crashed, closed] {
        let (state, history) = read(&files);
        assert!(state.is_ok() && history.is_ok());
        let used: Vec<_> = (0..files[STORE].len()).filter(|at| files[STORE][*at] != 0).collect();
        // The header says where all else is, and its tenth byte which commit counts.
        let mut flips: Vec<_> =
            (0..3).map(|bit| (9, bit)).chain((10..320).step_by(11).map(|at| (at, 0))).collect();
        flips.extend((0..60).map(|_| (used[random.usize(..used.len())], random.u8(..8))));
        let mut reported = 0;
        for (at, bit) in flips {
            let (own_state, own_history) = read(&changed(&files, STORE, |bytes| bytes[at] ^= 1 << bit));
            let is_damage = |message: &String| message.contains("is damaged");
            assert!(own_state == state || own_state.as_ref().is_err_and(is_damage), "byte {at}");
            assert!(own_history == history || own_history.as_ref().is_err_and(is_damage), "byte {at}");
            reported += usize::from(own_state.is_err());
        }
        assert!(reported > 10, "only {reported} flips have hit anything");
    }
}

#[test]
fn a_damaged_last_commit_is_not_taken_for_one_that_was_cut_short() {
    let [earlier, crashed, _] = images();
    let spoil = |bytes: &mut Vec<u8>| {
        let pages = bytes.chunks_mut(4096).zip(earlier[STORE].chunks(4096)).skip(1);
        pages.filter(|(new, old)| new != old).for_each(|(new, _)| new[8] ^= 1);
    };
    let mut files = changed(&crashed, STORE, spoil);
    assert_reported(&files, "is intact only up to commit");
    // With the seal of before, it is one that was cut short.
    files.insert(SEAL.to_owned(), earlier[SEAL].clone());
    assert!(read(&files) == read(&earlier) && read(&files) != read(&crashed));
}

#[test]
fn files_that_are_cut_short_missing_or_exchanged() {
    let ([earlier, crashed, closed], [.., other]) = (images(), images());
    for files in [crashed, closed] {
        for size in [0, 5, 300, 4096, 12_288] {
            assert_reported(&changed(&files, STORE, |bytes| bytes.truncate(size)), STORE);
        }
        let whole = read(&files);
        for size in (0..files[STORE].len()).step_by(20_000) {
            let cut = changed(&files, STORE, |bytes| bytes.truncate(size));
            if read(&cut) != whole {
                assert_reported(&cut, STORE);
            }
        }
        for at in 0..files[SEAL].len() {
            assert_reported(&changed(&files, SEAL, |bytes| bytes[at] ^= 4), SEAL);
            assert_reported(&changed(&files, SEAL, |bytes| bytes.truncate(at)), SEAL);
        }
        for gone in [&[STORE][..], &[SEAL], &[STORE, SEAL]] {
            let rest = files.clone().into_iter().filter(|(name, _)| !gone.contains(&name.as_str()));
            assert_reported(&rest.collect(), "is missing");
        }
        assert_reported(
            &changed(&files, STORE, |bytes| bytes.clone_from(&earlier[STORE])),
            "only up to commit",
        );
        assert_reported(&changed(&files, STORE, |bytes| bytes.clone_from(&other[STORE])), "different runs");
    }
}

#[test]
fn a_damaged_file_of_the_history_is_reported_and_the_rest_is_read() {
    let [_, files, _] = images();
    let names: Vec<_> = files.keys().filter(|name| name.starts_with("history")).collect();
    let (name, whole) = (names[0], read(&files).1.unwrap());
    let mut without = files.clone();
    without.remove(name);
    assert_reported(&without, &format!("`{name}` is missing"));
    assert_reported(&changed(&files, name, |bytes| bytes.truncate(10)), &format!("`{name}` has 10 bytes"));

    let log = Log::open(Machine::with(changed(&files, name, |bytes| bytes[40] ^= 1))).unwrap();
    let mut entries = log.entries(i64::MIN..=i64::MAX);
    let error = entries.next().unwrap().unwrap_err();
    assert_eq!(error.cause, Cause::Damaged(format!("`{name}` is not as it was written")));
    let rest: Vec<_> = entries.map(Result::unwrap).collect();
    assert!(!rest.is_empty() && whole.ends_with(&rest));
}

#[test]
fn another_version_of_the_format_is_refused() {
    let [_, files, _] = images();
    let later = changed(&files, SEAL, |bytes| {
        bytes.truncate("obligo journal\n".len());
        bytes.extend((VERSION + 1).to_le_bytes());
        bytes.extend(crc32fast::hash(bytes).to_le_bytes());
    });
    let message =
        format!("the journal in `memory` has format {}, and this release reads {VERSION}", VERSION + 1);
    assert!(read(&later) == (Err(message.clone()), Err(message)));
}
