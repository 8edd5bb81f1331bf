//! The tests that the values of a report meet, as they are laid over other values and compared with them.

use obligo_logic::{Compare, Term};

use super::value::{Form, Test, Unknown, Value};

/// What each variable stands for.
pub(super) type Slots = Vec<Option<Value>>;

#[derive(Default)]
pub(super) struct Findings {
    /// The values of the report, and then their parts.
    pub unknowns: Vec<Unknown>,
    pub tests: Vec<Test>,
    /// For each value of the report, whether a rule or a built-in gets it.
    pub is_passed_on: Vec<bool>,
    /// The first part of a formula that does with a value what cannot be followed.
    pub obstacle: Option<Term>,
    /// The part of a formula that is being followed.
    pub place: Term,
}

impl Findings {
    pub fn new(values: usize) -> Self {
        let unknowns = (0..values).map(|position| Unknown { position, ..Unknown::default() }).collect();
        Self { unknowns, is_passed_on: vec![false; values], ..Self::default() }
    }

    pub fn give_up(&mut self) {
        self.obstacle.get_or_insert_with(|| self.place.clone());
    }

    /// The unknowns in these values go where the formula's own comparisons do not show them.
    pub fn pass_on(&mut self, values: &[Value]) {
        for at in values.iter().flat_map(Value::unknowns) {
            self.is_passed_on[self.unknowns[at].position] = true;
        }
    }

    pub fn note_constant(&mut self, at: usize, constant: Term) {
        self.unknowns[at].constants.push(constant);
    }

    /// The position of the first part of an unknown that has a form.
    fn parts(&mut self, at: usize, form: &Form) -> usize {
        if let Some((_, first)) = self.unknowns[at].forms.iter().find(|(own, _)| own == form) {
            return *first;
        }
        let (first, position) = (self.unknowns.len(), self.unknowns[at].position);
        self.unknowns[at].forms.push((form.clone(), first));
        self.unknowns.extend((0..form.1).map(|_| Unknown { position, ..Unknown::default() }));
        first
    }

    /// These values are laid over others of which nothing is known.
    pub fn meet_foreign(&mut self, values: &[Value], slots: &mut Slots) {
        for value in values {
            if value.resolved(slots).leaves().contains(&&Value::Whole) {
                self.give_up();
            }
            self.fill(value, &Value::Foreign, slots);
        }
    }

    fn fill(&mut self, value: &Value, with: &Value, slots: &mut Slots) {
        for leaf in value.resolved(slots).leaves() {
            match leaf {
                Value::Free(slot) => slots[*slot] = Some(with.clone()),
                Value::Unknown(..) => self.give_up(),
                _ => {}
            }
        }
    }

    /// Says whether two values may be the same.
    pub fn unify(&mut self, a: &Value, b: &Value, slots: &mut Slots) -> bool {
        use Value::{Applied, Foreign, Free, Known, Structure, Unknown, Whole};
        match (&a.resolved(slots), &b.resolved(slots)) {
            (Free(slot), other) | (other, Free(slot)) if !other.leaves().contains(&&Free(*slot)) => {
                slots[*slot] = Some(other.clone());
            }
            (Free(_), _) | (_, Free(_)) => {}
            (Known(a), Known(b)) => return a == b,
            (Known(_), Structure(..)) | (Structure(..), Known(_)) => return false,
            (Structure(form, a), Structure(other, b)) => {
                return form == other && a.iter().zip(b).all(|(a, b)| self.unify(a, b, slots));
            }
            (Unknown(at, mention), Structure(form, items))
            | (Structure(form, items), Unknown(at, mention)) => {
                let mut parts = (self.parts(*at, form)..).zip(items);
                return parts.all(|(part, item)| self.unify(&Unknown(part, *mention), item, slots));
            }
            (Whole, Whole) => self.give_up(),
            (Whole, Structure((None, _), items)) | (Structure((None, _), items), Whole) => {
                return items.iter().all(|item| self.unify(item, &Whole, slots));
            }
            // It has the name of none of this report's arguments, so it is another's.
            (Whole, other @ Structure(..)) | (other @ Structure(..), Whole) => {
                self.fill(other, &Foreign, slots)
            }
            (own @ (Whole | Foreign), other) | (other, own @ (Whole | Foreign)) => {
                self.fill(other, own, slots)
            }
            (a @ (Applied(..) | Structure(..)), b) | (a, b @ Applied(..))
                if !a.has_unknown() && !b.has_unknown() =>
            {
                self.meet_foreign(&[a.clone(), b.clone()], slots);
            }
            (a, b) => self.test(Compare::Equal, a, b),
        }
        true
    }

    pub fn compare(&mut self, how: Compare, a: &Value, b: &Value, slots: &Slots) {
        if matches!(how, Compare::Equal | Compare::Different) {
            self.unify(a, b, &mut slots.clone());
        } else if a.has_unknown() || b.has_unknown() {
            self.test(how, a, b);
        } else {
            self.meet_foreign(&[a.clone(), b.clone()], &mut slots.clone());
        }
    }

    fn test(&mut self, how: Compare, a: &Value, b: &Value) {
        use Compare::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual};
        if !a.has_unknown() && b.has_unknown() {
            let mirrored = [
                (Less, Greater),
                (Greater, Less),
                (LessOrEqual, GreaterOrEqual),
                (GreaterOrEqual, LessOrEqual),
            ];
            return self.test(mirrored.iter().find(|own| own.0 == how).map_or(how, |own| own.1), b, a);
        }
        let sides = [a.clone(), b.clone()];
        // One value that is named twice may come from two agents' reports.
        let named: Vec<&Value> = sides.iter().flat_map(Value::leaves).collect();
        let is_of_two = named.iter().any(|one| {
            named.iter().any(|other| {
                matches!((one, other), (Value::Unknown(a, x), Value::Unknown(b, y))
                    if x != y && self.unknowns[*a].position == self.unknowns[*b].position)
            })
        });
        if let (Value::Unknown(at, _), Value::Known(constant)) = (a, b) {
            self.note_constant(*at, constant.clone());
        }
        match b {
            _ if a.is_arithmetic() && b.is_arithmetic() && !is_of_two => {
                let sides = sides.each_ref().map(without_mentions);
                if !self.tests.iter().any(|own| own.how == how && own.sides == sides) {
                    self.tests.push(Test { how, sides, written: self.place.clone() });
                }
            }
            Value::Known(_) if how == Equal && a.is_arithmetic() && !is_of_two => {}
            _ => self.give_up(),
        }
    }
}

fn without_mentions(value: &Value) -> Value {
    match value {
        Value::Unknown(at, _) => Value::Unknown(*at, 0),
        // Operators are the same whatever their operands are called.
        Value::Applied(term, operands) => {
            Value::Applied(term.map_children(|_| Term::Any), operands.iter().map(without_mentions).collect())
        }
        _ => value.clone(),
    }
}
