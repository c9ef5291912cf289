//! A tree of XML that can be changed, and written out again.

use std::{collections::BTreeMap, fmt};

/// Elements within elements. Readers take stack for each.
const MAX_DEPTH: usize = 64;

#[derive(Default)]
pub(super) struct Element {
    pub name: String,
    pub attributes: BTreeMap<String, String>,
    pub children: Vec<Self>,
    pub text: String,
}

impl Element {
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    pub fn parse(text: &str) -> Result<Self, String> {
        // The parser itself recurses, so the depth is bounded before it runs.
        if depth(text) > MAX_DEPTH {
            return Err(format!("it is past the limit of {MAX_DEPTH} elements deep"));
        }
        let options = roxmltree::ParsingOptions {
            allow_dtd: !text.contains("<!ENTITY"),
            ..Default::default()
        };
        let document = roxmltree::Document::parse_with_options(text, options)
            .map_err(|error| error.to_string())?;
        Ok(Self::of(document.root_element()))
    }

    fn of(node: roxmltree::Node) -> Self {
        Self {
            name: node.tag_name().name().to_owned(),
            attributes: node
                .attributes()
                .map(|one| (one.name().to_owned(), one.value().to_owned()))
                .collect(),
            children: node.children().filter(roxmltree::Node::is_element).map(Self::of).collect(),
            text: node.text().unwrap_or_default().trim().to_owned(),
        }
    }

    /// Empty if it is not there.
    pub fn get(&self, name: &str) -> &str {
        self.attributes.get(name).map_or("", String::as_str)
    }

    pub fn set(&mut self, name: &str, value: impl ToString) {
        self.attributes.insert(name.to_owned(), value.to_string());
    }

    pub fn with(mut self, name: &str, value: impl ToString) -> Self {
        self.set(name, value);
        self
    }
}

/// How deeply its elements nest.
fn depth(mut text: &str) -> usize {
    let (mut depth, mut deepest) = (0_usize, 0);
    while let Some((_, tag)) = text.split_once('<') {
        let asides = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>")];
        if let Some((inside, end)) =
            asides.iter().find_map(|(start, end)| Some((tag.strip_prefix(start)?, end)))
        {
            text = inside.split_once(end).map_or("", |(_, rest)| rest);
            continue;
        }
        let mut quote = None;
        let is_end = |c: char| {
            if quote.take_if(|quote| *quote == c).is_none() && matches!(c, '"' | '\'') {
                quote.get_or_insert(c);
            }
            quote.is_none() && (c == '>' || c == '[')
        };
        let (inside, rest) = tag.split_once(is_end).unwrap_or((tag, ""));
        depth = match inside.starts_with('/') {
            true => depth.saturating_sub(1),
            false => depth + usize::from(!inside.ends_with('/') && !inside.starts_with('!')),
        };
        (deepest, text) = (deepest.max(depth), rest);
    }
    deepest
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{}", self.name)?;
        self.attributes
            .iter()
            .try_for_each(|(name, value)| write!(f, " {name}=\"{}\"", escaped(value)))?;
        if self.text.is_empty() && self.children.is_empty() {
            return f.write_str("/>");
        }
        write!(f, ">{}", escaped(&self.text))?;
        self.children.iter().try_for_each(|child| child.fmt(f))?;
        write!(f, "</{}>", self.name)
    }
}
