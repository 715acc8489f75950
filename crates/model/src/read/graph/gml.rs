//! Graph Modelling Language: nested lists of keys and values.

use super::items::{Fields, Items};
use crate::read::prelude::*;

pub(crate) fn read(lines: Lines, context: Context) -> Result<Dataset> {
    let text = lines.into_text()?;
    let mut parser = Parser {
        items: Items::new(context),
        ..Parser::default()
    };
    let mut rest = &text[..];
    while let Some(length) = parser.take(rest).transpose() {
        let line = |error: ReadError| {
            let before = text[..text.len() - rest.len()].split(|&byte| byte == b'\n');
            error.at(before.count())
        };
        rest = rest[length.map_err(line)?..].trim_ascii_start();
    }
    if !parser.path.is_empty() || parser.graphs == 0 {
        bail!("the file ends before a `graph [ … ]` is complete; is it cut short?");
    }
    if parser.is_directed {
        parser.items.edges.orientation = Orientation::Directed;
    }
    parser.items.finish()
}

#[derive(Default)]
struct Parser {
    items: Items,
    /// The keys of the lists that are open.
    path: Vec<String>,
    /// A key that waits for its value.
    key: Option<String>,
    /// The keys of the node or edge being read.
    item: Fields,
    graphs: usize,
    is_directed: bool,
}

impl Parser {
    /// Takes the word, string, bracket or comment that starts `text`, and gives its length.
    fn take(&mut self, text: &[u8]) -> Result<Option<usize>> {
        let until = |ends: &[u8]| text.iter().position(|byte| ends.contains(byte));
        let word = &text[..until(b" \t\r\n[]\"").unwrap_or(text.len())];
        match text {
            [] => return Ok(None),
            [b'[', ..] => self.open()?,
            [b']', ..] => self.close()?,
            [b'"', rest @ ..] => {
                let end = memchr::memchr(b'"', rest);
                let end =
                    end.ok_or_else(|| malformed!("a quote opens here and is never closed"))?;
                self.word(&rest[..end]);
                return Ok(Some(end + 2));
            }
            // A value such as `#ff0000` is no comment.
            _ if word == b"#" || (is_comment(word) && self.key.is_none()) => {
                return Ok(Some(until(b"\r\n").unwrap_or(text.len())));
            }
            _ if word.is_empty() => {}
            _ => self.word(word),
        }
        Ok(Some(word.len().max(1)))
    }

    fn word(&mut self, word: &[u8]) {
        let word = String::from_utf8_lossy(word);
        let Some(key) = self.key.take() else {
            self.key = Some(word.to_ascii_lowercase());
            return;
        };
        match (self.path.len(), &*key) {
            (0, "creator") => self.items.edges.has_parallels |= word.starts_with("igraph"),
            (1, "multigraph") => self.items.edges.has_parallels = word != "0",
            (1, "directed") => self.is_directed = word != "0",
            (2, _) => (self.item.0).push((key, html_escape::decode_html_entities(&word).into())),
            _ => {}
        }
    }

    fn open(&mut self) -> Result<()> {
        let Some(key) = self.key.take() else {
            bail!("a list opens without a key");
        };
        self.graphs += usize::from(self.path.is_empty() && key == "graph");
        if self.graphs > 1 {
            bail!("a second graph starts here; put each in a file of its own");
        }
        self.path.push(key);
        within(self.path.len(), limits::NESTING, "nested lists").map(drop)
    }

    fn close(&mut self) -> Result<()> {
        if let Some(key) = &self.key {
            bail!("the key {} has no value", shown(key));
        }
        let Some(list) = self.path.pop() else {
            bail!("this `]` closes no list");
        };
        let [outer] = &self.path[..] else {
            return Ok(());
        };
        match (&**outer, &*list, std::mem::take(&mut self.item)) {
            ("graph", "node", item) => self.items.node(item),
            ("graph", "edge", item) => self.items.edge(item, false),
            _ => Ok(()),
        }
    }
}
