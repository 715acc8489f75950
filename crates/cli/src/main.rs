//! Finds cliques, bicliques and clusterings, and proves how good each answer is.

fn main() {}
