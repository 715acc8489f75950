//! Full disks, bad paths, closed pipes, signals and caps on memory.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::os::fd::FromRawFd;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::ptr::null_mut;
use std::time::Duration;

use assert_cmd::assert::Assert;
use serde_json::Value;

use crate::{FRIENDS, Folder, binary, random_graph, random_points};

/// A shell that runs `script` in the folder, with the program as `$0`.
fn shell(folder: &Folder, script: &str) -> Command {
    let mut command = Command::new("sh");
    command
        .current_dir(&folder.0)
        .args(["-c", script])
        .arg(binary());
    command
}

/// Runs `script` to its end. A run that hangs is killed, and so fails its test.
fn run(folder: &Folder, script: &str) -> Assert {
    assert_cmd::Command::from_std(shell(folder, script))
        .timeout(Duration::from_secs(120))
        .assert()
}

fn errors(outcome: &Assert) -> String {
    String::from_utf8_lossy(&outcome.get_output().stderr).into_owned()
}

fn send(signal: i32, child: &Child) {
    // SAFETY: it takes no pointer, and the id is still the child's, which has not been waited for.
    assert_eq!(unsafe { libc::kill(child.id() as i32, signal) }, 0);
}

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
    let output = shell(&folder, script).output().unwrap();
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
fn a_signal_gives_the_best_answer_so_far_with_its_proof() {
    let folder = Folder::new();
    folder.write("hard.txt", random_graph(400, 0.9));
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
        let mut command = shell(
            &folder,
            "exec $0 clique hard.txt --json --time-limit inf -c proof.json",
        );
        let heed_hang_ups = || {
            // SAFETY: the default action is always valid.
            unsafe { libc::signal(libc::SIGHUP, libc::SIG_DFL) };
            Ok(())
        };
        // The tests themselves may run under `nohup`.
        // SAFETY: `signal` may be called between a fork and an exec.
        unsafe { command.pre_exec(heed_hang_ups) };
        let mut child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        // The first note comes once the input is read.
        let mut notes = BufReader::new(child.stderr.take().unwrap()).lines();
        notes.next();
        send(signal, &child);
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && notes.any(|note| note.unwrap().contains("interrupted")));
        let answer: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(answer["status"], "bounded");
        assert_eq!(
            folder.json("verify hard.txt proof.json")["bound"],
            answer["certified_bound"]
        );
    }
}

#[test]
fn a_run_that_is_terminated_while_it_writes_leaves_no_file() {
    let folder = Folder::new();
    let before = folder.files();
    // The hang-up is ignored, as `nohup` asks, so the status is that of the second signal.
    let script = "trap '' HUP; exec $0 generate clique -N 6000 -n 10 --output large.clq";
    let mut child = shell(&folder, script).spawn().unwrap();
    let is_being_written =
        |file: &PathBuf| !before.contains(file) && file.metadata().is_ok_and(|file| file.len() > 0);
    while !folder.files().iter().any(is_being_written) {
        assert_eq!(child.try_wait().unwrap(), None);
    }
    send(libc::SIGHUP, &child);
    send(libc::SIGTERM, &child);
    assert_eq!(child.wait().unwrap().code(), Some(128 + libc::SIGTERM));
    assert_eq!(folder.files(), before);
}

