//! Seeded generators of planted cliques, bicliques and clusterings.
