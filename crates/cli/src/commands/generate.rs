//! `planted generate`.

use std::collections::BTreeMap;
use std::io::IsTerminal;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::{Subcommand, ValueEnum};
use planted_model::{Data, Groups, Names, write};
use planted_report::wording;
use planted_synth::{Attack, Law, Noise, Planted, Weights};

use crate::io::files;

const EXAMPLES: &str = "Examples:
  planted generate clique --vertices 1000 --size 42 --seed 1 --output g.clq --truth truth.csv
  planted generate clique --vertices 200 --size 20 --adversary rival --edges 150 --output g.clq
  planted generate biclique --vertices 800x400 --size 54x27 --output b.txt
  planted generate disjoint-cliques --sizes 60,50,40 --outliers 250 --output g.clq
  planted generate communities -k 4 --size 50 --inside 0.3 --between 0.02 --output g.clq
  planted generate cluster -k 10 --size 15 --output weights.csv
  planted generate image --output regions.png";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, subcommand_value_name = "KIND", subcommand_help_heading = "Kinds")]
pub(super) struct Generate {
    #[command(subcommand)]
    kind: Kind,
    /// The same seed gives the same instance on every platform
    #[arg(long, global = true, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Where the instance goes; `-` is standard output
    #[arg(short, long, global = true, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    /// Also write the planted answer, as a CSV of items and groups
    #[arg(long, global = true, value_name = "FILE")]
    truth: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Kind {
    /// A graph with a clique, in DIMACS format
    Clique {
        /// Vertices in the graph
        #[arg(short = 'N', long, value_name = "N")]
        vertices: usize,
        /// Vertices in the clique
        #[arg(short = 'n', long, value_name = "n")]
        size: usize,
        /// The probability that an edge of the clique is missing
        #[arg(long, value_name = "Q")]
        missing: Option<f64>,
        #[command(flatten)]
        noise: NoiseArgs,
    },
    /// A bipartite graph with a biclique, as an edge list
    Biclique {
        /// The graph's sides, as in 800x400, or one number for both
        #[arg(short = 'N', long, value_name = "MxN", value_parser = sides)]
        vertices: [usize; 2],
        /// The biclique's sides
        #[arg(short = 'n', long, value_name = "mxn", value_parser = sides)]
        size: [usize; 2],
        #[command(flatten)]
        noise: NoiseArgs,
    },
    /// A table with blocks of ones under Gaussian noise, as CSV
    Bicluster {
        /// The table's rows and columns, as in 400x200
        #[arg(long, value_name = "MxN", value_parser = sides)]
        shape: [usize; 2],
        /// The number of blocks
        #[arg(short)]
        k: usize,
        /// Each block's rows and columns
        #[arg(short = 'n', long, value_name = "mxn", value_parser = sides)]
        size: [usize; 2],
        /// The noise's standard deviation
        #[arg(long, value_name = "SIGMA", default_value_t = 0.5)]
        noise: f64,
    },
    /// A graph with disjoint cliques, in DIMACS format
    DisjointCliques {
        #[command(flatten)]
        groups: GroupArgs,
        /// Vertices in no clique
        #[arg(long, default_value_t = 0)]
        outliers: usize,
        #[command(flatten)]
        noise: NoiseArgs,
    },
    /// A large sparse graph with heavy-tailed degrees and a clique, in DIMACS format
    PowerLaw {
        /// Vertices in the graph
        #[arg(short = 'N', long, value_name = "N")]
        vertices: usize,
        /// Edges besides the clique's
        #[arg(long)]
        edges: usize,
        /// Vertices in the clique
        #[arg(short = 'n', long, value_name = "n")]
        size: usize,
        /// The share of vertices of degree d falls as d to minus this power
        #[arg(long, default_value_t = 2.5)]
        exponent: f64,
    },
    /// A network with communities, from the stochastic block model, in DIMACS format
    #[command(alias = "sbm")]
    Communities {
        #[command(flatten)]
        groups: GroupArgs,
        /// The probability of an edge within a group
        #[arg(long, value_name = "P")]
        inside: f64,
        /// The probability of an edge between two groups
        #[arg(long, value_name = "Q")]
        between: f64,
    },
    /// A similarity matrix with groups, as CSV, for `planted cluster --similarity`
    Cluster {
        #[command(flatten)]
        groups: GroupArgs,
        /// Items in no group
        #[arg(long, default_value_t = 0)]
        outliers: usize,
        /// The mean weight inside a group
        #[arg(long, default_value_t = Weights::thesis(Law::Averaged).alpha)]
        alpha: f64,
        /// The mean of every other weight
        #[arg(long, default_value_t = Weights::thesis(Law::Averaged).beta)]
        beta: f64,
        /// How weights vary around their mean
        #[arg(long, value_enum, ignore_case = true, default_value_t = LawName::Averaged)]
        law: LawName,
    },
    /// Points uniform in balls of radius 1, as CSV
    Balls(PointArgs),
    /// Points from Gaussians of variance 1, as CSV
    Blobs(PointArgs),
    /// Points in a disc and in a ring around it, as CSV
    Ring {
        /// Points in the disc
        #[arg(long, default_value_t = 50)]
        inner: usize,
        /// Points in the ring
        #[arg(long, default_value_t = 100)]
        outer: usize,
    },
    /// A noisy grey PNG of three regions; the truth numbers its pixels row by row
    Image {
        /// Pixels across
        #[arg(long, default_value_t = 30)]
        width: usize,
        /// Pixels down
        #[arg(long, default_value_t = 30)]
        height: usize,
        /// The noise's standard deviation, where white is 1
        #[arg(long, value_name = "SIGMA", default_value_t = 0.05)]
        noise: f64,
    },
}

#[derive(clap::Args)]
struct NoiseArgs {
    /// The probability of every other edge
    #[arg(
        short = 'p',
        long,
        value_name = "P",
        default_value_t = 0.5,
        conflicts_with = "adversary"
    )]
    density: f64,
    /// Let an adversary place the other edges instead
    #[arg(long, value_enum, ignore_case = true, requires = "edges")]
    adversary: Option<AttackName>,
    /// How many edges the adversary has
    #[arg(long, value_name = "R", requires = "adversary")]
    edges: Option<usize>,
    /// The largest share of a planted group that the adversary joins an outsider to
    #[arg(
        long,
        value_name = "DELTA",
        default_value_t = 0.5,
        requires = "adversary"
    )]
    overlap: f64,
}

