//! The `values.tsv` of one folder of reference data.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// One instance and its published value.
#[derive(serde::Deserialize)]
pub(crate) struct Row {
    pub file: String,
    pub parameters: String,
    pub value: String,
    pub kind: String,
    pub source: String,
    #[serde(skip)]
    pub path: PathBuf,
}

/// The rows for `folder`.
pub(crate) fn read(folder: &Path) -> Result<Vec<Row>> {
    let path = folder.join("values.tsv");
    let context = || format!("cannot read {}", path.display());
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(b'\t')
        .quoting(false)
        .from_path(&path)
        .with_context(context)?;
    let mut rows: Vec<Row> = reader
        .deserialize()
        .collect::<Result<_, _>>()
        .with_context(context)?;
    for row in &mut rows {
        row.path = std::path::absolute(folder.join(&row.file))?;
    }
    Ok(rows)
}

impl Row {
    /// The text after `name=` among the parameters.
    pub(crate) fn parameter(&self, name: &str) -> Option<&str> {
        self.parameters
            .split(' ')
            .find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
    }

    /// Whether the parameter `name` is a number of at most `limit`.
    pub(crate) fn at_most(&self, name: &str, limit: usize) -> bool {
        self.parameter(name)
            .and_then(|text| text.parse::<usize>().ok())
            .is_some_and(|size| size <= limit)
    }

    pub(crate) fn is_proven(&self) -> bool {
        self.kind == "proven"
    }

    /// The value, and one unit in its last printed digit.
    pub(crate) fn number(&self) -> Result<(f64, f64)> {
        let value = self
            .value
            .parse()
            .with_context(|| format!("the reference {:?} is not a number", self.value))?;
        let (digits, exponent) = self
            .value
            .split_once(['e', 'E'])
            .unwrap_or((&self.value, "0"));
        let decimals = digits
            .split_once('.')
            .map_or(0, |(_, decimals)| decimals.len());
        Ok((
            value,
            10f64.powi(exponent.parse::<i32>()? - decimals as i32),
        ))
    }
}
