//! Tiled's custom properties, with the classes and enums of its project file.

use std::{collections::BTreeMap, fs};

use serde::Deserialize;
use serde_json::Value;

use super::format::{Project, Properties, Property, PropertyType};
use crate::project::{
    Location,
    import::raw::{Name, weight_of_text},
    spelling::has_extension,
};

/// Classes and lists within each other. A class that holds itself ends here.
const MAX_DEPTH: usize = 16;
/// Values in one set of properties, with all the members of its classes.
const MAX_VALUES: usize = 10_000;

/// The nearest `.tiled-project` in a map's folder or above it. Of several in one folder, the first by name.
pub(super) fn find_project(map: &Location) -> Option<Location> {
    let folder = map.parent().on_disk()?.canonicalize().ok()?;
    folder.ancestors().find_map(|folder| {
        let files = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path());
        let projects = files.filter(|path| has_extension(path, &["tiled-project"]));
        projects.min().map(Location::shortest)
    })
}

/// One value that is neither a class nor a list.
#[derive(Clone)]
enum Plain {
    Text(String),
    /// The id of an object.
    Reference(String),
}

/// Properties with their classes and lists taken apart. A member's key is such as `physics.solid`, and a
/// list or a set of flags has several values.
#[derive(Clone, Default)]
pub(super) struct Values(BTreeMap<String, Vec<Plain>>);

impl Values {
    /// Takes in `nearer`, whose values replace these.
    pub fn overridden_by(mut self, nearer: &Self) -> Self {
        self.0.extend(nearer.0.iter().map(|(key, values)| (key.clone(), values.clone())));
        self
    }

    /// What they count for against the limit on names.
    pub fn weight(&self) -> usize {
        let of_values = self.each().map(|(_, Plain::Text(text) | Plain::Reference(text))| text);
        self.0.keys().chain(of_values).map(|text| weight_of_text(text)).sum()
    }

    fn each(&self) -> impl Iterator<Item = (&str, &Plain)> {
        self.0.iter().flat_map(|(key, values)| values.iter().map(move |value| (&**key, value)))
    }

    /// For `lists_words`, see [`Name::of_property`].
    pub fn names(&self, lists_words: bool) -> impl Iterator<Item = Name> {
        self.each().flat_map(move |(key, value)| match value {
            Plain::Text(text) => Name::of_property(key, text, lists_words),
            Plain::Reference(_) => Vec::new(),
        })
    }

    /// Each key that points to an object, with that object's id.
    pub fn references(&self) -> impl Iterator<Item = (&str, &str)> {
        self.each().filter_map(|(key, value)| match value {
            Plain::Reference(id) if id != "0" => Some((key, id.as_str())),
            _ => None,
        })
    }
}

/// The classes and enums of a project, by name.
#[derive(Default)]
pub(super) struct Types(BTreeMap<String, PropertyType>);

impl Types {
    pub fn new(project: Project) -> Self {
        Self(project.property_types.into_iter().map(|own| (own.name.clone(), own)).collect())
    }

    pub fn values(&self, properties: &Properties) -> Result<Values, String> {
        self.flatten(&properties.0)
    }

    /// What a class gives to a `tile`, an `object` or a `layer`.
    pub fn defaults(&self, class: &str, used_as: &str) -> Result<Values, String> {
        let fits = |own: &&PropertyType| {
            own.use_as.as_ref().is_none_or(|uses| uses.iter().any(|one| one == used_as))
        };
        self.flatten(self.0.get(class).filter(fits).map_or(&[], |own| &own.members))
    }

    fn flatten(&self, properties: &[Property]) -> Result<Values, String> {
        let mut flattener = Flattener { types: self, values: Values::default(), count: 0 };
        for property in properties {
            flattener.add(&property.name, property, &property.value, 0)?;
        }
        Ok(flattener.values)
    }

    /// The names that a value of an enum stands for, whether it is stored as text or as a number.
    fn enum_names(&self, enum_name: &str, value: &str) -> Vec<String> {
        let Some((own, number)) = self.0.get(enum_name).zip(value.parse::<usize>().ok()) else {
            return value.split(',').map(str::to_owned).collect();
        };
        let is_chosen = |position: usize| match own.values_as_flags {
            true => position < usize::BITS as usize && number >> position & 1 == 1,
            false => position == number,
        };
        let chosen = own.values.iter().enumerate().filter(|(position, _)| is_chosen(*position));
        chosen.map(|(_, name)| name.clone()).collect()
    }
}

struct Flattener<'a> {
    types: &'a Types,
    values: Values,
    count: usize,
}

impl Flattener<'_> {
    /// Adds `value`, whose type is that of `declared`.
    fn add(
        &mut self,
        key: &str,
        declared: &Property,
        value: &Value,
        depth: usize,
    ) -> Result<(), String> {
        self.count += 1;
        if depth > MAX_DEPTH || self.count > MAX_VALUES {
            return Err(format!(
                "the property `{key:.40}` is past the limit of {MAX_DEPTH} classes deep or 10,000 values"
            ));
        }
        let text = match value {
            Value::Array(items) => {
                self.values.0.entry(key.to_owned()).or_default();
                for item in items {
                    let untyped = || Property { value: item.clone(), ..Property::default() };
                    let item = Property::deserialize(item).unwrap_or_else(|_| untyped());
                    self.add(key, &item, &item.value, depth + 1)?;
                }
                return Ok(());
            }
            _ if value.is_object() || declared.kind == "class" => {
                return self.add_members(key, declared, value, depth + 1);
            }
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            other => other.to_string(),
        };
        let values = self.values.0.entry(key.to_owned()).or_default();
        match declared.kind.as_str() {
            "object" => values.push(Plain::Reference(text)),
            "color" | "file" => {}
            _ if declared.propertytype.is_empty() => values.push(Plain::Text(text)),
            _ => {
                let names = self.types.enum_names(&declared.propertytype, &text);
                values.extend(names.into_iter().map(Plain::Text));
            }
        }
        Ok(())
    }

    /// Adds the members of a class: those that `value` sets, and the defaults of the rest.
    fn add_members(
        &mut self,
        key: &str,
        declared: &Property,
        value: &Value,
        depth: usize,
    ) -> Result<(), String> {
        let class = self.types.0.get(&declared.propertytype);
        let members = class.map_or(&[][..], |class| &class.members);
        for member in members {
            let value = merged(&member.value, &value[&member.name]);
            self.add(&format!("{key}.{}", member.name), member, &value, depth)?;
        }
        // Without the project file, only the members that are set are known.
        for (name, value) in value.as_object().into_iter().flatten() {
            if members.iter().all(|member| member.name != *name) {
                self.add(&format!("{key}.{name}"), &Property::default(), value, depth)?;
            }
        }
        Ok(())
    }
}

/// A member's value. Where it is itself a class, what is set replaces only those of its own members.
fn merged(default: &Value, set: &Value) -> Value {
    match (default, set) {
        (_, Value::Null) => default.clone(),
        (Value::Object(defaults), Value::Object(members)) => {
            let mut all = defaults.clone();
            all.extend(
                members.iter().map(|(name, set)| (name.clone(), merged(&default[name], set))),
            );
            Value::Object(all)
        }
        _ => set.clone(),
    }
}
