//! Maximum cliques, bicliques, disjoint cliques and clusterings with proved bounds.
