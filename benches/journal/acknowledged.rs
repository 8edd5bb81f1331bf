//! Callers that each wait until their operation is on disk before they send the next.

use std::fs::File;
use std::io::{Seek, Write};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use obligo::journal::{Caller, Error};

use crate::office::{folder, life, open, staff};
use crate::shared::{figure, head, median, row, timed};

const CALLERS: usize = 256;
const LENGTH: Duration = Duration::from_secs(4);

/// Runs so many callers until a time, and gives the microseconds that each operation took.
type Load = fn(Caller, usize, Instant) -> Vec<f64>;

pub fn acknowledged() {
    head(&[
        "Acknowledged as durable",
        "A second",
        "Median",
        "99th percentile",
        "The disk's sync",
        "At least",
    ]);
    let cases: [(&str, usize, Load); 3] = [
        ("256 callers as tasks of one thread", CALLERS, tasks),
        ("256 callers, a thread each", CALLERS, threads),
        ("1 caller", 1, threads),
    ];
    for (title, callers, load) in cases {
        let (data, sync) = (folder(), sync_time());
        let (mut journal, mut system) = open(data.path());
        staff(&mut system);
        let (caller, began) = (journal.caller(), Instant::now());
        let outside = std::thread::spawn(move || (load(caller, callers, began + LENGTH), began.elapsed()));
        journal.run(&mut system, |_| Ok::<_, Error>(())).unwrap();
        let (mut waits, length) = outside.join().unwrap();
        waits.sort_by(f64::total_cmp);
        let rate = format!("{:.0}", waits.len() as f64 / length.as_secs_f64());
        let [middle, slow, sync] =
            [waits[waits.len() / 2], waits[waits.len() * 99 / 100], sync].map(|own| figure(own / 1e3, "ms"));
        row(&[title, &rate, &middle, &slow, &sync, if callers == CALLERS { "50000" } else { "" }]);
    }
}

/// The median time of writing over one page of a file, and syncing that.
fn sync_time() -> f64 {
    let data = folder();
    let mut file = File::create(data.path().join("page")).unwrap();
    let mut once = |round: u8| {
        file.rewind().unwrap();
        file.write_all(&[round; 4096]).unwrap();
        file.sync_data().unwrap();
    };
    median((0..200).map(|round| timed(|| once(round))).collect())
}

fn threads(caller: Caller, callers: usize, end: Instant) -> Vec<f64> {
    let work = |number: usize| {
        let (caller, life) = (caller.clone(), life(number));
        std::thread::spawn(move || {
            let operations = life.into_iter().cycle().take_while(|_| Instant::now() < end);
            let wait =
                |(agent, operation)| timed(|| drop(caller.perform(agent, operation).unwrap().unwrap()));
            operations.map(wait).collect::<Vec<_>>()
        })
    };
    let threads: Vec<_> = (0..callers).map(work).collect();
    threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
}

/// As the connections of a server are: an answer is queued, and one thread takes up whichever has come.
fn tasks(caller: Caller, callers: usize, end: Instant) -> Vec<f64> {
    let mut lives: Vec<_> = (0..callers).map(|number| life(number).into_iter().cycle()).collect();
    let (answer, answers) = mpsc::channel();
    let mut send = |number: usize| {
        let ((agent, operation), answer, sent) =
            (lives[number].next().unwrap(), answer.clone(), Instant::now());
        caller.submit(
            move |system| system.perform(&agent, &operation),
            move |result| answer.send((number, sent, result)).unwrap(),
        );
    };
    (0..callers).for_each(&mut send);
    let (mut waits, mut busy) = (Vec::new(), callers);
    while busy > 0 {
        let (number, sent, result) = answers.recv().unwrap();
        result.unwrap().unwrap();
        waits.push(sent.elapsed().as_secs_f64() * 1e6);
        if Instant::now() < end { send(number) } else { busy -= 1 }
    }
    waits
}
