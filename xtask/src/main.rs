//! Sweeps, races and other chores.

fn main() {}
