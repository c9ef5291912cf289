//! The numbers of a body that can be plotted, and their values over a few ticks.

use std::fmt;

use glam::Vec2;

use crate::tools::world::{BodyView, World};
use lurcher::{MindView, ParamValue, Value};

/// Where a number comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Origin {
    Body,
    Field,
    Watched,
    Score,
    Memory,
    Timer,
    Param,
}

/// The name of a number that can be plotted. `Name` is borrowed while a body is being read.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Quantity<Name = String> {
    origin: Origin,
    name: Name,
    /// For a vector, `.x` or `.y`.
    part: &'static str,
}

impl Quantity {
    pub fn speed() -> Self {
        Self { origin: Origin::Body, name: "speed".to_owned(), part: "" }
    }

    /// Returns the quantity of a memory slot that holds a number.
    pub fn memory(slot: &str) -> Self {
        Self { origin: Origin::Memory, name: slot.to_owned(), part: "" }
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = match self.origin {
            Origin::Body | Origin::Watched => "",
            Origin::Field => "me.",
            Origin::Score => "score of ",
            Origin::Memory => "mem.",
            Origin::Timer => "timer ",
            Origin::Param => "p.",
        };
        write!(f, "{prefix}{}{}", self.name, self.part)
    }
}

/// The values of one quantity in a run of ticks. A tick in which the body has no such number has NaN.
#[derive(Clone, Debug)]
pub(crate) struct Series {
    pub quantity: Quantity,
    /// The value in each tick, up to the last change. Most numbers seldom change.
    values: Vec<f32>,
}

impl Series {
    pub(super) fn new(Quantity { origin, name, part }: &Quantity<&str>) -> Self {
        let quantity = Quantity { origin: *origin, name: (*name).to_owned(), part };
        Self { quantity, values: vec![f32::NAN] }
    }

    pub(super) fn is_of(&self, quantity: &Quantity<&str>) -> bool {
        let own = &self.quantity;
        own.origin == quantity.origin && own.part == quantity.part && own.name == quantity.name
    }

    /// Returns the value so many ticks after the first.
    pub fn value(&self, offset: usize) -> f32 {
        self.values[offset.min(self.values.len() - 1)]
    }

    /// Forgets the values from `offset` on.
    pub(super) fn truncate(&mut self, offset: usize) {
        self.values.truncate(offset.max(1));
    }

    /// Sets the value at `offset`, which must come after those that have been set.
    pub(super) fn set(&mut self, offset: usize, value: f32) {
        let last = self.value(offset);
        if value.to_bits() != last.to_bits() {
            self.values.resize(offset, last);
            self.values.push(value);
        }
    }
}

/// Returns every number of a body: its own in the world's units, and its mind's as its script sees them.
pub(super) fn read_numbers<'a>(
    world: &'a dyn World,
    view: BodyView<'a>,
    mind: Option<MindView<'a>>,
) -> Vec<(Quantity<&'a str>, f32)> {
    let mut numbers = Numbers(Vec::new());
    let body = view.body;
    let in_units = |meters: Vec2| world.units().point(meters);

    numbers.add(Origin::Body, "speed", in_units(body.velocity).length());
    numbers.add_value(Origin::Body, "position", &in_units(body.position).into());
    numbers.add_value(Origin::Body, "velocity", &in_units(body.velocity).into());
    if let Some(health) = view.health() {
        numbers.add(Origin::Body, "health", health);
    }
    if let Some(player) =
        world.bodies().next().filter(|first| first.is_player() && !view.is_player())
    {
        let distance = in_units(player.body.position - body.position).length();
        numbers.add(Origin::Body, "distance to the player", distance);
    }
    for (name, value) in body.fields().iter().filter(|(name, _)| &**name != "health") {
        numbers.add_value(Origin::Field, name, value);
    }
    if let Some(mind) = mind {
        let push = mind.intent().map_or(0.0, |intent| in_units(intent.force).length());
        numbers.add(Origin::Body, "push", push);
        numbers.add_mind(mind);
    }
    numbers.0
}

struct Numbers<'a>(Vec<(Quantity<&'a str>, f32)>);

impl<'a> Numbers<'a> {
    fn add(&mut self, origin: Origin, name: &'a str, number: f32) {
        self.add_part(origin, name, "", number);
    }

    fn add_part(&mut self, origin: Origin, name: &'a str, part: &'static str, number: f32) {
        if number.is_finite() {
            self.0.push((Quantity { origin, name, part }, number));
        }
    }

    /// Adds a number, a boolean as 0 or 1, or both parts of a vector.
    fn add_value(&mut self, origin: Origin, name: &'a str, value: &Value) {
        match *value {
            Value::Number(number) => self.add(origin, name, number as f32),
            Value::Bool(flag) => self.add(origin, name, flag.into()),
            Value::Vector(Vec2 { x, y }) => {
                self.add_part(origin, name, ".x", x);
                self.add_part(origin, name, ".y", y);
            }
            _ => {}
        }
    }

    fn add_mind(&mut self, mind: MindView<'a>) {
        self.add(Origin::Body, "time in state", mind.state_time() as f32);
        for (name, value) in mind.watch_values() {
            self.add_value(Origin::Watched, name, value);
        }
        for (name, score, _) in mind.options() {
            self.add(Origin::Score, name, score);
        }
        for (name, value) in mind.memory() {
            self.add_value(Origin::Memory, name, value);
        }
        for (name, seconds_left) in mind.timers() {
            self.add(Origin::Timer, name, seconds_left as f32);
        }
        for (param, value) in mind.params() {
            if let ParamValue::Number(number) = value {
                self.add(Origin::Param, &param.name, *number as f32);
            }
        }
    }
}
