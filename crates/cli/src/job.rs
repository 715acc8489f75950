//! What every solving command does: check the outputs, read, solve, write, print.

use std::cell::RefCell;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use planted_model::{Dataset, Groups, Problem, ProblemError, Reading};
use planted_solve::{Audit, Method, Progress, Settings, SolveError};

use crate::args::options::Options;
use crate::args::values::GroupCounts;
use crate::failure::NumericalFailure;
use crate::io::{files, input, interrupt, outputs, terminal, verbose};
use crate::render::answer::{Answer, Judgement};
use crate::render::{relaxation, report, wording};

/// What to do with the problem.
pub(crate) enum Task {
    Solve,
    CleanUp,
    Audit(Groups),
}

/// A command whose outputs are known to be writable and whose input is read.
pub(crate) struct Job<'a> {
    options: &'a Options,
    started: Instant,
    /// The values of k, if a range was given. Each then has output files of its own.
    range: Option<RangeInclusive<usize>>,
    cancel: Arc<AtomicBool>,
    notes: RefCell<Vec<String>>,
    pub(crate) dataset: Dataset,
    /// The most optimal answers to list, if they are asked for.
    pub(crate) list_optima: Option<usize>,
}

impl<'a> Job<'a> {
    /// Reads the first of `inputs`; the others are only kept from being overwritten.
    pub(crate) fn start(
        inputs: &[&Path],
        reading: &Reading,
        k: Option<GroupCounts>,
        options: &'a Options,
    ) -> Result<Self> {
        Self::start_with(inputs, reading, k, options, Ok)
    }

    /// [`Self::start`], for data that `complete` adds to from the other inputs.
    pub(crate) fn start_with(
        inputs: &[&Path],
        reading: &Reading,
        k: Option<GroupCounts>,
        options: &'a Options,
        complete: impl FnOnce(Dataset) -> Result<Dataset>,
    ) -> Result<Self> {
        let started = Instant::now();
        if options.outputs.verbose {
            verbose::show_log(started);
        }
        let range = match k {
            Some(GroupCounts::Range(first, last)) => Some(first..=last),
            _ => None,
        };
        outputs::check(inputs, &options.outputs, range.clone(), reading.kind)?;
        if let Some(threads) = options.search.threads {
            rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build_global()?;
        }
        let dataset = complete(input::read_to_solve(inputs[0], reading)?)?;
        let job = Self {
            options,
            started,
            range,
            cancel: interrupt::cancel_flag(),
            notes: RefCell::default(),
            dataset,
            list_optima: None,
        };
        job.note(&format!(
            "read {} from {}",
            input::describe(&job.dataset),
            files::input_name(inputs[0])
        ));
        (job.dataset.notes.iter()).for_each(|note| job.note(&input::worded(note)));
        Ok(job)
    }

    /// Shows a note on the input, and keeps it for the JSON.
    pub(crate) fn note(&self, note: &str) {
        self.show(note);
        self.notes.borrow_mut().push(note.to_owned());
    }

    fn show(&self, note: &str) {
        if !self.options.outputs.quiet {
            terminal::tell("note", note);
        }
    }

