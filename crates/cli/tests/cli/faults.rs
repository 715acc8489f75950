//! Full disks, bad paths, closed pipes and Ctrl-C.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::{FRIENDS, Folder, binary, random_graph, random_points};

#[test]
fn an_output_that_cannot_be_written_stops_the_run_before_it_reads() {
    let folder = Folder::new();
    symlink("friends.csv", folder.path("alias.csv")).unwrap();
    fs::hard_link(folder.path("friends.csv"), folder.path("twin.csv")).unwrap();
    let before = folder.files();
    for (arguments, cause) in [
        (
            "clique absent.clq --output nowhere/groups.csv",
            "cannot write nowhere/groups.csv",
        ),
        ("clique absent.clq --certificate .", "it is a folder"),
        (
            "clique friends.csv --output ./friends.csv",
            "it is an input",
        ),
        (
            "clique friends.csv --certificate alias.csv",
            "it is an input",
        ),
        ("clique friends.csv --plot twin.csv", "it is an input"),
        (
            "cluster points.csv --labels court.csv --output court.csv",
            "it is an input",
        ),
        (
            "clique friends.csv --output both --certificate ./both",
            "two outputs",
        ),
    ] {
        folder.fails(arguments, 2, cause);
    }
    assert_eq!(
        (folder.files(), &*folder.read("friends.csv")),
        (before, FRIENDS)
    );
}

#[test]
fn a_full_disk_leaves_the_old_file_and_still_shows_the_answer() {
    let folder = Folder::new();
    folder.write("graph.svg", "old");
    let before = folder.files();
    // A limit on the size of files fails a write part of the way through, as a full disk does.
    let script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" clique friends.csv --plot graph.svg";
    let output = Command::new("sh")
        .current_dir(&folder.0)
        .args(["-c", script])
        .arg(binary())
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write graph.svg"));
    assert!(output.stdout.starts_with(b"optimal: a clique of 4"));
    assert_eq!(
        (folder.files(), &*folder.read("graph.svg")),
        (before, "old")
    );
}

#[test]
fn a_replaced_file_keeps_its_link_and_its_permissions() {
    let folder = Folder::new();
    folder.write("private.csv", "old");
    fs::set_permissions(
        folder.path("private.csv"),
        fs::Permissions::from_mode(0o600),
    )
    .unwrap();
    symlink("private.csv", folder.path("link.csv")).unwrap();
    folder.text("clique friends.csv --output link.csv");
    assert!(
        folder.path("link.csv").is_symlink()
            && folder.read("private.csv").starts_with("item,group")
    );
    assert_eq!(
        folder
            .path("private.csv")
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o600
    );
}

#[test]
fn closed_pipes_are_no_failure() {
    for arguments in [&["clique", "-"][..], &["clique", "-", "--certificate", "-"]] {
        let mut command = Command::new(binary());
        let mut child = command
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        drop((child.stdout.take(), child.stderr.take()));
        child
            .stdin
            .take()
            .unwrap()
            .write_all(FRIENDS.as_bytes())
            .unwrap();
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn ctrl_c_gives_the_best_answer_so_far_with_its_proof() {
    let folder = Folder::new();
    folder.write("hard.txt", random_graph(400, 0.9));
    let mut command = Command::new(binary());
    command
        .current_dir(&folder.0)
        .args("clique hard.txt --json --time-limit inf -c proof.json".split(' '));
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // The first note comes once the input is read.
    let mut notes = BufReader::new(child.stderr.take().unwrap()).lines();
    notes.next();
    assert!(
        Command::new("sh")
            .args(["-c", "kill -INT $0", &child.id().to_string()])
            .status()
            .unwrap()
            .success()
    );
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && notes.any(|note| note.unwrap().contains("interrupted")));
    let answer: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(answer["status"], "bounded");
    assert_eq!(
        folder.json("verify hard.txt proof.json")["bound"],
        answer["certified_bound"]
    );
}

#[test]
fn no_time_at_all_still_gives_an_answer_and_a_bound() {
    let folder = Folder::new();
    folder.write("hard.txt", random_graph(200, 0.9));
    folder.write("cloud.csv", random_points(200));
    for arguments in [
        "clique hard.txt",
        "biclique hard.txt",
        "disjoint-cliques hard.txt -k 3",
        "cluster cloud.csv -k 4",
    ] {
        let answer = folder.json(&format!("{arguments} --time-limit 0 -c proof.json"));
        assert!(
            answer["status"] == "bounded" && answer["value"].as_f64() > Some(0.0),
            "{answer}"
        );
        let verdict = folder.json(&format!(
            "verify {} proof.json",
            arguments.split(' ').nth(1).unwrap()
        ));
        assert_eq!(verdict["bound"], answer["certified_bound"]);
    }
}
