//! Clusters the rows of a table by k-means, and checks the proof.
//!
//! `cargo run --release --example cluster_table -- iris.csv 3`

use std::error::Error;
use std::time::Duration;

use planted_solve::model::{Kind, Reading, read_path};
use planted_solve::{Objective, Settings, cluster, verify};

fn main() -> Result<(), Box<dyn Error>> {
    let [_, path, k] = &Vec::from_iter(std::env::args())[..] else {
        return Err("give a table and a number of groups".into());
    };
    let reading = Reading {
        kind: Kind::Points,
        ..Reading::default()
    };
    let table = read_path(path, &reading)?;
    let settings = Settings {
        time_limit: Some(Duration::from_secs(10)),
        ..Settings::default()
    };
    let solution = cluster(table.data.view(), k.parse()?, Objective::KMeans, &settings)?;
    for (number, group) in (1..).zip(&solution.groups) {
        let first = Vec::from_iter(group.iter().take(5).map(|&row| table.names.get(row)));
        println!(
            "group {number} has {} rows, such as {}",
            group.len(),
            first.join(", ")
        );
    }
    let verdict = verify(
        table.data.view(),
        &solution.certificate(table.data.view(), None),
    )?;
    println!(
        "{}: the sum of squares is {}, and none is under {}",
        verdict.status, verdict.value, verdict.bound
    );
    Ok(())
}
