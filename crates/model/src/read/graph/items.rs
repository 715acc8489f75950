//! The nodes and edges of a format that declares each one, with attributes: GML, GraphML and GEXF.

use std::collections::BTreeSet;

use super::sides;
use crate::read::prelude::*;
use crate::read::table::labels;

/// What attributes are called that say when an edge exists, and which relation it belongs to.
const TIMES: &str = "start end startopen endopen time timestamp timestamps intervals date spell";
const RELATIONS: &str = "kind relation layer";

/// The attributes of a node or an edge, by their names in lower case. The first of a name counts.
#[derive(Clone, Default)]
pub(super) struct Fields(pub(super) Vec<(String, String)>);

impl Fields {
    pub(super) fn add(&mut self, name: &str, value: &str) {
        self.0.push((name.into(), value.into()));
    }

    pub(super) fn get(&self, name: &str) -> Option<&str> {
        Some(&self.0.iter().find(|(key, _)| key == name)?.1)
    }
}

#[derive(Default)]
pub(super) struct Items {
    pub(super) edges: EdgeSet,
    context: Context,
    /// Each id's vertex, in order of first mention: an edge may come before its nodes.
    vertices: FxHashMap<String, u32>,
    /// Each vertex's id, name, side and group, once its node has come.
    nodes: Vec<Option<[String; 4]>>,
    /// The attributes of the nodes, and those of the edges that hold numbers or are not read.
    of_nodes: BTreeSet<String>,
    of_edges: BTreeSet<String>,
    is_weighted: bool,
}

impl Items {
    pub(super) fn new(context: Context) -> Self {
        Self {
            edges: EdgeSet::new(&context.reading),
            context,
            ..Self::default()
        }
    }

    pub(super) fn vertex(&mut self, id: Option<&str>) -> Result<u32> {
        let Some(id) = id else {
            bail!("a node lacks its id, or an edge its source or its target");
        };
        if let Some(&vertex) = self.vertices.get(id) {
            return Ok(vertex);
        }
        let vertex = within(self.nodes.len() + 1, limits::VERTICES, "vertices")? as u32 - 1;
        self.vertices.insert(id.to_owned(), vertex);
        self.nodes.push(None);
        Ok(vertex)
    }

    pub(super) fn node(&mut self, fields: Fields) -> Result<()> {
        let (id, vertex) = (fields.get("id"), self.vertex(fields.get("id"))?);
        // igraph marks the sides by a Boolean `type`.
        let side = (fields.get("type")).filter(|side| is_among(side.as_bytes(), "0 1 true false"));
        let group = self.context.reading.label_column.as_ref();
        let group = group.and_then(|name| fields.get(&name.to_lowercase()));
        let node = [
            id,
            fields.get("label").or(fields.get("name")),
            fields.get("bipartite").or(side),
            group,
        ];
        let node = node.map(|field| text(field.unwrap_or_default().as_bytes()));
        if let Some([id, ..]) = self.nodes[vertex as usize].replace(node) {
            bail!("a second node has the id {}", shown(id));
        }
        self.of_nodes
            .extend(fields.0.into_iter().map(|(name, _)| name));
        Ok(())
    }

    pub(super) fn edge(&mut self, fields: Fields, is_arc: bool) -> Result<()> {
        let source = self.vertex(fields.get("source"))?;
        let ends = [source, self.vertex(fields.get("target"))?];
        let is_number = |value: &str| PLAIN.number(value.as_bytes()).is_some();
        let has_value = || fields.get("value").is_some_and(is_number);
        let name = match &self.context.reading.edge_weight {
            Some(name) => name.to_lowercase(),
            None if fields.get("weight").is_none() && has_value() => "value".into(),
            None => "weight".into(),
        };
        let mut cells = (fields.0.iter()).filter(|(key, cell)| *key == name && !cell.is_empty());
        let notation = Notation::asked(self.context.reading.decimal);
        let weight = match cells.next().map(|(_, cell)| cell) {
            None => 1.0,
            Some(cell) if self.edges.weighs() && cells.any(|(_, other)| other != cell) => {
                bail!("the edge has several weights; export the network of one moment")
            }
            Some(cell) if PLAIN.cell(cell.as_bytes()) == Cell::Missing => f64::NAN,
            Some(cell) => notation.weight(cell.as_bytes())?,
        };
        self.is_weighted |= fields.get(&name).is_some();
        for (key, value) in fields.0 {
            let is_known = key == name
                || is_among(key.as_bytes(), "id key networkx_key source target directed");
            if !is_known
                && (resembles_number(value.as_bytes())
                    || is_among(key.as_bytes(), TIMES)
                    || is_among(key.as_bytes(), RELATIONS))
            {
                self.of_edges.insert(key);
            }
        }
        self.edges.link(ends, weight, is_arc, &mut self.context)
    }

    /// Says what was not read, and may matter.
    fn note_unread(&mut self) -> Result<()> {
        let (context, of_edges) = (&mut self.context, &mut self.of_edges);
        if self.of_nodes.contains("weight") {
            context.pass("the nodes' attribute `weight` was passed over; vertex weights come from a table of their own");
        }
        for (names, what) in [(TIMES, "times"), (RELATIONS, "relations")] {
            let found =
                Vec::from_iter(of_edges.extract_if(.., |name| is_among(name.as_bytes(), names)));
            let list = named("attribute", found.iter().map(shown));
            found.first().map(|_| {
                context.pass(format!(
                    "passed over as {what}, so that all edges count together: the {list}"
                ))
            });
        }
        if let (Some(name), false) = (&context.reading.edge_weight, self.is_weighted) {
            bail!("no edge has the attribute {}", shown(name));
        }
        of_edges
            .retain(|name| self.edges.weighs() && (!self.is_weighted || name.contains("weight")));
        if let Some(first) = of_edges.first() {
            let note = context.pass(format!(
                "passed over: the edges' {}",
                named("attribute", of_edges.iter().map(shown))
            ));
            let choice = Choice::EdgeWeight(first.clone());
            note.or_if(true, choice, "if that is their weight");
        }
        Ok(())
    }

    /// The vertices are called by their labels if those all differ, or else by their ids.
    pub(super) fn finish(mut self) -> Result<Dataset> {
        self.note_unread()?;
        let undeclared = (self.vertices.iter()).filter(|&(_, &v)| self.nodes[v as usize].is_none());
        if let Some((id, _)) = undeclared.min_by_key(|&(_, vertex)| vertex) {
            bail!("an edge ends at {}, which is the id of no node", shown(id));
        }
        let nodes = self.nodes.into_iter().flatten().map(<(_, _, _, _)>::from);
        let (ids, names, marks, groups): (Vec<_>, Vec<_>, Vec<_>, Vec<_>) = nodes.collect();
        let labels = match &self.context.reading.label_column {
            Some(name) if !self.of_nodes.contains(&name.to_lowercase()) => {
                let known = listed(self.of_nodes.iter().map(shown));
                let name = shown(name);
                bail!("no node has the attribute {name}; they have {known}")
            }
            Some(_) => Some(labels::of_vertices(groups, &mut self.context)?),
            None => None,
        };
        self.edges.marks = sides::marked(&marks);
        let names = Names::distinct(names).unwrap_or(Names::Texts(ids));
        let dataset = self.edges.finish(names, self.context)?;
        Ok(Dataset { labels, ..dataset })
    }
}
