//! Pajek's networks: `*Vertices N`, their labels, and sections of edges, arcs or a matrix.

use crate::read::prelude::*;
use crate::read::table::labels;

/// The words that say how to draw an edge. They may stand in place of its weight.
const DRAWING: &str = "w c p s a ap l lp lr lphi lc la fos font h1 h2 a1 a2 k1 k2";
/// The sections of a project file that hold something other than the network.
const OTHERS: &str = "*partition *vector *permutation *cluster *hierarchy";

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Section {
    #[default]
    Vertices,
    /// Pairs with a weight, or else a vertex and a list of its neighbours.
    Edges {
        are_arcs: bool,
        is_list: bool,
    },
    /// With the number of entries so far.
    Matrix(usize),
    /// The partition that was asked for as labels.
    Labels,
    Other,
}

#[derive(Default)]
struct Network {
    order: Option<usize>,
    /// In a network of two modes, the number of vertices in the first.
    left: usize,
    section: Section,
    names: Vec<(u32, String)>,
    groups: Vec<String>,
    edges: EdgeSet,
    context: Context,
}

pub(crate) fn read(mut lines: Lines, context: Context) -> Result<Dataset> {
    let mut edges = EdgeSet::new(&context.reading);
    edges.has_parallels = true;
    let mut network = Network {
        edges,
        context,
        ..Network::default()
    };
    lines.for_each(|line| match line.trim_ascii() {
        line if line.is_empty() || is_comment(line) => Ok(()),
        line @ [b'*', ..] => network.open(line),
        line => network.add(line),
    })?;
    network.close()?;
    let (order, mut names) = (network.order.unwrap_or(0), network.names);
    names.sort_unstable();
    let are_all_named = names.iter().map(|&(v, _)| v).eq(0..order as u32);
    let names = Names::distinct(names.into_iter().map(|(_, name)| name).collect());
    let names = names.filter(|_| are_all_named);
    let names = names.unwrap_or(Names::Counted(order));
    let labels = match &network.context.reading.label_column {
        Some(name) if network.groups.len() != order => bail!(
            "no `*Partition` called {} has a line for each vertex",
            shown(name)
        ),
        Some(_) => Some(labels::of_vertices(network.groups, &mut network.context)?),
        None => None,
    };
    if network.left > 0 {
        network.edges.marks = (0..order).map(|v| Some(v >= network.left)).collect();
    }
    let dataset = network.edges.finish(names, network.context)?;
    Ok(Dataset { labels, ..dataset })
}

impl Network {
    /// The rows and the columns of a matrix. Two modes have one side for each.
    fn shape(&self) -> [usize; 2] {
        let order = self.order.unwrap_or(0);
        let rows = if self.left > 0 { self.left } else { order };
        [rows, order - self.left]
    }

    fn close(&self) -> Result<()> {
        match (self.section, self.shape()) {
            (Section::Matrix(found), [m, n]) if found != m * n => {
                bail!("the matrix has {found} entries, and not {m} × {n}")
            }
            _ => Ok(()),
        }
    }

    fn open(&mut self, line: &[u8]) -> Result<()> {
        self.close()?;
        let (name, mut rest) = (words(line).next().unwrap_or_default(), words(line).skip(1));
        let title = text(line[name.len()..].trim_ascii()).replace('"', "");
        let asked = self.context.reading.label_column.as_ref();
        let is_asked = asked.is_some_and(|asked| asked.eq_ignore_ascii_case(&title));
        self.section = match &name.to_ascii_lowercase()[..] {
            b"*vertices" if matches!(self.section, Section::Labels | Section::Other) => {
                self.section
            }
            b"*network" | b"*vertices" if self.order.is_some() => {
                bail!("a second network starts here; put each in a file of its own")
            }
            b"*network" => Section::Vertices,
            b"*vertices" => {
                let Some(order) = rest.next().and_then(whole) else {
                    bail!("expected the number of vertices");
                };
                self.order = Some(within(order, limits::VERTICES, "vertices")?);
                let left = rest.next().and_then(whole);
                self.left = left.filter(|&left| left < order).unwrap_or(0);
                Section::Vertices
            }
            b"*partition" if is_asked => Section::Labels,
            b"*matrix" => Section::Matrix(0),
            name @ (b"*edges" | b"*arcs" | b"*edgeslist" | b"*arcslist") => Section::Edges {
                are_arcs: name.starts_with(b"*arcs"),
                is_list: name.ends_with(b"list"),
            },
            _ if is_among(name, OTHERS) => {
                self.context.pass(format!("passed over: {}", shown(line)));
                Section::Other
            }
            _ => bail!("{} is no section of a Pajek network", shown(name)),
        };
        title.starts_with(':').then(|| self.note_relations());
        Ok(())
    }

    fn note_relations(&mut self) {
        (self.context).pass("the relations were passed over, so that all edges count together");
    }

    fn add(&mut self, line: &[u8]) -> Result<()> {
        let (order, mut words) = (self.order.unwrap_or(0), words(line).peekable());
        if words.next_if(|word| word.ends_with(b":")).is_some() {
            self.note_relations();
        }
        // A list may give a vertex with a minus sign.
        let end = |word: Option<&[u8]>| {
            let word = word.unwrap_or_default();
            vertex(word.strip_prefix(b"-").unwrap_or(word), order)
        };
        match self.section {
            Section::Other => {}
            Section::Labels => self.groups.push(text(line)),
            Section::Vertices => {
                let v = end(words.next())?;
                let name = match words.next() {
                    Some([b'"', ..]) => line.split(|&byte| byte == b'"').nth(1),
                    bare => bare,
                };
                let name = text(name.unwrap_or_default());
                self.names
                    .push((v, html_escape::decode_html_entities(&name).into_owned()));
            }
            Section::Matrix(found) => {
                let [rows, columns] = self.shape();
                for (word, index) in words.zip(found..) {
                    if index >= rows * columns {
                        bail!("there are more values than the matrix has entries");
                    }
                    let ends = [index / columns, self.left + index % columns].map(|v| v as u32);
                    let weight = Notation::asked(self.context.reading.decimal).weight(word)?;
                    if weight != 0.0 {
                        self.edges
                            .link(ends, weight, self.left == 0, &mut self.context)?;
                    }
                    self.section = Section::Matrix(index + 1);
                }
            }
            Section::Edges { are_arcs, is_list } => {
                if line.ends_with(b"]") {
                    self.context
                        .pass("the times were passed over, so that all edges count together");
                }
                let (u, mut words) = (end(words.next())?, words.take_while(|word| word[0] != b'['));
                if !is_list {
                    let (v, weight) = (end(words.next())?, self.weight(words.next())?);
                    return self.edges.link([u, v], weight, are_arcs, &mut self.context);
                }
                for word in words {
                    self.edges
                        .link([u, end(Some(word))?], 1.0, are_arcs, &mut self.context)?;
                }
            }
        }
        Ok(())
    }

    fn weight(&mut self, word: Option<&[u8]>) -> Result<f64> {
        let Some(word) = word else { return Ok(1.0) };
        match Notation::asked(self.context.reading.decimal).weight(word) {
            Err(_) if PLAIN.cell(word) == Cell::Missing => Ok(f64::NAN),
            Err(_) if is_among(word, DRAWING) => Ok(1.0),
            Err(error) => self.context.doubt(error).map(|()| 1.0),
            weight => weight,
        }
    }
}
