//! Reading files that are already in memory.

use std::cell::LazyCell;

use criterion::Criterion;
use planted_model::{Input, Kind, Problem, Reading};
use planted_sdp::sdpa;
use planted_synth::{Law, Noise, Weights};

fn written(input: Input) -> Vec<u8> {
    let mut file = Vec::new();
    planted_model::write::data(input, &mut file).unwrap();
    file
}

fn reader(criterion: &mut Criterion, name: &str, kind: Kind, file: impl FnOnce() -> Vec<u8>) {
    let (file, reading) = (
        LazyCell::new(file),
        Reading {
            kind,
            ..Reading::default()
        },
    );
    criterion.bench_function(&format!("readers/{name}"), |bencher| {
        let file = file.as_slice();
        bencher.iter(|| planted_model::read(file, name, &reading).unwrap());
    });
}

fn main() {
    let criterion = &mut Criterion::default().configure_from_args();
    reader(criterion, "dimacs", Kind::Graph, || {
        written(Input::Graph(
            &planted_synth::clique(1000, 65, Noise::HALF, 1)
                .unwrap()
                .instance,
        ))
    });
    reader(criterion, "edge_list", Kind::Graph, || {
        let graph = &planted_synth::power_law(30_000, 300_000, 2.5, 20, 1)
            .unwrap()
            .instance;
        let lines = (0..graph.order()).flat_map(|i| {
            graph
                .neighbors(i)
                .take_while(move |&j| j < i)
                .map(move |j| format!("{i}\t{j}\n"))
        });
        lines.collect::<String>().into_bytes()
    });
    reader(criterion, "points", Kind::Points, || {
        written(Input::Points(
            planted_synth::blobs(&[5000; 4], 10, 5.0, 1)
                .unwrap()
                .instance
                .view(),
        ))
    });
    reader(criterion, "similarity", Kind::Similarity, || {
        let weights = planted_synth::weighted(&[15; 30], 0, Weights::thesis(Law::Averaged), 1)
            .unwrap()
            .instance;
        written(Input::Similarity(weights.view()))
    });

    let text = LazyCell::new(|| {
        let graph = planted_synth::clique(300, 30, Noise::HALF, 1)
            .unwrap()
            .instance;
        let program =
            planted_solve::export(Input::Graph(&graph), &Problem::Clique { complement: false })
                .unwrap();
        let mut file = Vec::new();
        sdpa::write(&program, &mut file).unwrap();
        String::from_utf8(file).unwrap()
    });
    criterion.bench_function("readers/sdpa", |bencher| {
        let text = text.as_str();
        bencher.iter(|| sdpa::parse(text).unwrap());
    });
}
