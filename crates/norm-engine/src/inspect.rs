//! An engine's state as it is stored, for those who compare very many states.

use obligo_logic::{Term, Time, sym};

use crate::rows::{NEVER, Status};
use crate::work::Undo;
use crate::{Engine, Instance, Refusal, Work};

/// A binding of a norm whose condition holds, or whose instance is active.
#[derive(Clone, Copy)]
pub struct Live<'e> {
    /// Its number, which it keeps while it lives.
    pub serial: u64,
    /// The position of its norm among [`Program::norms`](crate::Program::norms).
    pub norm: u32,
    /// The values of the norm's variables.
    pub values: &'e [Term],
    /// Whether the condition holds.
    pub holds: bool,
    /// Whether it has had an instance since the condition became true.
    pub fired: bool,
    /// Whether that instance is active.
    pub active: bool,
    /// When the instance ends.
    pub deadline: Option<Time>,
    engine: &'e Engine,
    position: u32,
}

impl Live<'_> {
    /// The instance that it has, or would have.
    pub fn instance(&self) -> Instance {
        self.engine.instance(self.position)
    }
}

impl Engine {
    /// The value of the node at this position among [`Program::nodes`](crate::Program::nodes).
    pub fn signal(&self, node: u32) -> bool {
        self.store.signals.get(node)
    }

    /// Its bindings, oldest first.
    pub fn live(&self) -> impl Iterator<Item = Live<'_>> {
        self.rows.by_age().into_iter().map(|position| {
            let row = &self.rows[position];
            let Status { holds, fired, active, deadline } = row.status;
            let deadline = (deadline != NEVER).then_some(deadline);
            let (serial, norm, values) = (row.serial, row.norm, row.values());
            Live { serial, norm, values, holds, fired, active, deadline, engine: self, position }
        })
    }

    /// Gives the active instances with these numbers another deadline.
    pub fn move_deadlines(
        &mut self,
        work: &mut Work,
        serials: &[u64],
        deadline: Time,
    ) -> Result<(), Refusal> {
        for position in self.rows.by_age() {
            let status = self.rows[position].status;
            if status.active && serials.contains(&self.rows[position].serial) {
                let is_read = self.retract(work, &self.instance(position).fact(sym!("active")))?;
                work.undo.push(Undo::Row(position, self.rows.set(position, Status { deadline, ..status })));
                if is_read {
                    self.assert(work, self.instance(position).fact(sym!("active")))?;
                }
            }
        }
        Ok(())
    }
}
