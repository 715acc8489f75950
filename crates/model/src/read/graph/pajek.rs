//! Pajek's networks: `*Vertices N`, their labels, and sections of edges or arcs.

use super::edge_set::{EdgeSet, Orientation};
use crate::read::dataset::{Context, Dataset};
use crate::read::error::{Result, malformed, shown, within};
use crate::read::text::cells::{is_comment, text, vertex, whole, words};
use crate::read::text::lines::Lines;
use crate::read::text::numbers::PLAIN;
use crate::{Names, limits};

#[derive(Clone, Copy)]
enum Section {
    Vertices,
    /// Pairs with a weight, or else a vertex and a list of its neighbours.
    Edges {
        are_arcs: bool,
        is_list: bool,
    },
}

struct Network {
    order: usize,
    section: Section,
    labels: Vec<(u32, String)>,
    edges: EdgeSet,
    orientation: Orientation,
}

pub(crate) fn read(mut lines: Lines, context: Context) -> Result<Dataset> {
    let mut network = Network {
        order: 0,
        section: Section::Vertices,
        labels: Vec::new(),
        edges: EdgeSet::new(&context.reading),
        orientation: Orientation::Undirected,
    };
    while let Some((number, line)) = lines.next()? {
        let added = match line.trim_ascii() {
            line if line.is_empty() || is_comment(line) => continue,
            line @ [b'*', ..] => network.open_section(line),
            line => network.add(line),
        };
        added.map_err(|error| error.at(number))?;
    }
    let Network {
        order, mut labels, ..
    } = network;
    labels.sort_unstable();
    let names = (labels.iter().map(|&(v, _)| v).eq(0..order as u32))
        .then(|| labels.into_iter().map(|(_, label)| label).collect())
        .and_then(Names::distinct);
    let names = names.unwrap_or(Names::Counted(order));
    network.edges.finish(names, network.orientation, context)
}

impl Network {
    fn open_section(&mut self, line: &[u8]) -> Result<()> {
        let line = line.to_ascii_lowercase();
        let mut words = words(&line);
        match words.next().unwrap_or_default() {
            b"*network" if self.order == 0 => {}
            b"*vertices" if self.order == 0 => {
                let order = words.next().and_then(whole);
                let order = order.ok_or_else(|| malformed("expected the number of vertices"))?;
                self.order = within(order, limits::VERTICES, "vertices")?;
            }
            name @ (b"*edges" | b"*arcs" | b"*edgeslist" | b"*arcslist") => {
                self.section = Section::Edges {
                    are_arcs: name.starts_with(b"*arcs"),
                    is_list: name.ends_with(b"list"),
                };
            }
            name => {
                return Err(malformed(format!(
                    "{} is not read: only one Pajek network, of vertices, edges and arcs",
                    shown(name)
                )));
            }
        }
        Ok(())
    }

    fn add(&mut self, line: &[u8]) -> Result<()> {
        let mut words = words(line);
        let u = vertex(words.next().unwrap_or_default(), self.order)?;
        let Section::Edges { are_arcs, is_list } = self.section else {
            let label = match words.next() {
                Some([b'"', ..]) => line.split(|&byte| byte == b'"').nth(1),
                bare => bare,
            };
            let label = text(label.unwrap_or_default());
            self.labels
                .push((u, html_escape::decode_html_entities(&label).into_owned()));
            return Ok(());
        };
        if are_arcs {
            self.orientation = Orientation::Directed;
        }
        let mut join = |word: &[u8], weight| {
            let v = vertex(word, self.order)?;
            self.edges.push_link([u, v], weight, are_arcs)
        };
        if is_list {
            return words.try_for_each(|word| join(word, None));
        }
        let (end, weight) = (words.next().unwrap_or_default(), words.next());
        join(end, weight.and_then(|word| PLAIN.weight(word).ok()))
    }
}