    /// Carries out `task` on `problem(k)`, for this `k` or for each of the range.
    pub(crate) fn finish(
        self,
        task: &Task,
        k: usize,
        problem: impl Fn(usize) -> Problem,
    ) -> Result<()> {
        let outputs = &self.options.outputs;
        let counts = self.range.clone().unwrap_or(k..=k);
        let path = |path: &Option<PathBuf>, k| {
            path.as_deref()
                .map(|path| outputs::for_k(path, self.range.as_ref().map(|_| k)))
        };
        let (largest, items) = (*counts.end(), self.dataset.names.count());
        if largest > items && self.range.is_some() && !problem(k).counts() {
            // Said now, before any time is spent on the start of the range.
            return Err(ProblemError::GroupCount { k: largest, items }.into());
        }
        self.admit_thesis_options(&problem(*counts.start()))?;
        let (mut answers, mut writes) = (Vec::new(), Vec::new());
        for k in counts.clone() {
            if let Some(path) = path(&outputs.export_sdpa, k) {
                let program = planted_solve::export(self.dataset.data.view(), &problem(k))
                    .map_err(classified)?;
                files::write(&path, |out| planted_sdp::sdpa::write(&program, out))?;
                continue;
            }
            // What one k leaves of its share goes to the later ones.
            let (begun, time_limit) = (Instant::now(), self.options.search.time_limit);
            let share =
                time_limit.saturating_sub(self.started.elapsed()) / (counts.end() - k + 1) as u32;
            let matrix_path = path(&outputs.relaxation, k);
            let for_solving = if matrix_path.is_some() {
                share / 2
            } else {
                share
            };
            let mut answer = self.solve(task, &problem(k), for_solving, k)?;
            if outputs.margins {
                writes.push(self.add_margins(&mut answer).context("--margins"));
            }
            if let Some(path) = matrix_path {
                let time_left = share.saturating_sub(begun.elapsed());
                writes.push(
                    self.add_relaxation(&mut answer, &path, time_left)
                        .context("--relaxation"),
                );
            }
            writes.push(outputs::write(
                &answer,
                [
                    &outputs.certificate,
                    &outputs.output,
                    &outputs.mask,
                    &outputs.plot,
                ]
                .map(|output| path(output, k)),
            ));
            answers.push(answer);
        }
        if let (Some(path), Some(_)) = (&outputs.plot, &self.range) {
            writes.push(outputs::write_overview(&answers, path));
        }
        // The answers took time to find, so they are shown even if a file failed.
        writes.push(self.print(&answers));
        outputs::last_failure(writes.into_iter())
    }

    /// Refuses `--relaxation` and `--margins` where they cannot work, before any time is spent.
    fn admit_thesis_options(&self, problem: &Problem) -> Result<()> {
        let (outputs, input) = (&self.options.outputs, self.dataset.data.view());
        if outputs.relaxation.is_some() {
            (planted_solve::admit_relaxation(input, problem))
                .map_err(|error| self.worded(error))
                .context("--relaxation")?;
        }
        if outputs.margins {
            (planted_solve::admit_margins(input, problem))
                .map_err(|error| self.worded(error))
                .context("--margins")?;
        }
        Ok(())
    }

    /// Whether there is an answer and no interrupt. If not, a note says that `option` is skipped.
    fn goes_on_to(&self, option: &str, answer: &mut Answer) -> bool {
        let reason = if answer.solution.groups.is_empty() {
            "there is no answer"
        } else if self.cancel.load(Ordering::Relaxed) {
            "the run was interrupted"
        } else {
            return true;
        };
        let note = format!("skipped {option}, since {reason}");
        self.show(&note);
        answer.notes.push(note);
        false
    }

    fn add_margins(&self, answer: &mut Answer) -> Result<()> {
        if self.goes_on_to("--margins", answer) {
            let (input, solution) = (self.dataset.data.view(), &answer.solution);
            let margins = planted_solve::margins(
                input,
                &solution.problem,
                &solution.groups,
                Default::default(),
            );
            answer.margins = Some(margins.map_err(classified)?);
        }
        Ok(())
    }

    fn add_relaxation(&self, answer: &mut Answer, path: &Path, time_limit: Duration) -> Result<()> {
        if !self.goes_on_to("--relaxation", answer) {
            return Ok(());
        }
        let settings = Settings {
            time_limit: Some(time_limit),
            cancel: Some(Arc::clone(&self.cancel)),
            ..self.options.search.settings()
        };
        let outputs = &self.options.outputs;
        let line = terminal::progress_line(outputs.quiet || outputs.verbose);
        line.set_message("solving the relaxation");
        let (input, solution) = (self.dataset.data.view(), &answer.solution);
        let solved = planted_solve::relax(input, &solution.problem, &settings, Default::default());
        line.finish_and_clear();
        let solved = solved.map_err(classified)?;
        ensure!(
            solved.iterations > 0,
            "no time was left for one iteration, so nothing is written; raise --time-limit"
        );
        answer.relaxation = Some(relaxation::Figures::new(&solved, &solution.groups));
        files::write(path, |out| relaxation::write(&solved, &self.dataset, out))
    }

