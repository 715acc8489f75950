//! What the problems on graphs share: their schedule, orders and cores, local searches, and lists of optima.

pub(crate) mod core;
pub(crate) mod covering;
pub(crate) mod flow;
pub(crate) mod maximal;
pub(crate) mod narrow;
pub(crate) mod optima;
pub(crate) mod order;
pub(crate) mod prominence;
pub(crate) mod schedule;
pub(crate) mod searcher;
pub(crate) mod strangers;
pub(crate) mod tabu;
