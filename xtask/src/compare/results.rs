//! The stored results, and the page that is made of them.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};

use super::race::{Race, Suite};
use super::report::{overview, summary, table};

const STORE: &str = "performance.json";
const OVERVIEW: &str = "performance.md";
const TABLES: &str = "performance/races.md";

/// The latest result of every row, so that a run of some rows keeps the others.
#[derive(Default, serde::Serialize, serde::Deserialize)]
pub(super) struct Results(BTreeMap<Suite, Vec<Race>>);

impl Results {
    pub(super) fn load(docs: &Path) -> Result<Self> {
        let path = docs.join(STORE);
        if !path.exists() {
            return Ok(Self::default());
        }
        serde_json::from_slice(&std::fs::read(&path)?)
            .with_context(|| format!("cannot read {}", path.display()))
    }

    pub(super) fn of(&self, suite: Suite) -> &[Race] {
        self.0.get(&suite).map_or(&[], Vec::as_slice)
    }

    /// Replaces or removes a row, and keeps only the rows of `order`, in that order.
    pub(super) fn replace(
        &mut self,
        suite: Suite,
        name: &str,
        race: Option<Race>,
        order: &[String],
    ) {
        let races = self.0.entry(suite).or_default();
        races.retain(|old| old.name != name && order.contains(&old.name));
        races.extend(race);
        races.sort_by_key(|race| order.iter().position(|name| *name == race.name));
    }

    /// Writes the store, the plot, the overview, and each suite's table.
    pub(super) fn save(&self, docs: &Path) -> Result<()> {
        let read = |name: &str| {
            std::fs::read_to_string(docs.join(name))
                .with_context(|| format!("cannot read docs/{name}"))
        };
        let mut tables = read(TABLES)?;
        for (&suite, races) in &self.0 {
            tables = filled(
                &tables,
                suite.name(),
                &format!("{}\n\n{}", summary(suite, races), table(suite, races)),
            )?;
        }
        for (name, text) in [
            (STORE, serde_json::to_string_pretty(self)? + "\n"),
            ("performance/races.svg", super::plot::draw(&self.0)?),
            (TABLES, tables),
            (
                OVERVIEW,
                filled(&read(OVERVIEW)?, "overview", &overview(&self.0))?,
            ),
        ] {
            let draft = docs.join(".draft");
            std::fs::File::create(&draft)?.write_all(text.as_bytes())?;
            std::fs::rename(draft, docs.join(name))?;
        }
        Ok(())
    }
}

/// The `page` with this `text` between the markers of this `name`.
fn filled(page: &str, name: &str, text: &str) -> Result<String> {
    let [open, close] = ["", "/"].map(|slash| format!("<!-- {slash}{name} -->\n"));
    let parts = page
        .split_once(&open)
        .and_then(|(before, rest)| Some((before, rest.split_once(&close)?.1)));
    let (before, after) =
        parts.with_context(|| format!("the manual lacks the markers for {name}"))?;
    Ok(format!("{before}{open}{text}\n{close}{after}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compare::report::tests::race;

    #[test]
    fn a_new_row_changes_only_its_own_table_and_losses_are_named() {
        let docs = tempfile::tempdir().unwrap();
        let (first, page) = (docs.path().join(OVERVIEW), docs.path().join(TABLES));
        std::fs::create_dir(page.parent().unwrap()).unwrap();
        std::fs::write(&first, "<!-- overview -->\n<!-- /overview -->\n").unwrap();
        std::fs::write(&page, "before\n<!-- dimacs -->\nold\n<!-- /dimacs -->\n<!-- sdplib -->\nkept\n<!-- /sdplib -->\n").unwrap();
        let order = ["won", "lost", "brief"].map(String::from);
        for race in [
            race("lost", 4.0, 1.0),
            race("brief", 0.001, 0.09),
            race("won", 1.0, 9.0),
            race("won", 1.0, 16.0),
        ] {
            let mut results = Results::load(docs.path()).unwrap();
            results.replace(Suite::Dimacs, &race.name.clone(), Some(race), &order);
            results.save(docs.path()).unwrap();
        }
        let page = std::fs::read_to_string(page).unwrap();
        for expected in [
            "before\n",
            "Slower than the peer: lost.",
            "| 16.0 |\n| lost |",
            "\nkept\n",
        ] {
            assert!(page.contains(expected), "{expected:?} is not in {page}");
        }
        assert!(
            std::fs::read_to_string(first)
                .unwrap()
                .contains("| 2.00 | 2 of 3 | 1 | 4.00 |")
        );
        assert!(!page.contains("old") && !page.contains("9.00"));
    }
}
