//! The fingerprint that ties a certificate to its data. `docs/formats.md` gives the encoding.

use ndarray::ArrayView2;
use sha2::{Digest, Sha256};

use crate::{Input, Network, float_mode, limits};

impl Input<'_> {
    /// The SHA-256 of the data, in hexadecimal. Names, file format and storage play no part.
    pub fn digest(&self) -> String {
        self.hash(self.is_sparse())
    }

    /// Whether `digest` is theirs. Certificates before version 3 hash a sparse matrix as a whole one.
    pub fn has_digest(&self, digest: &str) -> bool {
        let is_sparse = self.is_sparse();
        self.hash(is_sparse) == digest || (is_sparse && self.hash(false) == digest)
    }

    fn is_sparse(&self) -> bool {
        let mut entries = 0;
        matches!(self, Self::Network(_) | Self::Similarity(_))
            && (self.visit_edges(|_, _, _| entries += 1))
                .is_some_and(|n| n >= 200 && 16 * entries <= n * n)
    }

    fn hash(&self, is_sparse: bool) -> String {
        let hash = float_mode::ieee(|| match *self {
            Self::Network(network) if is_sparse || network.order() > limits::MATRIX_ORDER => {
                of_edges("network", network.order(), *self)
            }
            Self::Similarity(matrix) if is_sparse => of_edges("network", matrix.nrows(), *self),
            Self::Graph(graph) => {
                let mut hash = start("graph", &[graph.order()]);
                let earlier = |v| graph.neighbors(v).take_while(move |&u| u < v);
                add_sets(&mut hash, (0..graph.order()).map(earlier));
                if let Some(weights) = graph.weights() {
                    let reals = weights
                        .units()
                        .iter()
                        .map(|&units| weights.real(units as f64));
                    reals.for_each(|weight| hash.update(weight.to_le_bytes()));
                }
                hash
            }
            Self::Bipartite(graph) => {
                let mut hash = start("bipartite", &[graph.left(), graph.right()]);
                let joined = |l| graph.left_neighbors(l).iter().map(|&r| r as usize);
                add_sets(&mut hash, (0..graph.left()).map(joined));
                hash
            }
            Self::Points(points) => of_matrix("points", points),
            Self::WeightedPoints(points, weights) => {
                let mut hash = of_matrix("weighted points", points);
                weights.iter().for_each(|w| hash.update(bytes_of(*w)));
                hash
            }
            Self::Network(network) => of_network(network),
            Self::Digraph(network) => of_edges("digraph", network.order(), *self),
            Self::Similarity(matrix) => of_matrix("similarity", matrix),
            Self::Distances(matrix) => of_matrix("distances", matrix),
            Self::Image(image) => start("image", &[image.height, image.width, image.channels])
                .chain_update(&image.samples),
        });
        hash.finalize()
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect()
    }
}

fn start(kind: &str, sizes: &[usize]) -> Sha256 {
    let mut hash = Sha256::new().chain_update(kind).chain_update([0]);
    sizes
        .iter()
        .for_each(|&size| hash.update((size as u64).to_le_bytes()));
    hash
}

/// Adding zero turns −0 into 0, so that equal numbers hash alike. So do all missing ones.
fn bytes_of(x: f64) -> [u8; 8] {
    if x.is_nan() {
        0x7ff8 << 48
    } else {
        (x + 0.0).to_bits()
    }
    .to_le_bytes()
}

fn of_matrix(kind: &str, matrix: ArrayView2<f64>) -> Sha256 {
    let mut hash = start(kind, matrix.shape());
    matrix
        .iter()
        .for_each(|entry| hash.update(bytes_of(*entry)));
    hash
}

fn of_edges(kind: &str, order: usize, edges: Input) -> Sha256 {
    let mut hash = start(kind, &[order]);
    edges.visit_edges(|i, j, weight| {
        hash.update(
            [i as u64, j as u64, weight.to_bits()]
                .map(u64::to_le_bytes)
                .as_flattened(),
        )
    });
    hash
}

/// As the matrix that it stands for.
fn of_network(network: &Network) -> Sha256 {
    let n = network.order();
    let (mut hash, mut row) = (start("similarity", &[n, n]), vec![[0; 8]; n]);
    for i in 0..n {
        row.fill([0; 8]);
        network
            .row(i)
            .for_each(|(j, entry)| row[j] = entry.to_le_bytes());
        hash.update(row.as_flattened());
    }
    hash
}

/// Adds ascending sets, each as its nonzero 64-bit words: short for sparse and dense rows alike.
fn add_sets(hash: &mut Sha256, sets: impl Iterator<Item = impl Iterator<Item = usize>>) {
    let mut words: Vec<(u32, u64)> = Vec::new();
    for set in sets {
        for member in set {
            let (index, bit) = ((member / 64) as u32, 1 << (member % 64));
            match words.last_mut() {
                Some((last, word)) if *last == index => *word |= bit,
                _ => words.push((index, bit)),
            }
        }
        hash.update((words.len() as u32).to_le_bytes());
        for (index, word) in words.drain(..) {
            hash.update(index.to_le_bytes());
            hash.update(word.to_le_bytes());
        }
    }
}
