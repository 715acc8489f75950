//! What a file calls its items.

use std::borrow::Cow;

/// The name of each item, in the order of the items.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Names {
    /// This many items, which count from 1.
    Counted(usize),
    /// The file's own numbers.
    Numbers(Vec<u32>),
    /// The file's own words.
    Texts(Vec<String>),
}

impl Names {
    /// The number of items.
    pub fn count(&self) -> usize {
        match self {
            Self::Counted(count) => *count,
            Self::Numbers(numbers) => numbers.len(),
            Self::Texts(texts) => texts.len(),
        }
    }

    /// The name of `item`, an index below [`Names::count`].
    pub fn get(&self, item: usize) -> Cow<'_, str> {
        match self {
            Self::Counted(_) => (item + 1).to_string().into(),
            Self::Numbers(numbers) => numbers[item].to_string().into(),
            Self::Texts(texts) => texts[item].as_str().into(),
        }
    }

    /// `texts` if they tell the items apart.
    #[cfg(feature = "formats")]
    pub(crate) fn distinct(texts: Vec<String>) -> Option<Self> {
        Self::are_distinct(&texts).then_some(Self::Texts(texts))
    }

    #[cfg(feature = "formats")]
    pub(crate) fn are_distinct(texts: &[String]) -> bool {
        let mut seen = rustc_hash::FxHashSet::default();
        texts
            .iter()
            .all(|text| !text.is_empty() && seen.insert(text))
    }
}
