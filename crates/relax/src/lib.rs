//! Convex relaxations of the clique, biclique and clustering problems.
