//! Dense sets, biclusters, the best few cliques, and tables of low rank.

use serde_json::json;

use crate::{Folder, assert_near};

#[test]
fn each_goal_of_dense_has_its_own_value() {
    let folder = Folder::new();
    for (goal, value, size) in [
        ("--size 5", 7.0, 5),
        ("--density 0.7", 5.0, 5),
        ("--density 1", 4.0, 4),
    ] {
        let answer = folder.json(&format!("dense friends.csv {goal} -c proof"));
        assert_near(&answer["value"], value);
        assert_eq!(answer["groups"][0].as_array().unwrap().len(), size);
        assert_eq!(folder.json("verify friends.csv proof")["status"], "optimal");
    }
    folder.write(
        "calls.csv",
        "source,target,weight\na,b,9\nb,c,1\nc,a,1\nc,d,2\n",
    );
    let answer = folder.json("dense calls.csv -c proof");
    assert_eq!(
        (&answer["groups"], &answer["value"]),
        (&json!([["a", "b"]]), &json!(4.5))
    );
    folder.write("calls.csv", folder.read("calls.csv").replace('2', "20"));
    folder.fails("verify calls.csv proof", 1, "");
    folder.fails("dense friends.csv --size 9", 2, "the number of vertices");
}

#[test]
fn biclusters_are_named_by_their_rows_and_columns() {
    let folder = Folder::new();
    folder.write(
        "genes.csv",
        ",p,q,r,s\na,5,0,5,0\nb,0,4,0,4\nc,5,0,5,0\nd,0,0,0,0\n",
    );
    let answer = folder.json(
        "bicluster genes.csv -k 2 --threshold 1 -c proof --output blocks.csv --plot blocks.svg",
    );
    assert_eq!(answer["row_groups"], json!([["a", "c"], ["b"]]));
    assert_eq!(answer["column_groups"], json!([["p", "r"], ["q", "s"]]));
    assert_near(&answer["value"], 8.0 + 6.0 / 2_f64.sqrt());
    assert_eq!(folder.json("verify genes.csv proof")["status"], "optimal");
    assert!(
        folder
            .read("blocks.csv")
            .starts_with("item,group,side\na,1,")
    );
    assert_near(&folder.json("bicluster genes.csv -k 1")["threshold"], 1.75);
}

#[test]
fn the_best_few_are_listed_with_their_values() {
    let folder = Folder::new();
    let answer = folder.json("clique friends.csv --top 2 -c proof");
    assert_eq!(
        answer["answers"],
        json!([[["Al", "Bo", "Cy", "Di"]], [["Ed", "Fy", "Gu"]]])
    );
    assert_eq!(folder.json("verify friends.csv proof")["ranked"], true);
    let values = &folder.json("biclique purchases.csv --top 9")["values"];
    assert_eq!(values.as_array().unwrap().len(), 3);
    [5.0, 4.0, 2.0]
        .into_iter()
        .enumerate()
        .for_each(|(place, value)| assert_near(&values[place], value));
}

#[test]
fn a_table_is_completed_or_split_with_its_names() {
    let folder = Folder::new();
    let rows = |odd: &str| {
        String::from_iter(
            (0..9).map(|i| format!("r{i},2,2,2,2,2,2,2,2,{}\n", if i == 4 { odd } else { "2" })),
        )
    };
    let cell = |name: &str| -> f64 {
        folder
            .read(name)
            .lines()
            .nth(5)
            .unwrap()
            .rsplit(',')
            .next()
            .unwrap()
            .parse()
            .unwrap()
    };
    folder.write("gaps.csv", format!("name,a,b,c,d,e,f,g,h,=i\n{}", rows("")));
    assert_eq!(folder.json("complete gaps.csv --output out.csv")["rank"], 1);
    assert!(
        folder
            .read("out.csv")
            .starts_with("item,a,b,c,d,e,f,g,h,'=i\nr0,2.0,")
    );
    assert!((cell("out.csv") - 2.0).abs() < 1e-4);
    folder.write("wild.csv", rows("50"));
    folder.json("complete wild.csv --split --output out.csv --sparse errors.csv");
    assert!((cell("out.csv") - 2.0).abs() < 1e-4 && (cell("errors.csv") - 48.0).abs() < 1e-4);
}
