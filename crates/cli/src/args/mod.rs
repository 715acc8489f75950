//! The command line: options, and the parsers of their values.

pub(crate) mod layout;
pub(crate) mod options;
pub(crate) mod side_files;
pub(crate) mod values;
