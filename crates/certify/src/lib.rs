//! Certificates for cliques, bicliques and clusterings, and their checker.
