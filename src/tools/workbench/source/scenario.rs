//! A scenario that plays in the sandbox, as a source.

use egui::Context;

use super::Source;
use crate::tools::{
    session::Session,
    world::{LogEntry, World},
};
use lurcher::{Diagnostic, Scripts, project::Location};

impl Source for Session {
    fn world(&self) -> &dyn World {
        &self.sandbox
    }

    fn world_mut(&mut self) -> &mut dyn World {
        &mut self.sandbox
    }

    fn title(&self) -> String {
        self.paths().scenario.stem()
    }

    fn caption(&self) -> &str {
        &self.sandbox.scenario().about
    }

    fn scripts(&self) -> Option<&Scripts> {
        Session::scripts(self)
    }

    fn script_location(&self, path: &str) -> Location {
        Session::script_location(self, path)
    }

    fn editable_files(&self) -> Vec<Location> {
        Session::editable_files(self)
    }

    fn problems(&self) -> Vec<&Diagnostic> {
        Session::problems(self).collect()
    }

    fn take_log(&mut self) -> Vec<LogEntry> {
        LogEntry::stamp(Session::take_log(self), &self.sandbox)
    }

    fn watch(&mut self, context: &Context) {
        let context = context.clone();
        Session::watch(self, move || context.request_repaint());
    }

    fn poll(&mut self) -> bool {
        Session::poll(self)
    }

    fn reload_now(&mut self) {
        Session::reload_now(self);
    }

    fn scenario(&self) -> Option<&Session> {
        Some(self)
    }

    fn scenario_mut(&mut self) -> Option<&mut Session> {
        Some(self)
    }
}
