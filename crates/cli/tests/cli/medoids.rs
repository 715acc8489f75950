//! k-medoids, its metrics, and capacities.

use serde_json::json;

use crate::{Folder, assert_near};

#[test]
fn places_are_found_by_their_columns_names_and_measured_in_kilometres() {
    let folder = Folder::new();
    folder.write(
        "map.csv",
        "place,Longitude,Latitude\na,179.5,0\nb,-179.5,0\nc,-178.5,0\nd,10,89\n",
    );
    let notes = folder.json("cluster map.csv -k 2")["notes"].to_string();
    assert!(notes.contains("--metric haversine"), "{notes}");
    let answer =
        folder.json("cluster map.csv -k 2 --metric haversine -c proof --output groups.csv");
    assert_eq!(
        (&answer["medoids"], &answer["status"]),
        (&json!(["b", "d"]), &json!("optimal"))
    );
    assert_near(&answer["value"], 2.0 * 111.195_08);
    assert_eq!(folder.json("verify map.csv proof")["status"], "optimal");
    assert_eq!(
        folder.read("groups.csv"),
        "item,group,medoid\na,1,b\nb,1,b\nc,1,b\nd,2,d\n"
    );
}

#[test]
fn gower_takes_categories_and_gaps() {
    let folder = Folder::new();
    folder.write(
        "mixed.csv",
        "name,age,plan,zone\nAl,20,basic,1\nBo,30,Basic,9\nCy,,basic,1\nDi,60,pro,5\nEd,50,pro,\n",
    );
    let answer = folder.json("cluster mixed.csv -k 2 --metric gower --categorical zone -c proof");
    assert_eq!(answer["groups"], json!([["Al", "Bo", "Cy"], ["Di", "Ed"]]));
    assert_near(&answer["value"], (0.25 + 1.0) / 3.0 + 0.25 / 2.0);
    assert_eq!(folder.json("verify mixed.csv proof")["status"], "optimal");
    folder.write(
        "mixed.csv",
        folder.read("mixed.csv").replace("Ed,50,pro", "Ed,50,basic"),
    );
    folder.fails("verify mixed.csv proof", 1, "");
}

#[test]
fn demands_come_from_a_column_or_a_file() {
    let folder = Folder::new();
    folder.write(
        "shops.csv",
        "name,x,need\na,0,0.1\nb,1,0.2\nc,2,0.2\nd,9,0.1\n",
    );
    folder.write("needs.csv", "item,demand\nd,0.1\nc,0.2\nb,0.2\na,0.1\n");
    for (objective, value) in [("kmedoids", 8.0), ("kmeans", 25.0)] {
        for demand in ["need", "needs.csv --columns x"] {
            let run = format!("cluster shops.csv -k 2 --objective {objective} --demand {demand}");
            let answer = folder.json(&format!("{run} --capacity 0.3 -c proof"));
            assert_near(&answer["value"], value);
            (0..2).for_each(|group| assert_near(&answer["loads"][group], 0.3));
            assert_eq!(folder.json("verify shops.csv proof")["status"], "optimal");
            assert_eq!(
                folder.json(&format!("{run} --capacity 0.29"))["status"],
                "infeasible"
            );
        }
    }
    folder.write("needs.csv", "item,demand\nd,1\nc,2\nb,2\n");
    folder.fails(
        "cluster shops.csv -k 2 --demand needs.csv --capacity 9",
        2,
        "has no demand",
    );
}
