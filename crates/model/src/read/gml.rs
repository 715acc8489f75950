//! Graph Modelling Language: nested lists of keys and values.

use rustc_hash::FxHashMap;

use super::cells::{Decimal, text};
use super::edge_set::{EdgeSet, Orientation};
use super::error::{Result, malformed, shown, within};
use super::lines::Lines;
use super::rows::is_comment;
use super::{Context, Dataset};
use crate::{Names, limits};

pub(super) fn read(mut lines: Lines, context: Context) -> Result<Dataset> {
    let mut parser = Parser::new(EdgeSet::new(&context.reading));
    // A string that is still open at the end of a line, with the line it began on.
    let mut open: Option<(usize, Vec<u8>)> = None;
    while let Some((number, line)) = lines.next()? {
        if open.is_none() && is_comment(line) {
            continue;
        }
        for (index, piece) in line.split(|&byte| byte == b'"').enumerate() {
            if index > 0 {
                match open.take() {
                    Some((_, string)) => parser.word(&string).map_err(|error| error.at(number))?,
                    None => open = Some((number, Vec::new())),
                }
            }
            match &mut open {
                Some((start, string)) => {
                    string.extend_from_slice(piece);
                    within(string.len(), limits::LINE_BYTES, "bytes in a string")
                        .map_err(|error| error.at(*start))?;
                }
                None => parser.unquoted(piece).map_err(|error| error.at(number))?,
            }
        }
    }
    match open {
        Some((start, _)) => Err(malformed("a quote opens here and is never closed").at(start)),
        None => parser.finish(context),
    }
}

/// The keys of the node or edge being read.
#[derive(Default)]
struct Item {
    id: Option<Vec<u8>>,
    label: Option<Vec<u8>>,
    source: Option<Vec<u8>>,
    target: Option<Vec<u8>>,
    weight: Option<f64>,
}

struct Parser {
    /// The keys of the lists that are open.
    path: Vec<Vec<u8>>,
    /// A key that waits for its value.
    key: Option<Vec<u8>>,
    item: Item,
    graphs: usize,
    orientation: Orientation,
    /// Each id's vertex, in order of first mention: an edge may come before its nodes.
    vertices: FxHashMap<Vec<u8>, u32>,
    /// Each vertex's id and label, once its node has come.
    nodes: Vec<Option<[String; 2]>>,
    edges: EdgeSet,
}

impl Parser {
    fn new(edges: EdgeSet) -> Self {
        Self {
            path: Vec::new(),
            key: None,
            item: Item::default(),
            graphs: 0,
            orientation: Orientation::Undirected,
            vertices: FxHashMap::default(),
            nodes: Vec::new(),
            edges,
        }
    }

    fn unquoted(&mut self, text: &[u8]) -> Result<()> {
        let is_delimiter = |byte: &u8| byte.is_ascii_whitespace() || b"[]".contains(byte);
        for piece in text.split_inclusive(is_delimiter) {
            let word = &piece[..piece.len() - usize::from(piece.last().is_some_and(is_delimiter))];
            if !word.is_empty() {
                self.word(word)?;
            }
            match piece.last() {
                Some(b'[') => self.open()?,
                Some(b']') => self.close()?,
                _ => {}
            }
        }
        Ok(())
    }

    fn word(&mut self, word: &[u8]) -> Result<()> {
        let Some(key) = self.key.take() else {
            self.key = Some(word.to_ascii_lowercase());
            return Ok(());
        };
        match (self.path.len(), &key[..]) {
            (1, b"directed") if word != b"0" => self.orientation = Orientation::Directed,
            (2, b"id") => self.item.id = Some(word.to_vec()),
            (2, b"label" | b"name") => self.item.label = Some(word.to_vec()),
            (2, b"source") => self.item.source = Some(word.to_vec()),
            (2, b"target") => self.item.target = Some(word.to_vec()),
            (2, b"value") => self.item.weight = self.item.weight.or(Decimal::Point.number(word)),
            (2, b"weight") if self.path[1] == b"edge" => {
                self.item.weight = Some(Decimal::Point.required(word, "the weight")?)
            }
            _ => {}
        }
        Ok(())
    }

    fn open(&mut self) -> Result<()> {
        let key = self
            .key
            .take()
            .ok_or_else(|| malformed("a list opens without a key"))?;
        self.graphs += usize::from(self.path.is_empty() && key == b"graph");
        if self.graphs > 1 {
            return Err(malformed(
                "a second graph starts here; put each in a file of its own",
            ));
        }
        self.path.push(key);
        within(self.path.len(), limits::NESTING, "nested lists").map(drop)
    }

    fn close(&mut self) -> Result<()> {
        if let Some(key) = &self.key {
            return Err(malformed(format!("the key {} has no value", shown(key))));
        }
        let list = self
            .path
            .pop()
            .ok_or_else(|| malformed("this `]` closes no list"))?;
        if self.path.len() != 1 {
            return Ok(());
        }
        let item = std::mem::take(&mut self.item);
        match (&self.path[0][..], &list[..], item) {
            (
                b"graph",
                b"node",
                Item {
                    id: Some(id),
                    label,
                    ..
                },
            ) => {
                let label = html_escape::decode_html_entities(&text(&label.unwrap_or_default()))
                    .into_owned();
                let vertex = self.vertex(id.clone())? as usize;
                if self.nodes[vertex].replace([text(&id), label]).is_some() {
                    return Err(malformed(format!("a second node has the id {}", shown(id))));
                }
            }
            (
                b"graph",
                b"edge",
                Item {
                    source: Some(source),
                    target: Some(target),
                    weight,
                    ..
                },
            ) => {
                let ends = [self.vertex(source)?, self.vertex(target)?];
                self.edges.push(ends, weight)?;
            }
            (b"graph", b"node", _) => return Err(malformed("the node has no id")),
            (b"graph", b"edge", _) => {
                return Err(malformed("the edge lacks its source or its target"));
            }
            _ => {}
        }
        Ok(())
    }

    fn vertex(&mut self, id: Vec<u8>) -> Result<u32> {
        let next = self.vertices.len() as u32;
        let vertex = *self.vertices.entry(id).or_insert(next);
        self.nodes.resize(
            within(self.vertices.len(), limits::VERTICES, "vertices")?,
            None,
        );
        Ok(vertex)
    }

    fn finish(self, context: Context) -> Result<Dataset> {
        if !self.path.is_empty() || self.graphs == 0 {
            return Err(malformed(
                "the file ends before a `graph [ … ]` is complete; is it cut short?",
            ));
        }
        let undeclared = self
            .vertices
            .iter()
            .filter(|&(_, &vertex)| self.nodes[vertex as usize].is_none());
        if let Some((id, _)) = undeclared.min_by_key(|&(_, vertex)| vertex) {
            return Err(malformed(format!(
                "an edge ends at {}, which is the id of no node",
                shown(id)
            )));
        }
        let (ids, labels) = self
            .nodes
            .into_iter()
            .flatten()
            .map(|[id, label]| (id, label))
            .unzip();
        let names = Names::distinct(labels).unwrap_or(Names::Texts(ids));
        self.edges.finish(names, self.orientation, context)
    }
}