#[test]
fn a_descriptor_is_written_where_the_shell_left_it() {
    let folder = Folder::new();
    symlink("/dev/stdout", folder.path("link.csv")).unwrap();
    let groups = folder.text("clique friends.csv --output -");
    let mut redirections = vec![
        "/dev/stdout >>",
        "/dev/stderr 2>>",
        "/dev/fd/7 7>>",
        "link.csv >>",
    ];
    redirections.extend(cfg!(target_os = "linux").then_some("/proc/self/fd/7 7>>"));
    for redirection in redirections {
        folder.write("log", "earlier\n");
        run(
            &folder,
            &format!("$0 clique friends.csv -q --output {redirection} log"),
        )
        .success();
        assert!(
            folder
                .read("log")
                .starts_with(&format!("earlier\n{groups}")),
            "{redirection}"
        );
    }
    for closed in ["/dev/fd/3 3>&-", "/dev/fd/3 3< log"] {
        let outcome = run(
            &folder,
            &format!("$0 clique friends.csv -c proof --output {closed}"),
        );
        assert!(errors(&outcome.code(2)).contains("not open for writing"));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn each_failed_output_is_told_and_the_others_are_written() {
    let folder = Folder::new();
    let script =
        "$0 clique friends.csv -c /dev/full --output groups.csv --plot /dev/fd/7 7> /dev/full";
    let said = errors(&run(&folder, script).code(2));
    assert!(
        said.contains("error: cannot write /dev/full")
            && said.contains("error: cannot write /dev/fd/7")
    );
    assert_eq!(
        folder.read("groups.csv"),
        folder.text("clique friends.csv --output -")
    );
}

#[test]
fn invisible_characters_in_names_are_spelled_out() {
    let folder = Folder::new();
    let (reversed, tagged, joined) = ("a\u{202e}b\u{2066}", "c\u{e0041}d", "می\u{200c}روم");
    folder.write(
        "names.csv",
        format!("source,target\n{reversed},{tagged}\n{tagged},{joined}\n{joined},{reversed}\n"),
    );
    let (text, json) = (
        folder.text("clique names.csv"),
        folder.text("clique names.csv --json"),
    );
    let screen = on_a_terminal(&folder, "$0 clique names.csv -q --output -");
    for shown in [&text, &json, &screen] {
        assert!(
            !shown.contains(['\u{202e}', '\u{2066}', '\u{e0041}']),
            "{shown:?}"
        );
        assert!(
            shown.contains("202e") && shown.contains(joined),
            "{shown:?}"
        );
    }
    let parsed = serde_json::from_str::<Value>(&json).unwrap().to_string();
    let file = folder.text("clique names.csv --output -");
    for exact in [parsed, file] {
        assert!(exact.contains(reversed) && exact.contains(tagged));
    }
}

/// The few lines that `script` writes when its standard output is a terminal.
fn on_a_terminal(folder: &Folder, script: &str) -> String {
    let (mut screen, mut device) = (0, 0);
    // SAFETY: the name and the settings may be null, and on success both descriptors are ours alone.
    let (mut screen, mut device) = unsafe {
        assert_eq!(
            libc::openpty(&mut screen, &mut device, null_mut(), null_mut(), null_mut()),
            0
        );
        (File::from_raw_fd(screen), File::from_raw_fd(device))
    };
    let status = shell(folder, script)
        .stdout(device.try_clone().unwrap())
        .status();
    assert!(status.unwrap().success());
    device.write_all(b"\0").unwrap();
    let mut shown = Vec::new();
    BufReader::new(&mut screen)
        .read_until(0, &mut shown)
        .unwrap();
    String::from_utf8(shown).unwrap()
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn small_runs_give_their_answer_under_a_cap_on_memory() {
    use planted_linalg::openblas::Threading;

    let folder = Folder::new();
    folder.write(
        "pentagon.dat-s",
        include_str!("../../../../examples/pentagon.dat-s"),
    );
    // The OpenMP build holds one buffer more than the others.
    let tight = if Threading::of_library() == Threading::OpenMp {
        350 << 10
    } else {
        210 << 10
    };
    for (kind, kibibytes) in [
        ("v", tight),
        ("d", tight),
        ("v", 1_000_000),
        ("v", 4_000_000),
    ] {
        for arguments in [
            "cluster court.csv --similarity -k 2 -c proof",
            "verify court.csv proof",
            "cluster points.csv -k 2 --threads 2",
            "clique friends.csv",
            "sdp pentagon.dat-s",
        ] {
            let script = format!("ulimit -{kind} {kibibytes}; exec $0 {arguments} --json");
            let outcome = run(&folder, &script).success();
            let answer: Value = serde_json::from_slice(&outcome.get_output().stdout).unwrap();
            assert_eq!(answer["status"], "optimal", "{script}");
        }
    }
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn a_stage_that_does_not_fit_is_skipped_and_the_answer_kept() {
    let folder = Folder::new();
    folder.write("cloud.csv", crate::random_points(7000));
    let script =
        "ulimit -v 500000; exec $0 cluster cloud.csv -k 3 --objective mean-weight -c proof --json";
    let answer: Value =
        serde_json::from_slice(&run(&folder, script).success().get_output().stdout).unwrap();
    assert_eq!(answer["stopped_by"], "memory");
    assert_eq!(
        folder.json("verify cloud.csv proof")["value"],
        answer["value"]
    );

    // As a matrix this would take 800 MB.
    folder.write(
        "sparse.mtx",
        "%%MatrixMarket matrix coordinate real symmetric\n10000 10000 2\n2 1 0.5\n4 3 1\n",
    );
    let script = "ulimit -v 700000; exec $0 cluster sparse.mtx --similarity -k 2 --threads 2";
    let output = run(&folder, script).success().get_output().clone();
    assert!(String::from_utf8_lossy(&output.stdout).contains("2 groups with mean weight 1.5"));
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn a_run_without_the_memory_that_it_needs_is_refused_in_plain_words() {
    let folder = Folder::new();
    folder.write(
        "pentagon.dat-s",
        include_str!("../../../../examples/pentagon.dat-s"),
    );
    let before = folder.files();
    for (script, cause) in [
        (
            "ulimit -d 100000; exec $0 sdp pentagon.dat-s -o solution",
            "OpenBLAS",
        ),
        (
            "ulimit -v 200000; exec $0 sdp /dev/zero -o solution",
            "out of memory",
        ),
    ] {
        let said = errors(&run(&folder, script).code(2));
        assert!(said.contains(cause) && said.lines().count() == 1, "{said}");
    }
    assert_eq!(folder.files(), before);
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

#[test]
fn a_limit_on_file_size_is_an_error_and_leaves_no_file() {
    let folder = Folder::new();
    folder.write("many.csv", random_points(2000));
    let before = folder.files();
    let script = "ulimit -f 1; exec $0 cluster many.csv -k 2 --no-proof --output groups.csv";
    let outcome = run(&folder, script).code(2);
    assert!(errors(&outcome).contains("cannot write groups.csv"));
    assert_eq!(folder.files(), before);
}
