use planted_model::{Kind, NoteKind, Reading};

use crate::{accepted, as_saved, names, numbers, reading, refused};

pub(crate) const TABLES: &[&str] = &[
    "1.5,-2\n3,4.25\n.5,6\n",
    "x,y\n1.5,-2\n3,4.25\n0.5,6e0\n",
    "3 2\n1.5 -2\n  3   4.25\n0.5\t6\n",
    "1.5\t-2\n3\t\t4.25\n0.5\t6\n",
    "sep=;\nx;y;\n1,5;-2;\n3;4,25;\n0,5;6;\n;;\n",
    "1,5 -2\n3 4,25\n0,5 6\n",
    "# made by numpy\n1.5 -2\n3 4.25\n0.5 6\n",
    "My survey, 2020\n\nname,x,y\n,cm,kg\n\"Lee, Al\",1.5,-2\n\"Bo\nBo\", 3, 4.25\nCy,\"0.5\",6\nTotal,5,8.25\n",
    "Rows:,3,\n,,\nname,x,y\na,1.5,-2\nb,3,4.25\nc,0.5,6\n",
    "\"x\" \"y\"\n\"a\" 1.5 -2\n\"b\" 3 4.25\n\"c\" 0.5 6\n",
    "x,unused,y,day\n1.5,,-2,2024-01-02\n3,,4.25,2024-01-03\n0.5,,6,2024-01-04\n",
    ",x,y,Total\n0,1.5,-2,-0.5\n1,3,4.25,7.25\n2,0.5,6,6.5\nMean,1.67,2.75,4.42\nSD,1.3,4.2,4.3\nSource: a survey\n",
    "area,name,x,y\n,,-,-\nN,a,1.5,-2\nN,b,3,4.25\nN,Subtotal,4.5,2.25\nS,c,0.5,6\nS,Subtotal,0.5,6\nGrand Total,,5,8.25\n",
    "sample,0.1,0.25\na,1.5,-2\nb,3,4.25\nc,0.5,6\n",
    "id,x,y\n1A,1.5,-2\n2B,3,4.25\n3C,0.5,6\n",
    "grade,x,y\ngood,1.5,-2\naverage,3,4.25\ngood,0.5,6\n",
    "NAME: fixed\nFIXED_EDGES_SECTION\n1 2\n-1\nNODE_COORD_SECTION\n1 1.5 -2\n2 3 4.25\n3 0.5 6\n",
    "NAME: three\nDIMENSION : 3\nNODE_COORD_SECTION\n001 1.5 -2\n002 3 4.25\n003 0.5 6\nEOF\n",
];

fn with_columns(columns: &str) -> Reading {
    Reading {
        columns: Some(columns.into()),
        ..reading(Kind::Points)
    }
}

#[test]
fn every_layout_gives_the_same_points() {
    for file in TABLES.iter().flat_map(|text| as_saved(text)) {
        let points = numbers(&accepted(&file, &reading(Kind::Points)));
        assert_eq!(
            points,
            [[1.5, -2.0], [3.0, 4.25], [0.5, 6.0]],
            "{}",
            String::from_utf8_lossy(&file)
        );
    }
}

#[test]
fn whatever_is_passed_over_gets_a_note() {
    let file = "# by hand\nSurvey\nname,kind,x,y,sum\na,p,1,2,3\n,,,,\nb,p,3,5,8\nTotal,,4,7,11\n";
    let notes = [
        "passed over as comments: line 1",
        "passed over as not being data: line 2",
        "passed over as empty: line 5",
        "passed over as totals: line 7",
        "passed over as text: column 2 (`kind`)",
        "passed over as totals: column 5 (`sum`)",
    ];
    let found = accepted(file, &reading(Kind::Points)).notes;
    assert_eq!(
        Vec::from_iter(found.iter().map(|note| &note.message)),
        notes
    );
    assert!(found.iter().all(|note| note.kind == NoteKind::PassedOver));
}

#[test]
fn thousands_separators_count_where_the_decimal_mark_is_certain() {
    for file in [
        "x;y\n1.234,5;2\n3;4.000\n",
        "x,y\n\"1,234.5\",2\n3,\"4,000\"\n",
    ] {
        assert_eq!(
            numbers(&accepted(file, &reading(Kind::Points))),
            [[1234.5, 2.0], [3.0, 4000.0]]
        );
    }
}

#[test]
fn a_first_row_is_a_size_only_if_it_fits() {
    let points = numbers(&accepted("7 2\n1 5\n3 4\n", &reading(Kind::Points)));
    assert_eq!(points, [[7.0, 2.0], [1.0, 5.0], [3.0, 4.0]]);
    let as_data = Reading {
        header: Some(false),
        ..reading(Kind::Points)
    };
    assert_eq!(numbers(&accepted("2 2\n1 5\n3 4\n", &as_data)).len(), 3);
    refused(
        "7 3\n1 5 2\n3 4 2\n",
        &reading(Kind::Points),
        "declares `7` points, but 2 follow",
    );
}