#[derive(clap::Args)]
struct GroupArgs {
    /// The number of groups, all of one --size
    #[arg(short, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    k: Option<u32>,
    /// The size of every group, or a list such as 60,50,40
    #[arg(
        short = 'n',
        long,
        visible_alias = "sizes",
        value_delimiter = ',',
        required = true
    )]
    size: Vec<usize>,
}

#[derive(clap::Args)]
struct PointArgs {
    #[command(flatten)]
    groups: GroupArgs,
    /// Coordinates of each point
    #[arg(long, default_value_t = 2)]
    dimension: usize,
    /// The distance between the nearest centres
    #[arg(long, default_value_t = 10.0)]
    separation: f64,
}

#[derive(Clone, Copy, ValueEnum)]
enum AttackName {
    /// Build a rival clique or biclique
    Rival,
    /// Join outsiders to one part of the planted group, which breaks the closed-form proof
    Decoys,
}

#[derive(Clone, Copy, ValueEnum)]
enum LawName {
    /// Uniform noise averaged with its transpose, which reproduces the thesis's Table 6.3.1
    Averaged,
    /// Uniform noise, as the thesis's section 6.3 describes
    Uniform,
    /// Weights of 0 or 1
    Bernoulli,
}

fn sides(text: &str) -> Result<[usize; 2], &'static str> {
    let (left, right) = text
        .split_once(['x', 'X', '×', ','])
        .unwrap_or((text, text));
    match (left.trim().parse(), right.trim().parse()) {
        (Ok(left), Ok(right)) => Ok([left, right]),
        _ => Err("expected a whole number, or two as in 800x400"),
    }
}

impl NoiseArgs {
    fn noise(&self) -> Noise {
        let Some((name, edges)) = self.adversary.zip(self.edges) else {
            return Noise::Random {
                density: self.density,
            };
        };
        let attack = match name {
            AttackName::Rival => Attack::Rival,
            AttackName::Decoys => Attack::Decoys,
        };
        Noise::Adversarial {
            edges,
            attack,
            overlap: self.overlap,
        }
    }
}

impl GroupArgs {
    fn sizes(&self) -> Result<Vec<usize>> {
        match (self.k.map(|k| k as usize), &self.size[..]) {
            (Some(k), &[size]) => Ok(vec![size; k]),
            (None, [_]) => {
                bail!("say how many groups with -k, or list their sizes as in --sizes 60,50,40")
            }
            (Some(k), sizes) if sizes.len() != k => {
                bail!("-k is {k}, but {} sizes are listed", sizes.len())
            }
            (_, sizes) => Ok(sizes.to_vec()),
        }
    }
}

