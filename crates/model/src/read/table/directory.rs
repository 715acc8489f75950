//! The rows of a dataset by name, for the tables that are about them.

use crate::read::prelude::*;

/// The rows by name, exactly and in lower case. A row that was left out has no item.
pub(super) struct Directory {
    exact: FxHashMap<String, Option<usize>>,
    loose: FxHashMap<String, Vec<Option<usize>>>,
    example: String,
}

impl Directory {
    pub(super) fn new(dataset: &Dataset) -> Self {
        let (mut exact, mut loose) = (FxHashMap::default(), FxHashMap::<_, Vec<_>>::default());
        for (name, item) in dataset.rows() {
            if name.contains(char::is_alphabetic) {
                loose.entry(name.to_lowercase()).or_default().push(item);
            }
            let known = exact.entry(name.into_owned()).or_insert(item);
            *known = known.or(item);
        }
        let first = dataset.rows().next();
        let example = first.map_or(String::new(), |(name, _)| shown(&*name));
        Self {
            exact,
            loose,
            example,
        }
    }

    pub(super) fn find(&self, name: &str) -> Result<Option<usize>> {
        // A spreadsheet may write the row 7 as 7.0, and guards a formula with an apostrophe.
        let as_number = || self.exact.get(&PLAIN.number(name.as_bytes())?.to_string());
        let unguarded = || self.exact.get(name.strip_prefix('\'')?);
        if let Some(&item) = self.exact.get(name).or_else(unguarded).or_else(as_number) {
            return Ok(item);
        }
        let (quoted, first) = (shown(name), &self.example);
        match self.loose.get(&name.to_lowercase()).map(Vec::as_slice) {
            Some(&[item]) => Ok(item),
            Some(_) => bail!("{quoted} names several items, which differ only in letter case"),
            None => bail!("no item is called {quoted}; the first one is {first}"),
        }
    }

    pub(super) fn is_item(&self, name: &str) -> bool {
        matches!(self.find(name), Ok(Some(_)))
    }
}
