//! GraphML and GEXF, which both list `node` and `edge` elements inside a `graph`.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion, escape};

use super::items::{Fields, Items};
use crate::read::prelude::*;

/// The encoding that the `start` of a text declares, if it is XML.
pub(crate) fn declared_encoding(start: &[u8]) -> Option<String> {
    let declaration = start.strip_prefix(b"<?xml ")?;
    let line = str::from_utf8(declaration.split(|&byte| byte == b'>').next()?).ok()?;
    let label = line.split_once("encoding")?.1.split(['"', '\'']).nth(1)?;
    // A declaration that could be read as ASCII is wrong if it says UTF-16.
    let encoding = encoding_rs::Encoding::for_label(label.as_bytes())?;
    encoding.is_ascii_compatible().then(|| label.to_owned())
}

pub(crate) fn read(lines: Lines, context: Context) -> Result<Dataset> {
    let text = lines.into_text()?;
    let mut reader = Reader::from_reader(&text[..]);
    reader.config_mut().expand_empty_elements = true;
    let mut parser = Parser {
        items: Items::new(context),
        ..Parser::default()
    };
    parser.items.edges.has_parallels = true;
    parser.parse(&mut reader).map_err(|error| {
        let before = text.iter().take(reader.buffer_position() as usize);
        error.at(1 + before.filter(|&&byte| byte == b'\n').count())
    })?;
    parser.items.finish()
}

#[derive(Default)]
struct Parser {
    items: Items,
    /// The elements that are open, each with its attributes and those that its children gave it.
    open: Vec<(String, Fields)>,
    /// The declarations of attributes: GraphML's `key` and GEXF's `attribute`.
    keys: Vec<Fields>,
    /// The text since the last start tag.
    text: String,
    graphs: usize,
    /// Whether the latest edge is directed.
    is_arc: bool,
}

impl Parser {
    fn parse(&mut self, reader: &mut Reader<&[u8]>) -> Result<()> {
        loop {
            match reader.read_event().map_err(not_xml)? {
                Event::Start(tag) => self.start(&tag)?,
                Event::End(_) => self.end()?,
                Event::Text(text) => self.text += &text,
                Event::CData(text) => self.text += &text,
                Event::GeneralRef(name) => {
                    let entity = format!("&{};", &*name);
                    self.text += escape::unescape(&entity).as_deref().unwrap_or(&entity);
                }
                Event::Eof if self.graphs == 1 && self.inside("graph").is_none() => return Ok(()),
                Event::Eof => bail!("the file ends before a `graph` is complete; is it cut short?"),
                _ => {}
            }
        }
    }

    /// The innermost open element of this name.
    fn inside(&self, name: &str) -> Option<&Fields> {
        Some(&self.open.iter().rfind(|(open, _)| open == name)?.1)
    }

    fn start(&mut self, tag: &BytesStart) -> Result<()> {
        let (name, mut fields) = (tag.local_name().as_ref().to_owned(), Fields::default());
        for attribute in tag.attributes() {
            let attribute = attribute.map_err(not_xml)?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0);
            fields.add(attribute.key.as_ref(), &value.map_err(not_xml)?);
        }
        // A graph inside a node, as yEd writes a group, is part of the outer one.
        self.graphs += usize::from(name == "graph" && self.inside("graph").is_none());
        match &*name {
            _ if self.graphs > 1 => {
                bail!("a second graph starts here; put each in a file of its own")
            }
            "hyperedge" => bail!("hyperedges are not read"),
            "edge" => {
                let usual =
                    |graph| Fields::get(graph, "edgedefault").or(graph.get("defaultedgetype"));
                let kind = fields.get("directed").or(fields.get("type"));
                let kind = kind.or(self.inside("graph").and_then(usual));
                self.is_arc = matches!(kind, Some("true" | "1" | "directed"));
            }
            "node" => _ = self.items.vertex(fields.get("id"))?,
            _ => {}
        }
        self.text.clear();
        self.open.push((name, fields));
        within(self.open.len(), limits::NESTING, "nested elements").map(drop)
    }

    fn end(&mut self) -> Result<()> {
        let Some((name, mut fields)) = self.open.pop() else {
            return Ok(());
        };
        let (content, get) = (self.text.trim(), |name| fields.get(name));
        let is_owner = |(name, _): &(String, _)| {
            matches!(&**name, "node" | "edge" | "key" | "attribute" | "graph")
        };
        let owner = self.open.iter().rposition(is_owner);
        let declared = |id: Option<&str>| {
            let owner = owner.map_or("", |owner| &self.open[owner].0);
            let keys = self.keys.iter().filter(|key| key.get("id") == id);
            let key = keys.max_by_key(|key| is_for(key, owner));
            key.map_or(format!("data:{}", id.unwrap_or_default()), title)
        };
        let (field, value) = match &*name {
            "data" => (declared(get("key")), content),
            "attvalue" => (
                declared(get("for").or(get("id"))),
                get("value").unwrap_or(""),
            ),
            "default" | "spell" => (name.clone(), content),
            // yEd keeps the names in its drawing.
            "NodeLabel" | "EdgeLabel" if !content.is_empty() => ("label".into(), content),
            "key" | "attribute" => {
                let class = self.inside("attributes").and_then(|list| list.get("class"));
                class.inspect(|class| fields.add("for", class));
                self.keys.push(fields);
                return within(self.keys.len(), limits::ATTRIBUTES, "attributes").map(drop);
            }
            "node" | "edge" => return self.item(&name, fields),
            // A group without a label must not cost its members theirs.
            "graph" | "nodes" => (
                "name".into(),
                self.inside("node")
                    .and_then(|node| node.get("id"))
                    .unwrap_or_default(),
            ),
            _ => return Ok(()),
        };
        let field = (field, value.to_owned());
        owner.inspect(|&owner| self.open[owner].1.0.push(field));
        Ok(())
    }

    fn item(&mut self, name: &str, mut fields: Fields) -> Result<()> {
        for key in self.keys.iter().filter(|key| is_for(key, name)) {
            if let (Some(value), None) = (key.get("default"), fields.get(&title(key))) {
                fields.add(&title(key), value);
            }
        }
        match name {
            "edge" => self.items.edge(fields, self.is_arc),
            _ => self.items.node(fields),
        }
    }
}

fn is_for(key: &Fields, element: &str) -> bool {
    key.get("for")
        .is_none_or(|class| class == element || class == "all")
}

fn title(key: &Fields) -> String {
    let title = key.get("attr.name").or(key.get("title"));
    title.unwrap_or_default().to_lowercase()
}

fn not_xml(error: impl std::fmt::Display) -> ReadError {
    malformed!("the XML is damaged or cut short: {error}")
}
