//! Lists of neighbours by name: NetworkX's adjacency lists, and LGL as igraph writes it.

use super::ids::Ids;
use crate::read::prelude::*;
use crate::read::text::cells::names;

/// NetworkX starts with three comments, of which the second gives the time.
pub(crate) fn is_networkx(lines: &Lines) -> bool {
    matches!(lines.preview().nth(1), Some(line) if line.starts_with(b"# GMT "))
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
pub(crate) fn dictionary_weight(dictionary: &[u8]) -> Result<f64> {
    const KEY: &[u8] = b"'weight':";
    let Some(start) = memchr::memmem::find(dictionary, KEY) else {
        return Ok(1.0);
    };
    let mut value = dictionary[start + KEY.len()..].split(|byte| b",})".contains(byte));
    let value = value.next().unwrap_or_default();
    let number = value.rsplit(|&byte| byte == b'(').next();
    let number = words(number.unwrap_or(value)).next().unwrap_or_default();
    let unquoted = (number.strip_prefix(b"'")).and_then(|rest| rest.strip_suffix(b"'"));
    PLAIN.weight(unquoted.unwrap_or(number))
}

/// The graph so far, and the vertex whose neighbours are being listed.
#[derive(Default)]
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

    fn join(&mut self, name: &[u8], weight: f64) -> Result<()> {
        let owner =
            (self.owner).ok_or_else(|| malformed!("a neighbour comes before any vertex"))?;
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
        edges: EdgeSet::new(&context.reading),
        ..Lists::default()
    };
    let mut number = 0;
    lines.for_each(|line| {
        number += 1;
        match line.trim_ascii() {
            [] => Ok(()),
            line => add(&mut lists, number, line),
        }
    })?;
    let names = (lists.ids).number(&mut lists.edges.ends, &[0, 1], &mut context)?;
    lists.edges.orientation = Orientation::Unstated;
    lists.edges.finish(names, context)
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
            return names.try_for_each(|name| lists.join(name, 1.0));
        }
        if found < declared {
            found += 1;
            let end = memchr::memmem::find(line, b" {").unwrap_or(line.len());
            return lists.join(&line[..end], dictionary_weight(&line[end..])?);
        }
        let (name, degree) = line.split_at(memchr::memrchr(b' ', line).unwrap_or(0));
        let degree = whole(degree.trim_ascii());
        let degree = degree.ok_or_else(|| malformed!("expected a vertex and its degree"))?;
        declared = declared.saturating_add(degree);
        lists.start(name)
    })?;
    if found < declared {
        bail!("the degrees declare {declared} edges, but {found} follow; is the file cut short?");
    }
    Ok(dataset)
}

/// `# VERTEX`, and then a line `NEIGHBOUR` or `NEIGHBOUR WEIGHT` for each edge.
pub(crate) fn read_lgl(lines: Lines, context: Context) -> Result<Dataset> {
    read(lines, context, |lists, _, line| {
        match words(line).take(3).collect::<Vec<_>>()[..] {
            [b"#", name] => lists.start(name),
            [name, weight] if PLAIN.cell(weight) != Cell::Missing => {
                lists.join(name, PLAIN.weight(weight)?)
            }
            [name] | [name, _] => lists.join(name, 1.0),
            _ => Err(malformed!(
                "expected `# VERTEX`, or a neighbour and its weight",
            )),
        }
    })
}
