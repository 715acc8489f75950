//! Lists of neighbours by name: NetworkX's adjacency lists, and LGL as igraph writes it.

use super::edge_set::{EdgeSet, Orientation, cut_short};
use super::ids::Ids;
use crate::read::dataset::{Context, Dataset};
use crate::read::error::{Result, malformed};
use crate::read::text::cells::{names, whole, words};
use crate::read::text::lines::Lines;
use crate::read::text::numbers::{Cell, PLAIN};

/// NetworkX starts with three comments, of which the second gives the time.
pub(crate) fn is_networkx(lines: &Lines) -> bool {
    lines
        .preview()
        .nth(1)
        .is_some_and(|line| line.starts_with(b"# GMT "))
}

/// Whether the lines `# NAME` head lists of neighbours, rather than sections of an edge list.
pub(crate) fn is_lgl(lines: &Lines) -> bool {
    let (mut neighbours, mut is_met_again) = (Vec::new(), false);
    for line in lines.preview().take(200) {
        match words(line).take(3).collect::<Vec<_>>()[..] {
            [b"#", name] => is_met_again |= neighbours.contains(&name),
            [name] | [name, _] if lines.ahead().starts_with(b"# ") => neighbours.push(name),
            _ => return false,
        }
    }
    is_met_again
}

/// The weight in the dictionary that NetworkX writes after an edge: `{'weight': np.float64(2.5)}`.
pub(crate) fn dictionary_weight(dictionary: &[u8]) -> Result<Option<f64>> {
    const KEY: &[u8] = b"'weight':";
    let Some(start) = memchr::memmem::find(dictionary, KEY) else {
        return Ok(None);
    };
    let mut value = dictionary[start + KEY.len()..].split(|byte| b",})".contains(byte));
    let number = value
        .next()
        .and_then(|value| value.rsplit(|&byte| byte == b'(').next());
    let number = number
        .and_then(|number| words(number).next())
        .unwrap_or_default();
    let unquoted = number
        .strip_prefix(b"'")
        .and_then(|rest| rest.strip_suffix(b"'"));
    PLAIN.weight(unquoted.unwrap_or(number)).map(Some)
}

/// The graph so far, and the vertex whose neighbours are being listed.
struct Lists {
    ids: Ids,
    edges: EdgeSet,
    owner: Option<u32>,
}

impl Lists {
    fn start(&mut self, name: &[u8]) -> Result<()> {
        let code = self.ids.code(name)?;
        self.ids.unjoined.insert(code);
        self.owner = Some(code);
        Ok(())
    }

    fn join(&mut self, name: &[u8], weight: Option<f64>) -> Result<()> {
        let owner = self
            .owner
            .ok_or_else(|| malformed("a neighbour comes before any vertex"))?;
        let code = self.ids.code(name)?;
        self.ids.unjoined.insert(code);
        self.edges.push([owner, code], weight).map(drop)
    }
}

fn read(
    mut lines: Lines,
    mut context: Context,
    mut add: impl FnMut(&mut Lists, usize, &[u8]) -> Result<()>,
) -> Result<Dataset> {
    let mut lists = Lists {
        ids: Ids::default(),
        edges: EdgeSet::new(&context.reading),
        owner: None,
    };
    while let Some((number, line)) = lines.next()? {
        if !line.trim_ascii().is_empty() {
            add(&mut lists, number, line.trim_ascii()).map_err(|error| error.at(number))?;
        }
    }
    let names = lists
        .ids
        .number(&mut lists.edges.ends, &[0, 1], &mut context)?;
    lists.edges.finish(names, Orientation::Unstated, context)
}

/// A vertex and its neighbours on one line, or a vertex and its degree above a line for each.
pub(crate) fn read_networkx(lines: Lines, context: Context) -> Result<Dataset> {
    // Below NetworkX's own three comments, `#tag` is a name.
    let last_comment = if is_networkx(&lines) { 3 } else { usize::MAX };
    let is_multiline = lines.preview().skip(3).any(|line| line.ends_with(b"}"));
    let (mut found, mut declared) = (0, 0_usize);
    let dataset = read(lines, context, |lists, number, line| {
        if number <= last_comment && line.starts_with(b"#") {
            return Ok(());
        }
        if !is_multiline {
            let mut names = names(line);
            lists.start(names.next().unwrap_or_default())?;
            return names.try_for_each(|name| lists.join(name, None));
        }
        if found < declared {
            found += 1;
            let end = memchr::memmem::find(line, b" {").unwrap_or(line.len());
            return lists.join(&line[..end], dictionary_weight(&line[end..])?);
        }
        let (name, degree) = line.split_at(memchr::memrchr(b' ', line).unwrap_or(0));
        let degree = whole(degree.trim_ascii());
        let degree = degree.ok_or_else(|| malformed("expected a vertex and its degree"))?;
        declared = declared.saturating_add(degree);
        lists.start(name)
    })?;
    if found < declared {
        return Err(cut_short(found, declared, "edges"));
    }
    Ok(dataset)
}

/// `# VERTEX`, and then a line `NEIGHBOUR` or `NEIGHBOUR WEIGHT` for each edge.
pub(crate) fn read_lgl(lines: Lines, context: Context) -> Result<Dataset> {
    read(lines, context, |lists, _, line| {
        match words(line).take(3).collect::<Vec<_>>()[..] {
            [b"#", name] => lists.start(name),
            [name, weight] if PLAIN.cell(weight) != Cell::Missing => {
                lists.join(name, Some(PLAIN.weight(weight)?))
            }
            [name] | [name, _] => lists.join(name, None),
            _ => Err(malformed(
                "expected `# VERTEX`, or a neighbour and its weight",
            )),
        }
    })
}
