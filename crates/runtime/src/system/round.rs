//! One round: who runs, and what comes of it.

use obligo_agents::{Address, Effect, Host, Message};
use obligo_artifacts::{Failure, Notice, Ticket};
use obligo_logic::{Term, Time};

use super::outside::FOR_HOST;
use super::{Feed, Output, Seat, System, Tiding};

impl System {
    /// When an agent, an artifact or the system itself next has something to do.
    pub(super) fn next_alarm(&self) -> Option<Time> {
        let own =
            [self.alarms.first().map(|(time, _)| *time), self.control.endings.first().map(|(time, _)| *time)];
        own.into_iter().flatten().chain(self.environment.next_alarm()).min().filter(|time| *time < Time::MAX)
    }

    /// Moves all to the clock's time.
    #[inline]
    pub(super) fn ring_alarms(&mut self) {
        let now = self.timepiece.read(&mut self.control.time);
        self.environment.advance(now);
        while let Some(&(time, address)) = self.alarms.first().filter(|(time, _)| *time <= now) {
            self.alarms.remove(&(time, address));
            let seat = &mut self.seats[address as usize];
            seat.alarm = None;
            if !std::mem::replace(&mut seat.is_queued, true) {
                self.ready.push(address);
            }
        }
        self.carry_out_endings(now);
        self.pass_on_notices();
    }

    #[inline]
    pub(super) fn round(&mut self) {
        let mut running = std::mem::replace(&mut self.ready, std::mem::take(&mut self.workers.spare));
        running.sort_unstable();
        let host = Host { environment: &self.environment, directory: &self.directory, loader: &self.loader };
        // With a journal, the changes have two takers and are passed on after the round.
        let feeding = self.stream.is_none().then(|| self.timepiece.clock());
        let stopped = self.control.status.is_some();
        let longest = if stopped { 0 } else { self.workers.run(&mut self.seats, &running, &host, feeding) };
        running.iter().for_each(|address| self.seats[*address as usize].is_queued = false);
        self.conclude(&running);
        self.timepiece.creep(longest + 1, &mut self.control.time);
        self.control.rounds += 1;
        if self.is_mirroring() {
            self.mirror_round(&running);
        }
        running.clear();
        self.workers.spare = running;
    }

    /// Takes in what these agents have done. All their new waits are known before any operation runs, so
    /// that none misses a percept.
    #[inline]
    pub(super) fn conclude(&mut self, agents: &[Address]) {
        for address in agents {
            let Seat { agent, alarm, is_congested, feed, .. } = &self.seats[*address as usize];
            let is_at_rest = agent.as_ref().is_some_and(|agent| agent.is_at_rest());
            if !is_at_rest || alarm.is_some() || *is_congested || *feed == Feed::Fed {
                self.review(*address);
            }
        }
        for bench in 0..self.workers.used {
            let mut effects = std::mem::take(&mut self.workers.benches[bench].effects);
            effects.drain(..).for_each(|(address, effect)| self.apply(address, effect));
            self.workers.benches[bench].effects = effects;
        }
        self.release_vacated();
    }

    #[inline]
    pub(super) fn release_vacated(&mut self) {
        while let Some(address) = self.vacated.pop() {
            self.directory.release(address);
        }
    }

    /// Notes what an agent now waits for.
    #[inline]
    pub(super) fn review(&mut self, address: Address) {
        self.share_interests(address, false);
        let seat = &mut self.seats[address as usize];
        let alarm = seat.agent.as_ref().and_then(|agent| agent.next_alarm());
        if alarm != seat.alarm {
            std::mem::replace(&mut seat.alarm, alarm).map(|old| self.alarms.remove(&(old, address)));
            self.alarms.extend(alarm.map(|time| (time, address)));
        }
        self.wake(address);
    }

    /// Tells the environment which percepts an agent could react to, if that has changed.
    #[inline]
    pub(super) fn share_interests(&mut self, address: Address, acting: bool) {
        let Some(agent) = &mut self.seats[address as usize].agent else { return };
        if let Some(interests) = agent.take_interests(acting).cloned() {
            self.environment.set_interests(agent.name(), &interests);
        }
        if let Some(watches) = agent.take_watches() {
            self.environment.watch(agent.name(), watches);
        }
    }

