//! What a search for a route gives to a script.

use super::{ReturnValue, nav::PROBE_STEPS};
use crate::{
    level::Link,
    nav::NoRoute,
    script::{
        Remark,
        fault::Fault,
        library::charge,
        vm::{Lua, Outcome, Reply},
    },
};

/// An answer or why there is none, and what finding it cost.
pub(super) struct Searched<T> {
    pub result: Result<T, NoRoute>,
    pub steps: usize,
}

impl<T> Searched<T> {
    /// A search that gave up has not shown that there is no route.
    pub fn gave_up(&self) -> Option<Remark> {
        let why = self.result.as_ref().err()?;
        matches!(why, NoRoute::TooFar | NoRoute::TooLarge).then_some(Remark::GaveUp(*why))
    }

    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Searched<U> {
        Searched { result: self.result.map(change), steps: self.steps }
    }
}

/// What a search finds.
pub(super) trait Found {
    const TYPE: &'static str;
    /// What stands before the reason when there is no route.
    const NONE: Option<&'static str> = None;

    fn put(self, lua: &mut Lua) -> Result<(), Fault>;
}

impl<T: Found> ReturnValue for Searched<T> {
    const TYPE: &'static str = T::TYPE;

    fn remark(&self) -> Option<Remark> {
        self.gave_up()
    }

    fn push(self, lua: &mut Lua, function: &str) -> Outcome {
        charge(lua, self.steps)?;
        match self.result {
            Ok(found) => found.put(lua).map(|()| Reply::values(1)),
            Err(why) => {
                T::NONE.push(lua, function)?;
                lua.push_text(why.text());
                Ok(Reply::values(2))
            }
        }
    }
}

pub(super) struct Status(pub &'static str);

impl Found for Status {
    const TYPE: &'static str = "(string, string?)";
    const NONE: Option<&'static str> = Some("no_route");

    fn put(self, lua: &mut Lua) -> Result<(), Fault> {
        lua.push_text(self.0);
        Ok(())
    }
}

impl Found for f32 {
    const TYPE: &'static str = "(number?, string?)";

    fn put(self, lua: &mut Lua) -> Result<(), Fault> {
        lua.push_number(self.into());
        Ok(())
    }
}

impl Found for Option<Link> {
    const TYPE: &'static str = "(Step?, string?)";

    fn put(self, lua: &mut Lua) -> Result<(), Fault> {
        let Some(link) = self else {
            lua.push_nil();
            return Ok(());
        };
        let step = lua.push_table(0, 7);
        lua.push_text(&link.kind.to_string());
        lua.set_field(step, "kind");
        for (name, point) in [("takeoff", link.takeoff), ("landing", link.landing)] {
            lua.push_vector(point);
            lua.set_field(step, name);
        }
        for (name, number) in
            [("speed", link.speed), ("jump", link.jump), ("climb", link.climb), ("cost", link.cost)]
        {
            lua.push_number(number.into());
            lua.set_field(step, name);
        }
        charge(lua, PROBE_STEPS)
    }
}

impl Found for Vec<Link> {
    const TYPE: &'static str = "({ Step }?, string?)";

    fn put(self, lua: &mut Lua) -> Result<(), Fault> {
        let list = lua.push_table(self.len(), 0);
        for (link, index) in self.into_iter().zip(1..) {
            Some(link).put(lua)?;
            lua.set_item(list, index);
        }
        Ok(())
    }
}
