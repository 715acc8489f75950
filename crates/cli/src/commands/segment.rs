//! `segment`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use planted_model::{Data, Kind, PixelKernel, Problem, Reading};
use planted_report::Task;

use crate::args::options::{ObjectiveName, Options};
use crate::args::values::{self, GroupCounts};
use crate::job::Job;

#[derive(Args)]
#[command(after_help = "Examples:
  planted segment photo.jpg -k 4 --output segments.png
  planted segment scan.png -k 3 --sigma-intensity 0.1 --mask labels.png")]
pub(crate) struct Segment {
    /// A PNG or JPEG file; - is standard input
    image: PathBuf,
    /// The number of segments, or a range such as 2..8
    #[arg(short, value_parser = values::group_counts)]
    k: GroupCounts,
    /// What makes a segmentation good: mean-weight or normalized-cut
    #[arg(
        long,
        default_value = "mean-weight",
        ignore_case = true,
        hide_possible_values = true
    )]
    objective: ObjectiveName,
    /// How fast similarity falls with a difference in intensity, which runs from 0 to 1
    #[arg(long, value_name = "S", value_parser = values::positive)]
    sigma_intensity: Option<f64>,
    /// How fast similarity falls with distance, in pixels [default: by the image's size]
    #[arg(long, value_name = "S", value_parser = values::positive)]
    sigma_distance: Option<f64>,
    /// The distance, in pixels, from which similarity is 0 [default: by the image's size]
    #[arg(long, value_name = "R", value_parser = values::positive)]
    radius: Option<f64>,
    /// Do not even out light that grows from one edge of the picture to the other
    #[arg(long)]
    keep_shading: bool,
    /// Write a grey PNG whose values are the segments' numbers, from 1, or 0 for no segment
    #[arg(long, value_name = "FILE", conflicts_with = "export_sdpa")]
    mask: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
}

impl Segment {
    pub(crate) fn run(mut self) -> Result<()> {
        let (GroupCounts::One(most) | GroupCounts::Range(_, most)) = self.k;
        ensure!(
            self.mask.is_none() || most <= 255,
            "a mask holds at most 255 segments"
        );
        self.options.outputs.mask = self.mask.take();
        let reading = Reading {
            kind: Kind::Image,
            ..Reading::default()
        };
        let job = Job::start(&[&self.image], &reading, Some(self.k), &self.options)?;
        let Data::Image(image) = &job.dataset.data else {
            unreachable!("an image was asked for")
        };
        let default = match self.keep_shading {
            true => PixelKernel::for_size(image.width, image.height),
            false => PixelKernel::for_image(image),
        };
        let kernel = PixelKernel {
            sigma_intensity: self.sigma_intensity.unwrap_or(default.sigma_intensity),
            sigma_distance: self.sigma_distance.unwrap_or(default.sigma_distance),
            radius: self.radius.unwrap_or(default.radius),
            ..default
        };
        let objective = self.objective.into();
        job.finish(&Task::Solve, self.k.first(), |k| Problem::Segment {
            k,
            objective,
            kernel,
            superpixels: None,
        })
    }
}