#[test]
fn ids_and_classes_stop_the_run_with_the_columns_to_paste() {
    let rows = |row: fn(usize) -> String| (0..12).map(row).collect::<String>();
    let cases = [
        (rows(|i| format!("{},0.{i},1.{i}\n", i + 1)), "2-3"),
        (
            rows(|i| format!("{},0.{i},1.{i}\n", 90_000 + 37 * i * i)),
            "2-3",
        ),
        (rows(|i| format!("0.{i},1.{i},{}\n", i % 3)), "1-2"),
        ("x,patient_id,y\n0.5,17,1\n0.25,4,2\n".to_owned(), "1,3"),
        ("customerid,x,y\n17,0.5,1\n4,0.25,2\n".to_owned(), "2-3"),
        ("# id,x,y\n17,0.5,1\n4,0.25,2\n".to_owned(), "2-3"),
    ];
    for (file, columns) in cases {
        refused(
            &file,
            &reading(Kind::Points),
            &format!("`Columns({columns:?})`"),
        );
        assert_eq!(
            numbers(&accepted(&file, &with_columns(columns)))[0].len(),
            2
        );
        assert_eq!(numbers(&accepted(&file, &with_columns("all")))[0].len(), 3);
    }
    let whole_measurements = rows(|i| format!("{},{}\n", i * i, 40 - 3 * i));
    assert_eq!(
        numbers(&accepted(whole_measurements, &reading(Kind::Points))).len(),
        12
    );
}

#[test]
fn columns_are_picked_by_name_or_number() {
    let file = "id,Sepal Length,b,c\n7,1,2,3\n9,4,5,6\n";
    let dataset = accepted(file, &with_columns("c, sepal_length"));
    assert_eq!(numbers(&dataset), [[3.0, 1.0], [6.0, 4.0]]);
    assert_eq!(names(&dataset), ["7", "9"]);
    refused(file, &with_columns("d"), "no column is called `d`");
    refused(file, &with_columns("2-5"), "the columns are 1 to 4");
    refused(file, &with_columns("2,2"), "twice");
}

#[test]
fn missing_values_are_named_or_dropped() {
    let dropping = Reading {
        drop_missing: true,
        ..reading(Kind::Points)
    };
    let named = "name,x,y\nNiue,NA,NA\nb,1,2\nc,,3\nd,4,5\ne,7,7\n";
    refused(
        named,
        &reading(Kind::Points),
        "`Niue` (line 2), `c` (line 4); choose `DropMissing`",
    );
    let dataset = accepted(named, &dropping);
    assert_eq!(names(&dataset), ["b", "d", "e"]);
    assert_eq!(dataset.reading.dropped_rows, [1, 3]);
    assert_eq!(names(&accepted("1,2\n?,3\n4,5\n", &dropping)), ["1", "3"]);
}

#[test]
fn doubtful_tables_are_not_guessed_at() {
    let cases = [
        ("1,0.5,0.2\n0.5,1,0.1\n0.2,0.1,1\n", "square and symmetric"),
        ("0,1\n0.5,0.25\n1.5,2.5\n", "`Header(true)`"),
        (
            "land,2019,2020\na,1999,2001\nb,2003,2005\n",
            "`Header(true)`",
        ),
        (
            "x,y\n1,2\n3,about 4\n5,6\n",
            "line 3: column 2 (`y`) is `about 4`",
        ),
        ("x,y\n1,2\n3,inf\n5,6\n", "line 3"),
        (
            "x;y\n1,234;2\n5,678;4\n9,123;1\n",
            "line 2: column 1 (`x`) is `1,234`",
        ),
        ("x,y\n$1,2\n$3,4\n$5,1\n", "line 2: column 1"),
        (
            "x,y\n1,12 kg\n2,500 g\n3,7 kg\n",
            "line 2: column 2 (`y`) is `12 kg`",
        ),
        (
            "x,y\n1,USD 12\n2,USD 5\n",
            "line 2: column 2 (`y`) is `USD 12`",
        ),
        (
            "name,x\nBP,5\nShell,7\nEni,2\nTotal,9\n",
            "line 5: `Total` may sum up other rows",
        ),
        ("x,y\n1,2\n3,4\n9,9\n13,15\n", "line 5: this row is the sum"),
        (
            "name,x,y\na,1,2\n#b,oops,3\nc,4,5\nd,5,1\n",
            "line 3: column 2",
        ),
        ("1 2 3\n4 5\n6 7 8\n", "line 2: the row has 2 cells"),
        ("1,2\n3,4,5\n6,7\n", "line 2: the row has 3 cells"),
        ("x,y\n", "no rows"),
        ("p edge 2 1\ne 1 2\n", "not a table of points"),
    ];
    for (file, cause) in cases {
        refused(file, &reading(Kind::Points), cause);
    }
}
