use planted_model::ndarray::{Array2, array};
use planted_model::{Bipartite, Data, Graph, Image, Input, Kind, Names, write};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sha2::{Digest, Sha256};

use crate::{accepted, reading, refused};

#[test]
fn what_is_written_reads_back_exactly() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for size in [1, 2, 3, 4, 5, 70, 300] {
        let mut pairs = |left, right| {
            (0..size * size / 3)
                .map(|_| (random.random_range(0..left), random.random_range(0..right)))
                .collect::<Vec<_>>()
        };
        let graph = Graph::try_from_edges(size, pairs(size, size)).unwrap();
        let bipartite = Bipartite::try_from_edges(size, size + 2, pairs(size, size + 2)).unwrap();
        let square = Array2::from_shape_simple_fn((size, size), || {
            (random.random::<f64>() - 0.5) * 10f64.powi(random.random_range(-30..30))
        });
        let points = Array2::from_shape_simple_fn((size, 3), || random.random::<f64>());
        let samples = (0..size * 6).map(|_| random.random()).collect();
        let cases = [
            (Kind::Graph, Data::Graph(graph)),
            (Kind::Bipartite, Data::Bipartite(bipartite)),
            (Kind::Similarity, Data::Similarity(&square + &square.t())),
            (Kind::Points, Data::Points(points)),
            (
                Kind::Image,
                Data::Image(Image {
                    width: size,
                    height: 2,
                    channels: 3,
                    samples,
                }),
            ),
        ];
        for (kind, data) in cases {
            let mut file = Vec::new();
            write::data(data.view(), &mut file).unwrap();
            assert_eq!(accepted(file, &reading(kind)).data, data);
        }
    }
}

/// Long enough to cross many buffers, with ids of every length on both sides of the fast lane's reach.
#[test]
fn a_long_edge_list_keeps_its_edges_and_its_line_numbers() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let mut ids: Vec<u32> = (0..9000)
        .map(|i| random.random_range(0..10u32.pow(1 + i % 9)))
        .collect();
    ids.sort_unstable();
    ids.dedup();
    let loops = (0..ids.len()).map(|v| (v, v));
    let edges: Vec<_> = (0..80_000)
        .map(|_| {
            (
                random.random_range(0..ids.len()),
                random.random_range(0..ids.len()),
            )
        })
        .chain(loops)
        .collect();
    let endings = ["\n", "\r\n", " \n", "\r", "  \r\n"];
    let file: String = edges
        .iter()
        .map(|&(u, v)| format!("{} {}{}", ids[u], ids[v], endings[(u + v) % 5]))
        .collect();

    let dataset = accepted(&file, &reading(Kind::Graph));
    assert_eq!(
        dataset.data,
        Data::Graph(Graph::try_from_edges(ids.len(), edges.iter().copied()).unwrap())
    );
    assert_eq!(dataset.names, Names::Numbers(ids));
    assert_eq!(
        refused(file + "5\n", &reading(Kind::Graph), "two ends").line,
        Some(edges.len() + 1)
    );
}

#[test]
fn digests_follow_the_documented_encoding() {
    let hex = |parts: &[&[u8]]| {
        Sha256::digest(parts.concat())
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect::<String>()
    };
    let (long, short) = (u64::to_le_bytes, u32::to_le_bytes);
    let path = Graph::try_from_edges(3, [(2, 0), (1, 2)]).unwrap();
    let expected = hex(&[
        b"graph\0",
        &long(3),
        &short(0),
        &short(0),
        &short(1),
        &short(0),
        &long(0b11),
    ]);
    assert_eq!(Input::Graph(&path).digest(), expected);
    let expected = hex(&[
        b"points\0",
        &long(1),
        &long(2),
        &1.5f64.to_le_bytes(),
        &long(0),
    ]);
    assert_eq!(Input::Points(array![[1.5, -0.0]].view()).digest(), expected);
}