    /// An error of the library's, with the row that it is about by name.
    fn worded(&self, error: SolveError) -> anyhow::Error {
        match error {
            SolveError::Problem(ProblemError::Row { row, fault }) => {
                anyhow!("the row `{}` {fault}", self.dataset.names.get(row))
            }
            SolveError::Problem(ProblemError::OutOfTime { .. })
                if self.cancel.load(Ordering::Relaxed) =>
            {
                anyhow!("interrupted before there was any answer")
            }
            _ => classified(error),
        }
    }

    fn solve(
        &self,
        task: &Task,
        problem: &Problem,
        time_limit: Duration,
        k: usize,
    ) -> Result<Answer<'_>> {
        let started = if self.range.is_some() {
            Instant::now()
        } else {
            self.started
        };
        let outputs = &self.options.outputs;
        let line = terminal::progress_line(outputs.quiet || outputs.verbose);
        let (shown, posed) = (line.clone(), problem.clone());
        let prefix = if self.range.is_some() {
            format!("k = {k}: ")
        } else {
            String::new()
        };
        let show = move |progress: &Progress| {
            shown.set_message(prefix.clone() + &wording::progress(&posed, progress))
        };

        let settings = Settings {
            time_limit: Some(time_limit),
            list_optima: self.list_optima,
            keep_proof: outputs.certificate.is_some(),
            cancel: Some(Arc::clone(&self.cancel)),
            progress: (!line.is_hidden()).then(|| Arc::new(show) as _),
            ..self.options.search.settings()
        };
        let input = self.dataset.data.view();
        let solved = match task {
            Task::Solve => {
                planted_solve::solve(input, problem, &settings).map(|solution| (solution, None))
            }
            Task::CleanUp => {
                planted_solve::clean_up(input, problem, &settings).map(|solution| (solution, None))
            }
            Task::Audit(groups) => planted_solve::audit(input, problem, groups, &settings).map(
                |Audit {
                     value,
                     gap,
                     status,
                     moved,
                     solution,
                 }| {
                    (
                        solution,
                        Some(Judgement {
                            value,
                            gap,
                            status,
                            moved,
                        }),
                    )
                },
            ),
        };
        line.finish_and_clear();
        let (solution, labels) = solved.map_err(|error| self.worded(error))?;
        let silhouette = || planted_solve::silhouette(input, problem, &solution.groups);
        let silhouette = self.range.as_ref().and_then(|_| silhouette());
        solution.notes.iter().for_each(|note| self.show(note));
        Ok(Answer {
            dataset: &self.dataset,
            notes: [&self.notes.borrow()[..], &solution.notes].concat(),
            is_listing: self.list_optima.is_some(),
            keeps_proof: settings.keep_proof,
            solution,
            labels,
            silhouette,
            relaxation: None,
            margins: None,
            seconds: started.elapsed().as_micros() as f64 / 1e6,
        })
    }

    fn print(&self, answers: &[Answer]) -> Result<()> {
        if self.cancel.load(Ordering::Relaxed) && !answers.is_empty() {
            self.show("interrupted; this is the best answer and bound so far");
        }
        let outputs = &self.options.outputs;
        match (answers, &self.range) {
            ([], _) => Ok(()),
            _ if outputs::takes_standard_output(outputs) => {
                for answer in answers {
                    self.show(&answer.headline());
                    answer.thesis_lines().for_each(|line| self.show(&line));
                }
                Ok(())
            }
            ([answer], None) if outputs.json => terminal::print_json(&answer.json()),
            _ if outputs.json => {
                terminal::print_json(&answers.iter().map(Answer::json).collect::<Vec<_>>())
            }
            (_, Some(range)) => terminal::print(report::range(*range.start(), answers)),
            ([answer, ..], None) => terminal::print(report::one(answer)),
        }
    }
}

fn classified(error: SolveError) -> anyhow::Error {
    match error {
        SolveError::Numerical(_) | SolveError::Undecided => {
            NumericalFailure(error.to_string()).into()
        }
        SolveError::TooLarge {
            reason,
            instead: Method::FirstOrder,
        } => {
            anyhow!("{reason}; `--method first-order` solves the same relaxation")
        }
        SolveError::TooLarge { reason, .. } => anyhow!("{reason}; `--method auto` takes any size"),
        SolveError::Problem(ProblemError::OutOfTime { .. }) => {
            anyhow!("{error}; raise --time-limit")
        }
        _ => error.into(),
    }
}
