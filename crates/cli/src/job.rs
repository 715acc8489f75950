//! What every solving command does: check the outputs, read, solve, write, print.

use std::cell::RefCell;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use planted_model::{Dataset, Problem, ProblemError, Reading};
use planted_report::{Report, Task, relaxation, text, wording};
use planted_solve::{Progress, Settings, SolveError};

use crate::args::options::{Options, Outputs, Reliance};
use crate::args::values::GroupCounts;
use crate::failure::NumericalFailure;
use crate::io::{files, input, interrupt, outputs, terminal, verbose};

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
    pub(crate) top: Option<usize>,
    pub(crate) reliance: Reliance,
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
            top: None,
            reliance: Reliance::default(),
        };
        job.note(&format!(
            "read {} from {}",
            job.dataset.describe(),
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
        self.admit_thesis_options(&problem(k))?;
        let Reliance {
            stability,
            cost_of_constraints,
        } = self.reliance;
        ensure!(
            !cost_of_constraints || problem(k).unconstrained().is_some(),
            "--cost-of-constraints needs limits on sizes or loads, or links"
        );
        if let Some(note) = input::subject(&self.dataset).warning(&problem(k)) {
            self.note(&note);
        }
        let (mut reports, mut writes) = (Vec::new(), Vec::new());
        for k in counts.clone() {
            if let Some(path) = path(&outputs.export_sdpa, k) {
                let program =
                    self.worded(planted_solve::export(self.dataset.data.view(), &problem(k)))?;
                files::write(&path, |out| planted_sdp::sdpa::write(&program, out))?;
                continue;
            }
            // What one k leaves of its share goes to the later ones.
            let (begun, time_limit) = (Instant::now(), self.options.search.time_limit());
            let share =
                time_limit.saturating_sub(self.started.elapsed()) / (largest - k + 1) as u32;
            let matrix_path = path(&outputs.relaxation, k);
            let mut stages = 1 + [
                matrix_path.is_some(),
                stability.is_some(),
                cost_of_constraints,
            ]
            .map(u32::from)
            .iter()
            .sum::<u32>();
            let mut next_limit = || {
                stages -= 1;
                share.saturating_sub(begun.elapsed()) / (stages + 1)
            };
            let mut report = self.solve(task, &problem(k), next_limit(), k)?;
            if cost_of_constraints && self.goes_on_to("--cost-of-constraints", &mut report) {
                let (input, it) = (self.dataset.data.view(), &report.solution);
                let cost = |settings| {
                    planted_solve::constraint_cost(
                        input,
                        &it.problem,
                        [it.value, it.bound],
                        &settings,
                    )
                };
                writes.push(
                    self.stage("solving without the constraints", next_limit(), cost)
                        .map(|cost| report.constraint_cost = Some(cost)),
                );
            }
            if let Some(slack) = stability.filter(|_| self.goes_on_to("--stability", &mut report)) {
                let study = |settings| {
                    planted_solve::stability(
                        self.dataset.data.view(),
                        &report.certificate(),
                        slack,
                        &settings,
                    )
                };
                writes.push(
                    self.stage("bounding the stability", next_limit(), study)
                        .map(|it| report.solution.details.stability = Some(it)),
                );
            }
            if outputs.margins && self.goes_on_to("--margins", &mut report) {
                writes.push(self.add_margins(&mut report).context("--margins"));
            }
            if let Some(path) = matrix_path.filter(|_| self.goes_on_to("--relaxation", &mut report))
            {
                let added = self.add_relaxation(&mut report, &path, next_limit());
                writes.push(added.context("--relaxation"));
            }
            let Outputs {
                certificate,
                output,
                mask,
                plot,
                ..
            } = outputs;
            let paths = [certificate, output, mask, plot].map(|output| path(output, k));
            writes.push(outputs::write(&report, &self.dataset, paths));
            reports.push(report);
        }
        if let (Some(path), Some(_)) = (&outputs.plot, &self.range) {
            writes.push(outputs::write_overview(&reports, path));
        }
        // The answers took time to find, so they are shown even if a file failed.
        writes.push(self.print(&reports));
        outputs::last_failure(writes.into_iter())
    }

    /// Refuses `--relaxation` and `--margins` where they cannot work, before any time is spent.
    fn admit_thesis_options(&self, problem: &Problem) -> Result<()> {
        let (outputs, input) = (&self.options.outputs, self.dataset.data.view());
        if outputs.relaxation.is_some() {
            (self.worded(planted_solve::admit_relaxation(input, problem)))
                .context("--relaxation")?;
        }
        if outputs.margins {
            (self.worded(planted_solve::admit_margins(input, problem))).context("--margins")?;
        }
        Ok(())
    }

    /// Whether there is an answer and no interrupt. If not, a note says that `option` is skipped.
    fn goes_on_to(&self, option: &str, report: &mut Report) -> bool {
        let reason = match self.cancel.load(Ordering::Relaxed) {
            _ if report.solution.groups.is_empty() => "there is no answer",
            true => "the run was interrupted",
            false => return true,
        };
        self.show(
            report
                .notes
                .push_mut(format!("skipped {option}, since {reason}")),
        );
        false
    }

    fn add_margins(&self, report: &mut Report) -> Result<()> {
        let (input, it) = (self.dataset.data.view(), &report.solution);
        let margins = planted_solve::margins(input, &it.problem, &it.groups, Default::default());
        report.margins = Some(self.worded(margins)?);
        Ok(())
    }

    fn add_relaxation(&self, report: &mut Report, path: &Path, time_limit: Duration) -> Result<()> {
        let (subject, it) = (input::subject(&self.dataset), &report.solution);
        let relax = |settings| {
            planted_solve::relax(subject.input, &it.problem, &settings, Default::default())
        };
        let solved = self.stage("solving the relaxation", time_limit, relax)?;
        ensure!(
            solved.iterations > 0,
            "no time was left for one iteration, so nothing is written; raise --time-limit"
        );
        report.relaxation = Some(relaxation::Figures::new(&solved, &it.groups));
        files::write(path, |out| {
            relaxation::write(&solved, &subject, &it.problem, out)
        })
    }

    /// Does `work` that follows the solve.
    fn stage<T>(
        &self,
        name: &'static str,
        time_limit: Duration,
        work: impl FnOnce(Settings) -> Result<T, SolveError>,
    ) -> Result<T> {
        let line = self.progress_line();
        line.set_message(name);
        let outcome = work(self.settings(time_limit));
        line.finish_and_clear();
        self.worded(outcome)
    }

    /// An outcome of the library's, with any error in the command's words.
    fn worded<T>(&self, outcome: Result<T, SolveError>) -> Result<T> {
        outcome.map_err(|error| match error {
            SolveError::Numerical(_) | SolveError::Undecided => {
                NumericalFailure(error.to_string()).into()
            }
            SolveError::Problem(ProblemError::OutOfTime { .. })
                if self.cancel.load(Ordering::Relaxed) =>
            {
                anyhow!("interrupted before there was any answer")
            }
            _ => anyhow!(input::subject(&self.dataset).explain(&error)),
        })
    }

    fn progress_line(&self) -> indicatif::ProgressBar {
        terminal::progress_line(self.options.outputs.quiet || self.options.outputs.verbose)
    }

    fn settings(&self, time_limit: Duration) -> Settings {
        Settings {
            time_limit: Some(time_limit),
            list_optima: self.list_optima,
            top: self.top,
            keep_proof: self.options.outputs.certificate.is_some(),
            cancel: Some(Arc::clone(&self.cancel)),
            ..self.options.search.settings()
        }
    }

    fn solve(
        &self,
        task: &Task,
        problem: &Problem,
        time_limit: Duration,
        k: usize,
    ) -> Result<Report<'_>> {
        let (started, prefix) = match self.range {
            Some(_) => (Instant::now(), format!("k = {k}: ")),
            None => (self.started, String::new()),
        };
        let (line, mut settings) = (self.progress_line(), self.settings(time_limit));
        let (shown, posed) = (line.clone(), problem.clone());
        let show = move |now: &Progress| {
            shown.set_message(prefix.clone() + &wording::progress(&posed, now))
        };
        settings.progress = (!line.is_hidden()).then(|| Arc::new(show) as _);
        let subject = input::subject(&self.dataset);
        let report = Report::new(subject, (task, problem), &settings, started);
        line.finish_and_clear();
        let mut report = self.worded(report)?;
        if self.range.is_some() {
            report.add_silhouette();
        }
        report.notes.iter().for_each(|note| self.show(note));
        report.notes.splice(..0, self.notes.borrow().clone());
        Ok(report)
    }

    fn print(&self, reports: &[Report]) -> Result<()> {
        if self.cancel.load(Ordering::Relaxed) && !reports.is_empty() {
            self.show("interrupted; this is the best answer and bound so far");
        }
        let outputs = &self.options.outputs;
        match (reports, &self.range) {
            ([], _) => Ok(()),
            ([report], _) if outputs::takes_standard_output(outputs) => {
                self.show(&report.headline());
                report.further_lines().for_each(|line| self.show(&line));
                Ok(())
            }
            ([report], None) if outputs.json => terminal::print_json(&report.json()),
            _ if outputs.json => {
                let (mut records, preferred) = (
                    Vec::from_iter(reports.iter().map(Report::json)),
                    text::preferred(reports),
                );
                for record in records.iter_mut().filter(|_| preferred.is_some()) {
                    record["preferred"] = (record["k"].as_u64().map(|k| k as usize)
                        == preferred.as_ref().and_then(|it| it.0))
                    .into();
                }
                terminal::print_json(&records)
            }
            ([report], None) => terminal::print(text::one(report)),
            _ => terminal::print(text::range(reports)),
        }
    }
}