    /// Follows any change to an agent: it gets a turn if it has something to do.
    #[inline(always)]
    pub(super) fn wake(&mut self, address: Address) {
        let seat = &mut self.seats[address as usize];
        let Some(agent) = &seat.agent else { return };
        seat.arrivals = seat.arrivals.wrapping_add(1);
        if !seat.is_queued && agent.is_ready() {
            seat.is_queued = true;
            self.ready.push(address);
        }
        if seat.feed == Feed::Fed {
            seat.feed = Feed::Touched;
            self.stream.iter_mut().for_each(|stream| stream.touched.push(address));
        }
        if agent.is_congested() != seat.is_congested {
            let is_congested = !seat.is_congested;
            self.set_congested(address, is_congested);
        }
    }

    #[inline]
    fn apply(&mut self, address: Address, effect: Effect) {
        match effect {
            Effect::Send(receiver, message) => self.deliver(receiver, message),
            Effect::Warn(warning) => self.outbox.warn(*warning),
            Effect::Refused(warning, refused) => self.warn_of_refusal(*warning, &refused),
            Effect::Setback(setback) => self.keep_setback(address, *setback),
            Effect::Refute(error) => {
                self.outbox.items.push(Output::Warning(obligo_logic::Diagnostic {
                    severity: obligo_logic::Severity::Error,
                    ..*error
                }));
            }
            Effect::Tested => self.outbox.tested += 1,
            Effect::Print(speaker, line) => self.outbox.items.push(Output::Line(speaker, line)),
            // An agent that was ended earlier in this round can no longer act.
            _ if self.seats[address as usize].agent.is_none() => {}
            Effect::Operate(request) => {
                self.share_interests(address, true);
                self.environment.perform(&request);
                if self.is_mirroring() {
                    self.feed_environment();
                }
                self.pass_on_notices();
            }
            Effect::Cancel(ticket) => {
                self.directory
                    .name(address)
                    .into_iter()
                    .for_each(|name| self.environment.cancel(name, Some(ticket)));
                self.pass_on_notices();
            }
            Effect::Serve(ticket, service) => self.serve(address, ticket, *service),
        }
    }

    #[inline(always)]
    pub(super) fn deliver(&mut self, receiver: Address, message: Message) {
        if self.lookout.is_some() {
            self.overhear(receiver, &message);
        }
        if let Some(agent) = &mut self.seats[receiver as usize].agent {
            agent.receive(message);
            self.wake(receiver);
        } else if let Some(message) = self.post_outside(receiver, message) {
            self.hold(receiver, message.into());
        }
    }

    #[inline]
    pub(super) fn notify(&mut self, address: Address, notice: Notice) {
        if let Some(agent) = &mut self.seats[address as usize].agent {
            agent.notify(notice);
            self.wake(address);
        } else {
            self.hold(address, notice.into());
        }
    }

    /// What comes for a mirrored agent whose worker is dead goes straight to its clone.
    #[cold]
    fn hold(&mut self, address: Address, arrival: obligo_agents::Change) {
        if self.seats[address as usize].pair.is_some() {
            self.pass_on(address, arrival);
        }
    }

    pub(super) fn reply(&mut self, address: Address, ticket: Ticket, result: Result<Option<Term>, Failure>) {
        self.notify(address, Notice::Reply(ticket, Box::new(result)));
    }

    /// Gives agents what the environment has for them.
    #[inline]
    pub(super) fn pass_on_notices(&mut self) {
        if !self.environment.notices.is_empty() {
            let mut notices = std::mem::take(&mut self.environment.notices);
            for (name, notice) in notices.drain(..) {
                match (notice, self.directory.address(&name)) {
                    (Notice::Reply(ticket, result), _) if ticket & FOR_HOST != 0 => {
                        self.tell_host(|| Tiding::Reply(name, ticket & !FOR_HOST, result));
                    }
                    (notice, Some(address)) => self.notify(address, notice),
                    (_, None) => {}
                }
            }
            self.environment.notices = notices;
        }
        if !self.environment.printed.is_empty() || !self.environment.warnings.is_empty() {
            let printed = self.environment.printed.drain(..);
            self.outbox.items.extend(printed.map(|(speaker, line)| Output::Line(speaker, line)));
            self.environment.warnings.drain(..).for_each(|warning| self.outbox.warn(warning));
        }
    }
}
