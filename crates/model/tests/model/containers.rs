//! Encodings, workbooks and arrays.

use std::io::{Cursor, Write};

use planted_model::{Choice, Data, Graph, Kind, ReadErrorKind, Reading, read_labels, reread};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::{accepted, labels, names, numbers, reading, refused};

fn archive(parts: &[(String, String)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        let options = SimpleFileOptions::default();
        zip.start_file(name, options).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A workbook of named sheets, each given as `CELL=VALUE` for its cells.
pub(crate) fn workbook(sheets: &[(&str, &str)]) -> Vec<u8> {
    const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let cell = |cell: &str| match cell.split_once('=').unwrap() {
        (place, value) if value.parse::<f64>().is_ok() => {
            format!("<c r=\"{place}\"><v>{value}</v></c>")
        }
        (place, text) => format!("<c r=\"{place}\" t=\"inlineStr\"><is><t>{text}</t></is></c>"),
    };
    let relation = |id, kind, target: &str| {
        format!("<Relationship Id=\"r{id}\" Type=\"{RELATIONS}/{kind}\" Target=\"{target}\"/>")
    };
    let (mut list, mut relations, mut parts) = (String::new(), String::new(), Vec::new());
    for (id, (name, cells)) in sheets.iter().enumerate() {
        list += &format!("<sheet name=\"{name}\" sheetId=\"{id}\" r:id=\"r{id}\"/>");
        relations += &relation(id, "worksheet", &format!("worksheets/{id}.xml"));
        let cells: String = cells.split_whitespace().map(cell).collect();
        parts.push((
            format!("xl/worksheets/{id}.xml"),
            format!("<worksheet><sheetData><row>{cells}</row></sheetData></worksheet>"),
        ));
    }
    let root = relation(0, "officeDocument", "xl/workbook.xml");
    parts.extend([
        (
            "_rels/.rels".into(),
            format!("<Relationships>{root}</Relationships>"),
        ),
        (
            "xl/workbook.xml".into(),
            format!("<workbook xmlns:r=\"{RELATIONS}\"><sheets>{list}</sheets></workbook>"),
        ),
        (
            "xl/_rels/workbook.xml.rels".into(),
            format!("<Relationships>{relations}</Relationships>"),
        ),
    ]);
    archive(&parts)
}

pub(crate) fn array(code: &str, is_fortran: bool, shape: &str, bytes: &[u8]) -> Vec<u8> {
    let order = if is_fortran { "True" } else { "False" };
    let header = format!("{{'descr': '{code}', 'fortran_order': {order}, 'shape': {shape}, }}\n");
    [
        b"\x93NUMPY\x01\x00",
        &(header.len() as u16).to_le_bytes()[..],
        header.as_bytes(),
        bytes,
    ]
    .concat()
}

pub(crate) const SHEET: &str =
    "B1=Survey B3=name C3=x D3=y B4=Lee,Al C4=1.5 D4=-2 B6=Bo C6=3 D6=0.1";

#[test]
fn a_sheet_is_a_table_whose_lines_are_its_rows() {
    let points = reading(Kind::Points);
    let dataset = accepted(
        workbook(&[("Empty", ""), ("Notes", "A1=hello"), ("Data", SHEET)]),
        &points,
    );
    assert_eq!(numbers(&dataset), [[1.5, -2.0], [3.0, 0.1]]);
    assert_eq!(names(&dataset), ["Lee,Al", "Bo"]);
    assert_eq!(dataset.reading.dropped_rows, [2]);
    refused(
        workbook(&[("Data", &format!("{SHEET} B7=Cy C7=£4 D7=1"))]),
        &points,
        "line 7: column 3",
    );

    let several = workbook(&[("Notes", "A1=1"), ("Data", SHEET)]);
    let error = refused(&several, &points, "`Notes`, `Data`");
    assert_eq!(error.remedies[0].choice, Choice::Sheet);
    let on = |sheet: &str| Reading {
        sheet: Some(sheet.into()),
        ..reading(Kind::Points)
    };
    assert_eq!(accepted(&several, &on("data")).data, dataset.data);
    refused(&several, &on("Other"), "no sheet is called `Other`");
    refused("1,2\n3,4\n", &on("Data"), "not a workbook");
}

#[test]
fn workbooks_and_arrays_past_the_limits_are_refused() {
    let files = [
        archive(&[("xl/workbook.xml".into(), " ".repeat(100 << 20))]),
        workbook(&[("Far", "A1=1 XFD1048576=2")]),
        array("<f8", false, "(4000000000, 4000)", &[]),
    ];
    for file in files {
        assert_eq!(
            refused(file, &reading(Kind::Points), "limit").kind,
            ReadErrorKind::TooLarge
        );
    }
}

#[test]
fn arrays_are_read_in_any_order_and_type() {
    let files = [
        array(
            "<f8",
            false,
            "(3, 2)",
            &[1.0, 2.0, 1.0, 3.0, 2.0, 4.0]
                .map(f64::to_le_bytes)
                .concat(),
        ),
        array(
            ">f4",
            true,
            "(3, 2)",
            &[1.0, 1.0, 2.0, 2.0, 3.0, 4.0]
                .map(f32::to_be_bytes)
                .concat(),
        ),
        array("|u1", false, "(3, 2)", &[1, 2, 1, 3, 2, 4]),
    ];
    for file in &files {
        assert_eq!(
            numbers(&accepted(file, &reading(Kind::Points))),
            [[1.0, 2.0], [1.0, 3.0], [2.0, 4.0]]
        );
        let path = Graph::try_from_edges(4, [(0, 1), (0, 2), (1, 3)]).unwrap();
        assert_eq!(accepted(file, &Reading::default()).data, Data::Graph(path));
        refused(&file[..file.len() - 1], &reading(Kind::Points), "cut short");
    }
    let vector = array("|i1", false, "(4,)", &[0, 255, 0, 1]);
    let labels = read_labels(&vector[..], "labels", &labels::items()).unwrap();
    assert_eq!(labels.groups, [vec![0, 2], vec![3]]);
    refused(
        array("|O", false, "(1,)", &[0; 8]),
        &reading(Kind::Points),
        "type",
    );
    refused(
        array("|u1", false, "(1, 1, 1)", &[0]),
        &reading(Kind::Points),
        "3 dimensions",
    );
}

#[test]
fn invalid_bytes_stop_the_run_unless_the_encoding_is_named() {
    let latin = b"Al,Bo\nBo,M\xfcller\nAl,M\xf6ller\n";
    let in_encoding = |label: &str| Reading {
        encoding: Some(label.into()),
        ..Reading::default()
    };
    let error = refused(
        latin,
        &Reading::default(),
        "line 2: the text is not valid UTF-8",
    );
    assert_eq!(error.remedies[0].choice, Choice::Encoding);
    let dataset = accepted(latin, &in_encoding("latin1"));
    assert_eq!(names(&dataset), ["Al", "Bo", "Möller", "Müller"]);
    assert_eq!(
        reread(&latin[..], "input", &Reading::default())
            .unwrap()
            .data,
        dataset.data
    );
    refused(
        b"a,b\nb,\x82\n",
        &in_encoding("shift_jis"),
        "line 2: the text is not valid Shift_JIS",
    );
    refused(
        b"\xff\xfea\0,\0\x00\xd8\n\0",
        &Reading::default(),
        "line 1: the text is not valid UTF-16LE",
    );
    refused(latin, &in_encoding("klingon"), "no encoding is called");
}

#[test]
fn other_formats_are_refused_by_name() {
    let cases = [
        (
            archive(&[("content.xml".into(), String::new())]),
            "OpenDocument",
        ),
        (archive(&[("arr_0.npy".into(), String::new())]), ".npz"),
        (b"PAR1\x15\x04".to_vec(), "Parquet"),
        (b"\xd0\xcf\x11\xe0\xa1".to_vec(), ".xls"),
        (b"/* igraph */\ngraph {\n  0 -- 1;\n}\n".to_vec(), "DOT"),
        (b"LEDA.GRAPH\nstring\nvoid\n-2\n".to_vec(), "LEDA"),
        (
            b"c igraph\np max 2 1\nn 1 s\nn 2 t\na 1 2 1\n".to_vec(),
            "flow",
        ),
        (
            b"@relation iris\n@attribute x real\n@data\n1\n".to_vec(),
            "ARFF",
        ),
        (b"{\"nodes\": []}".to_vec(), "JSON"),
        (b"<?xml version=\"1.0\"?>\n<svg/>".to_vec(), "XML"),
    ];
    for (file, name) in cases {
        refused(file, &Reading::default(), name);
    }
}
