//! `verify`, on sound certificates and on changed ones.

use planted_certify::{Certificate, verify};
use planted_model::read_path;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::{FRIENDS, Folder, random_graph, random_points};

#[test]
fn the_statement_says_how_to_read_the_input() {
    let folder = Folder::new();
    folder.write("table.csv", "id,x,y\n1,0,0\n2,0,1\n3,NA,1\n4,5,5\n");
    let answer = folder
        .json("cluster table.csv -k 2 --columns x,y --drop-missing --standardize -c proof.json");
    let verdict = folder.json("verify table.csv proof.json");
    assert_eq!(
        (&verdict["valid"], &verdict["bound"]),
        (&json!(true), &answer["certified_bound"])
    );
    assert_eq!(verdict["statement"]["reading"]["dropped_rows"], json!([3]));
    assert!(
        folder
            .text("verify table.csv proof.json")
            .contains("without 1 row with missing values")
    );

    // The library writes no reading where its data came from no file.
    folder.text("cluster court.csv --similarity -k 2 -c proof.json");
    let mut certificate: Value = serde_json::from_str(&folder.read("proof.json")).unwrap();
    certificate["statement"]["reading"] = Value::Null;
    folder.write("proof.json", certificate.to_string());
    assert_eq!(
        folder.json("verify court.csv proof.json")["status"],
        "optimal"
    );
}

#[test]
fn a_rejection_has_exit_status_1() {
    let folder = Folder::new();
    folder.text("clique friends.csv -c proof.json");
    let proof = folder.read("proof.json");
    folder.write("more.csv", format!("{FRIENDS}Al,Hy\n"));
    folder.fails("verify more.csv proof.json", 1, "other data");
    for (changed, cause) in [
        (
            proof.replace("\"bound\":4.0", "\"bound\":3.0"),
            "proves only 4",
        ),
        (
            proof.replace("\"version\":1", "\"version\":99"),
            "version 99",
        ),
        (
            proof[..proof.len() / 2].to_owned(),
            "not a readable certificate",
        ),
        (
            format!("{{\"steps\":{}", "[".repeat(1_000_000)),
            "not a readable certificate",
        ),
    ] {
        folder.write("changed.json", changed);
        folder.fails("verify friends.csv changed.json", 1, cause);
    }
    let output = folder
        .command("verify friends.csv changed.json --json")
        .output()
        .unwrap();
    assert_eq!(
        serde_json::from_slice::<Value>(&output.stdout).unwrap()["valid"],
        false
    );
    folder.fails(
        "verify friends.csv absent.json",
        2,
        "cannot read absent.json",
    );
}

#[test]
fn multipliers_whose_sum_overflows_prove_nothing() {
    let folder = Folder::with_fixtures("forged");
    for forgery in ["false_optimal.json", "false_bound.json"] {
        folder.fails(&format!("verify w.csv {forgery}"), 1, "rejected");
    }
}

/// Changes one place in `json`, reached by a random walk from its root.
fn mutate(json: &mut Value, random: &mut ChaCha8Rng) {
    let extremes = [
        json!(0),
        json!(1),
        json!(-1),
        json!(0.5),
        json!(4_294_967_295u32),
        json!(u64::MAX),
        json!(1e308),
        json!(-1e308),
        json!(1e-320),
    ];
    let steps = [
        json!("trivial"),
        json!("colouring"),
        json!({"branch": 0}),
        json!({"link": [0, 1]}),
        json!({"reduce": 1}),
        json!({"split": [0, 1]}),
    ];
    match json {
        Value::Object(fields) => {
            let chosen = random.random_range(0..fields.len());
            mutate(fields.values_mut().nth(chosen).unwrap(), random);
        }
        Value::Array(items) if !items.is_empty() => {
            let [one, other] = [(); 2].map(|()| random.random_range(0..items.len()));
            match random.random_range(0..8) {
                0 => drop(items.remove(one)),
                1 => items.insert(one, items[other].clone()),
                2 => items.swap(one, other),
                3 => items.insert(one, steps.choose(random).unwrap().clone()),
                _ => mutate(&mut items[one], random),
            }
        }
        Value::String(text) if !text.is_empty() => {
            let place = random.random_range(0..text.len());
            text.replace_range(place..=place, ["A", "/", "f", "8"].choose(random).unwrap());
        }
        Value::Number(number) if random.random() => {
            *json = match number.as_i64() {
                Some(whole) => json!(whole + random.random_range(-2..=2)),
                None => json!(number.as_f64().unwrap() * random.random_range(0.5..1.5)),
            };
        }
        _ => *json = extremes.choose(random).unwrap().clone(),
    }
}

/// Seeded mutation of the checker's input. `PLANTED_FUZZ_ROUNDS` lengthens the run.
#[test]
fn no_changed_certificate_proves_a_false_bound() {
    let rounds = std::env::var("PLANTED_FUZZ_ROUNDS").map_or(600, |rounds| rounds.parse().unwrap());
    let folder = Folder::new();
    folder.write("graph.txt", random_graph(24, 0.6));
    folder.write("cloud.csv", random_points(16));
    image::GrayImage::from_fn(4, 3, |x, y| image::Luma([(60 * x + 9 * y) as u8]))
        .save(folder.path("ramp.png"))
        .unwrap();
    let mut random = ChaCha8Rng::seed_from_u64(4);
    for arguments in [
        "clique graph.txt",
        "clique graph.txt --method first-order",
        "biclique graph.txt --min-left 3",
        "biclique graph.txt --method first-order",
        "disjoint-cliques graph.txt -k 3",
        "cluster court.csv --similarity -k 3",
        "cluster cloud.csv -k 5",
        "cluster cloud.csv -k 3 --objective normalized-cut",
        "segment ramp.png -k 2",
    ] {
        let best = folder.json(&format!("{arguments} --time-limit 2 -c proof.json"))["value"]
            .as_f64()
            .unwrap();
        let sound: Value = serde_json::from_str(&folder.read("proof.json")).unwrap();
        let statement = serde_json::from_value::<Certificate>(sound.clone())
            .unwrap()
            .statement;
        let input = folder.path(arguments.split(' ').nth(1).unwrap());
        let data = read_path(input, statement.reading.as_ref().unwrap())
            .unwrap()
            .data;
        let (sign, mut accepted) = (
            if statement.problem.maximises() {
                1.0
            } else {
                -1.0
            },
            0,
        );
        for _ in 0..rounds {
            let mut changed = sound.clone();
            for _ in 0..random.random_range(1..4) {
                let part = [
                    "/steps",
                    "/steps",
                    "/steps",
                    "/groups",
                    "/statement/problem",
                ]
                .choose(&mut random)
                .unwrap();
                mutate(changed.pointer_mut(part).unwrap(), &mut random);
            }
            // With no claim to fall short of, whatever the steps prove comes back.
            changed["bound"] = json!(sign * f64::MAX);
            let Ok(certificate) = Certificate::from_slice(changed.to_string().as_bytes()) else {
                continue;
            };
            if let (Ok(verdict), true) = (
                verify(data.view(), &certificate),
                certificate.statement.problem == statement.problem,
            ) {
                assert!(
                    sign * (verdict.bound - best) >= -1e-12 * best,
                    "{arguments}: {changed}"
                );
                accepted += 1;
            }
        }
        assert!(
            0 < accepted && accepted < rounds,
            "{arguments}: {accepted} accepted"
        );
    }
}
