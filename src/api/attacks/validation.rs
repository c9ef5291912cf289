//! Checks the names and the numbers of a list of attacks.

use std::collections::BTreeSet;

use super::{Attack, AttackShape, Attacks, Gun, ProjectileKind};
use crate::diagnostic::{ValidationErrors, close_match};

/// The most entries in each of the two lists.
const MAX_ENTRIES: usize = 1000;
/// The most shots that a gun fires at once.
const MAX_SHOTS: u32 = 1000;
/// The longest name that a script can pass, in bytes.
const MAX_NAME_BYTES: usize = 100;

impl Attacks {
    /// Returns all that is wrong with the entries.
    pub(crate) fn validate(&self) -> ValidationErrors {
        let mut errors = ValidationErrors::default();
        errors.check_version(self.version, Self::VERSION);
        for (list, count) in
            [("attacks", self.attacks.len()), ("projectiles", self.projectiles.len())]
        {
            if count > MAX_ENTRIES {
                errors.add(list, "this list is past the limit of 1,000 entries", None);
                return errors;
            }
        }

        check_names(&mut errors, "attacks", self.attacks.iter().map(|attack| &*attack.name));
        check_names(&mut errors, "projectiles", self.projectiles.iter().map(|kind| &*kind.name));
        for (index, attack) in self.attacks.iter().enumerate() {
            self.check_attack(&mut errors, &format!("attacks/{index}"), attack);
        }
        for (index, kind) in self.projectiles.iter().enumerate() {
            check_projectile(&mut errors, &format!("projectiles/{index}"), kind);
        }
        errors
    }

    /// Returns an error for each projectile whose script is not among `scripts`.
    #[cfg(feature = "project")]
    pub(crate) fn missing_scripts<'a>(
        &self,
        scripts: impl Iterator<Item = &'a str>,
    ) -> ValidationErrors {
        let scripts: BTreeSet<&str> = scripts.collect();
        let mut errors = ValidationErrors::default();
        for (index, kind) in self.projectiles.iter().enumerate() {
            if let Some(script) = kind.script.as_deref().filter(|script| !scripts.contains(script))
            {
                let help =
                    close_match(script, &scripts).unwrap_or(format!("write scripts/{script}.lua"));
                errors.add(
                    format_args!("projectiles/{index}/script"),
                    format!("there is no script `{script}`"),
                    Some(help),
                );
            }
        }
        errors
    }

    fn check_attack(&self, errors: &mut ValidationErrors, path: &str, attack: &Attack) {
        let mut copy = attack.clone();
        for name in Attack::NUMBERS {
            errors.check_non_negative(path, &[(name, copy.number_mut(name).copied())]);
        }
        if let Some(shape) = attack.shape {
            check_shape(errors, &format!("{path}/shape"), shape);
        }
        for (field, gun) in [("gun", &attack.gun), ("platformer_gun", &attack.platformer_gun)] {
            if let Some(gun) = gun {
                self.check_gun(errors, &format!("{path}/{field}"), gun);
            }
        }
    }

    fn check_gun(&self, errors: &mut ValidationErrors, path: &str, gun: &Gun) {
        if self.projectile(&gun.projectile).is_none() {
            let message = format!("this file has no projectile `{}`", gun.projectile);
            let help = close_match(&gun.projectile, self.projectiles.iter().map(|kind| &kind.name))
                .unwrap_or("add it to `projectiles`, even if it is a built-in one".to_owned());
            errors.add(format_args!("{path}/projectile"), message, Some(help));
        }
        if !(1..=MAX_SHOTS).contains(&gun.count) {
            errors.add(format_args!("{path}/count"), "`count` must be from 1 to 1,000", None);
        }
        if gun.speed.is_some() && gun.range.is_some() {
            let message = "a gun with a `range` hits at once, and has no `speed`";
            errors.add(
                format_args!("{path}/speed"),
                message,
                Some("remove one of them".to_owned()),
            );
        }
        check_degrees(errors, path, "spread", gun.spread);
        errors.check_non_negative(
            path,
            &[
                ("speed", gun.speed),
                ("range", gun.range),
                ("reload", Some(gun.reload)),
                ("noise", Some(gun.noise)),
            ],
        );
    }
}

fn check_names<'a>(
    errors: &mut ValidationErrors,
    list: &str,
    names: impl Iterator<Item = &'a str>,
) {
    let mut taken = BTreeSet::new();
    for (index, name) in names.enumerate() {
        let has_wrong_character = name.contains(|c: char| "=#.".contains(c) || c.is_control());
        if name.trim().is_empty() || name.len() > MAX_NAME_BYTES || has_wrong_character {
            let help = "use up to 100 bytes of printable text, with no `=`, `#` or `.`".to_owned();
            errors.add(format_args!("{list}/{index}/name"), "this cannot be a name", Some(help));
        } else if !taken.insert(name) {
            errors.add_duplicate_name(format_args!("{list}/{index}"), list, name);
        }
    }
}

fn check_projectile(errors: &mut ValidationErrors, path: &str, kind: &ProjectileKind) {
    let mut copy = kind.clone();
    for name in ProjectileKind::NUMBERS {
        if let Some(value) = copy.number_mut(name) {
            errors.check_at_least(path, name, *value, ProjectileKind::least(name));
        }
    }
}

impl ProjectileKind {
    /// Returns the least value of the number called `name`. The greatest is 1,000,000.
    pub fn least(name: &str) -> f32 {
        if name == "gravity" { -1e6 } else { 0.0 }
    }
}

fn check_shape(errors: &mut ValidationErrors, path: &str, shape: AttackShape) {
    match shape {
        AttackShape::Box { offset, size } => {
            errors.check_point(path, "offset", offset);
            errors.check_at_least(path, "size", size.x, 0.01);
            errors.check_at_least(path, "size", size.y, 0.01);
        }
        AttackShape::Circle { offset, radius } => {
            errors.check_point(path, "offset", offset);
            errors.check_at_least(path, "radius", radius, 0.01);
        }
        AttackShape::Arc { radius, degrees } => {
            errors.check_at_least(path, "radius", radius, 0.01);
            check_degrees(errors, path, "degrees", degrees);
        }
        AttackShape::Reach { meters, degrees } => {
            errors.check_at_least(path, "meters", meters, 0.0);
            check_degrees(errors, path, "degrees", degrees);
        }
    }
}

fn check_degrees(errors: &mut ValidationErrors, path: &str, field: &str, degrees: f32) {
    if !(0.0..=360.0).contains(&degrees) {
        let message = format!("`{field}` must be an angle from 0 to 360, not {degrees}");
        errors.add(format_args!("{path}/{field}"), message, None);
    }
}
