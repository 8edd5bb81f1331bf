//! Ends a run cleanly on SIGINT and SIGTERM.

use std::sync::{Arc, OnceLock};

use obligo::runtime::Bell;

/// The signal that has interrupted a run, if one has.
#[derive(Clone, Default)]
pub struct Signals(Arc<OnceLock<u8>>);

impl Signals {
    /// From now on, a signal lets the present round end, and a second one ends the process at once.
    #[cfg(unix)]
    pub fn interrupt(&self, bell: Bell) {
        use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};

        let received = self.clone();
        // Where signals cannot be caught, they end the process as a crash does.
        let Ok(mut caught) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGXFSZ]) else {
            return;
        };
        std::thread::spawn(move || {
            // With SIGXFSZ caught, a write beyond the limit on a file's size fails as on a full disk.
            for signal in caught.forever().filter(|signal| *signal != SIGXFSZ) {
                if received.0.set(signal as u8).is_err() {
                    let _ = signal_hook::low_level::emulate_default_handler(signal);
                }
                bell.interrupt();
            }
        });
    }

    #[cfg(not(unix))]
    pub fn interrupt(&self, _: Bell) {}

    /// The exit status that a shell would give for the signal.
    pub fn status(&self) -> Option<u8> {
        self.0.get().map(|signal| 128 + signal)
    }
}