impl Kind {
    fn generate(&self, seed: u64) -> Result<Planted<Data>> {
        use planted_synth as synth;
        Ok(match *self {
            Self::Clique {
                vertices,
                size,
                missing,
                ref noise,
            } => match missing {
                Some(missing) => {
                    synth::dense_subgraph(vertices, size, missing, noise.noise(), seed)
                }
                None => synth::clique(vertices, size, noise.noise(), seed),
            }?
            .map(Data::Graph),
            Self::Biclique {
                vertices,
                size,
                ref noise,
            } => synth::biclique(vertices, size, noise.noise(), seed)?.map(Data::Bipartite),
            Self::DisjointCliques {
                ref groups,
                outliers,
                ref noise,
            } => synth::disjoint_cliques(&groups.sizes()?, outliers, noise.noise(), seed)?
                .map(Data::Graph),
            Self::PowerLaw {
                vertices,
                edges,
                size,
                exponent,
            } => synth::power_law(vertices, edges, exponent, size, seed)?.map(Data::Graph),
            Self::Communities {
                ref groups,
                inside,
                between,
            } => synth::block_model(&groups.sizes()?, inside, between, seed)?.map(Data::Graph),
            Self::Cluster {
                ref groups,
                outliers,
                alpha,
                beta,
                law,
            } => {
                let law = match law {
                    LawName::Averaged => Law::Averaged,
                    LawName::Uniform => Law::Uniform,
                    LawName::Bernoulli => Law::Bernoulli,
                };
                synth::weighted(
                    &groups.sizes()?,
                    outliers,
                    Weights { alpha, beta, law },
                    seed,
                )?
                .map(Data::Similarity)
            }
            Self::Balls(ref points) => synth::balls(
                &points.groups.sizes()?,
                points.dimension,
                points.separation,
                seed,
            )?
            .map(Data::Points),
            Self::Blobs(ref points) => synth::blobs(
                &points.groups.sizes()?,
                points.dimension,
                points.separation,
                seed,
            )?
            .map(Data::Points),
            Self::Bicluster {
                shape,
                k,
                size,
                noise,
            } => synth::biclusters(shape, k, size, noise, seed)?.map(Data::Points),
            Self::Ring { inner, outer } => synth::ring(inner, outer, seed)?.map(Data::Points),
            Self::Image {
                width,
                height,
                noise,
            } => synth::image(width, height, noise, seed)?.map(Data::Image),
        })
    }
}

impl Generate {
    pub(super) fn run(self) -> Result<()> {
        let on_screen = files::is_standard_stream(&self.output) && std::io::stdout().is_terminal();
        ensure!(
            !(on_screen && matches!(self.kind, Kind::Image { .. })),
            "an image needs --output FILE.png"
        );
        files::check(&[], &[Some(&self.output), self.truth.as_deref()])?;
        let Planted { instance, groups } = self.kind.generate(self.seed)?;
        files::write(&self.output, |out| write::data(instance.view(), out))?;
        self.truth.map_or(Ok(()), |path| {
            files::write(&path, |out| match self.kind {
                Kind::Bicluster { shape, .. } => {
                    let names = shape.map(Names::Counted);
                    planted_report::files::write_blocks(&groups, |side| &names[side], out)
                }
                _ => write::labels(truth(&instance, &groups), out),
            })
        })
    }
}

/// The rows that a solving command's `--output` would give the planted answer.
fn truth(instance: &Data, groups: &Groups) -> impl Iterator<Item = (String, String)> {
    let label = |group: usize| match instance {
        Data::Bipartite(_) => wording::SIDES[group].to_owned(),
        _ => (group + 1).to_string(),
    };
    let members = groups
        .iter()
        .enumerate()
        .flat_map(|(group, items)| items.iter().map(move |&item| (item, label(group))));
    let rows: Vec<_> = match instance {
        Data::Graph(_) | Data::Bipartite(_) => members.collect(),
        _ => {
            let count = if let Data::Similarity(matrix) = instance {
                matrix.nrows()
            } else {
                0
            };
            let outliers = (0..count).map(|item| (item, String::new()));
            let mut by_item = BTreeMap::from_iter(outliers);
            by_item.extend(members);
            by_item.into_iter().collect()
        }
    };
    rows.into_iter()
        .map(|(item, label)| ((item + 1).to_string(), label))
}
