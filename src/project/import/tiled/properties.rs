//! Flattens Tiled's custom properties into keys and values, using the classes and enums of its project file.

use std::{collections::BTreeMap, fs};

use serde::Deserialize;
use serde_json::Value;

use super::format::{TiledProject, TiledProperties, TiledProperty, TiledPropertyType};
use crate::project::{
    Location,
    import::raw::{MapName, weight_of_text},
    spelling::has_extension,
};

/// How deeply classes and lists may nest. This also stops a class that contains itself.
const MAX_DEPTH: usize = 16;
/// The most values in one set of properties, counting all the members of its classes.
const MAX_VALUES: usize = 10_000;

/// Returns the nearest `.tiled-project` in a map's folder or above it.
/// Of several in one folder, the first by name wins.
pub(super) fn find_project(map: &Location) -> Option<Location> {
    let folder = dunce::canonicalize(map.parent().on_disk()?).ok()?;
    folder.ancestors().find_map(|folder| {
        let files = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path());
        let projects = files.filter(|path| has_extension(path, &["tiled-project"]));
        projects.min().map(Location::relative_to_working_folder)
    })
}

/// One value that is neither a class nor a list.
#[derive(Clone)]
enum PropertyValue {
    Text(String),
    /// The id of the object that the property refers to.
    Reference(String),
}

/// Properties with their classes and lists taken apart. A member's key is such as `physics.solid`, and a
/// list or a set of flags has several values.
#[derive(Clone, Default)]
pub(super) struct FlatProperties(BTreeMap<String, Vec<PropertyValue>>);

impl FlatProperties {
    /// Returns these values with those of `overrides` added. Where both have a key, `overrides` wins.
    pub fn overridden_by(mut self, overrides: &Self) -> Self {
        self.0.extend(overrides.0.iter().map(|(key, values)| (key.clone(), values.clone())));
        self
    }

    /// Returns how much the keys and the values count against the limit on names.
    pub fn weight(&self) -> usize {
        let of_values =
            self.iter().map(|(_, PropertyValue::Text(text) | PropertyValue::Reference(text))| text);
        self.0.keys().chain(of_values).map(|text| weight_of_text(text)).sum()
    }

    fn iter(&self) -> impl Iterator<Item = (&str, &PropertyValue)> {
        self.0.iter().flat_map(|(key, values)| values.iter().map(move |value| (&**key, value)))
    }

    /// Returns the names that the properties give. For `lists_values`, see [`Name::of_property`].
    pub fn names(&self, lists_values: bool) -> impl Iterator<Item = MapName> {
        self.iter().flat_map(move |(key, value)| match value {
            PropertyValue::Text(text) => MapName::of_property(key, text, lists_values),
            PropertyValue::Reference(_) => Vec::new(),
        })
    }

    /// Returns each key that refers to an object, with that object's id.
    pub fn references(&self) -> impl Iterator<Item = (&str, &str)> {
        self.iter().filter_map(|(key, value)| match value {
            PropertyValue::Reference(id) if id != "0" => Some((key, id.as_str())),
            _ => None,
        })
    }
}

/// The classes and enums of a project, by name.
#[derive(Default)]
pub(super) struct ProjectTypes(BTreeMap<String, TiledPropertyType>);

impl ProjectTypes {
    pub fn new(project: TiledProject) -> Self {
        Self(
            project
                .property_types
                .into_iter()
                .map(|definition| (definition.name.clone(), definition))
                .collect(),
        )
    }

    /// Flattens the properties that are written on a tile, an object or a layer.
    pub fn values(&self, properties: &TiledProperties) -> Result<FlatProperties, String> {
        self.flatten(&properties.0)
    }

    /// Returns the default properties of a class. `used_as` is `tile`, `object` or `layer`.
    pub fn defaults(&self, class: &str, used_as: &str) -> Result<FlatProperties, String> {
        let applies = |definition: &&TiledPropertyType| {
            definition.use_as.as_ref().is_none_or(|uses| uses.iter().any(|usage| usage == used_as))
        };
        self.flatten(
            self.0.get(class).filter(applies).map_or(&[], |definition| &definition.members),
        )
    }

    fn flatten(&self, properties: &[TiledProperty]) -> Result<FlatProperties, String> {
        let mut flattener =
            PropertyFlattener { types: self, values: FlatProperties::default(), count: 0 };
        for property in properties {
            flattener.add(&property.name, property, &property.value, 0)?;
        }
        Ok(flattener.values)
    }

    /// Returns the names that a value of an enum stands for, whether it is stored as text or as a number.
    fn enum_names(&self, enum_name: &str, value: &str) -> Vec<String> {
        let Some((definition, number)) = self.0.get(enum_name).zip(value.parse::<usize>().ok())
        else {
            return value.split(',').map(str::to_owned).collect();
        };
        let is_chosen = |position: usize| {
            if definition.values_as_flags {
                position < usize::BITS as usize && (number >> position) & 1 == 1
            } else {
                position == number
            }
        };
        let chosen =
            definition.values.iter().enumerate().filter(|(position, _)| is_chosen(*position));
        chosen.map(|(_, name)| name.clone()).collect()
    }
}

/// Takes apart one set of properties, and counts its values against the limit on them.
struct PropertyFlattener<'a> {
    types: &'a ProjectTypes,
    values: FlatProperties,
    count: usize,
}

impl PropertyFlattener<'_> {
    /// Adds `value` under `key`. Its type is that of `declared`.
    fn add(
        &mut self,
        key: &str,
        declared: &TiledProperty,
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
                    let untyped =
                        || TiledProperty { value: item.clone(), ..TiledProperty::default() };
                    let item = TiledProperty::deserialize(item).unwrap_or_else(|_| untyped());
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
            "object" => values.push(PropertyValue::Reference(text)),
            "color" | "file" => {}
            _ if declared.propertytype.is_empty() => values.push(PropertyValue::Text(text)),
            _ => {
                let names = self.types.enum_names(&declared.propertytype, &text);
                values.extend(names.into_iter().map(PropertyValue::Text));
            }
        }
        Ok(())
    }

    /// Adds the members of a class: those that `value` sets, and the defaults of the rest.
    fn add_members(
        &mut self,
        key: &str,
        declared: &TiledProperty,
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
                self.add(&format!("{key}.{name}"), &TiledProperty::default(), value, depth)?;
            }
        }
        Ok(())
    }
}

/// Returns a member's value, given its default and what is `set`. A member that is a class is merged member by member.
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
