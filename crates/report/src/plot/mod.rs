//! An answer as an SVG picture.

mod canvas;
mod layout;
mod matrix;
mod network;
mod profile;
pub mod range;
mod scatter;
pub mod stability;

use anyhow::Result;
use planted_model::{Dissimilarity, Input, Instance, Metric, Network, Problem, Shape};
use planted_solve::Stability;

use crate::subject::Subject;
use canvas::{Canvas, SIDE};
use matrix::Side;

/// Draws `groups`, an answer to `problem`, under the heading `title`, and any `stability` below it.
pub fn svg(
    subject: &Subject,
    problem: &Problem,
    groups: &[Vec<usize>],
    title: &str,
    stability: Option<&Stability>,
) -> Result<String> {
    let size = (
        SIDE + scatter::profile_width(subject, problem),
        SIDE + stability.map_or(0, |_| stability::HEIGHT),
    );
    canvas::page(title, size, |canvas| {
        let (above, below) = canvas.split_vertically(canvas.dim_in_pixel().1 + SIDE - size.1);
        stability.map_or(Ok(()), |it| stability::draw(&below, it))?;
        draw(&above, subject, problem, groups)
    })
}

fn draw(
    canvas: &Canvas,
    subject: &Subject,
    problem: &Problem,
    groups: &[Vec<usize>],
) -> Result<()> {
    let names = Some(subject.names);
    match subject.input {
        Input::Points(table) if problem.description().shape == Shape::Sides => {
            let [rows, columns] = [(0, table.nrows()), (1, table.ncols())].map(|(side, total)| {
                let own = Vec::from_iter(groups.iter().skip(side).step_by(2).cloned());
                Side::throughout(&own, total, Some(subject.names_of(problem, side)))
            });
            matrix::draw(canvas, &rows, &columns, "darker: higher", |i, j| {
                table[[i, j]]
            })?;
        }
        Input::Network(edges) if problem.description().shape == Shape::Subsets => {
            let near = groups
                .iter()
                .flatten()
                .flat_map(|&v| edges.row(v).map(|edge| edge.0));
            let side = Side::around(groups, edges.order(), near, names);
            matrix::draw(canvas, &side, &side, "darker: a heavier edge", |i, j| {
                edges.get(i, j)
            })?;
        }
        Input::Points(_) | Input::WeightedPoints(..) => match problem {
            Problem::Cluster { options, .. } if options.metric == Metric::Gower => {
                let (distances, side) = (
                    Dissimilarity::new(subject.input, false, options)?,
                    Side::throughout(groups, subject.names.count(), names),
                );
                matrix::draw(canvas, &side, &side, "darker: nearer", |i, j| {
                    -distances.between(&[i], &[j])[[0, 0]]
                })?;
            }
            _ => scatter::draw(canvas, subject, problem, groups)?,
        },
        Input::Network(edges) if edges.order() > matrix::MOST_SHOWN => {
            network::draw(canvas, edges, groups)?
        }
        Input::Network(edges) => {
            let side = Side::throughout(groups, edges.order(), names);
            matrix::draw(canvas, &side, &side, "darker: more alike", |i, j| {
                edges.get(i, j)
            })?;
        }
        Input::Digraph(arcs) => {
            let edges = Network::from_edges(arcs.order(), arcs.arcs())?;
            draw(
                canvas,
                &Subject {
                    input: Input::Network(&edges),
                    ..*subject
                },
                problem,
                groups,
            )?
        }
        Input::Graph(graph) => {
            let side = Side::around(
                groups,
                graph.order(),
                groups.iter().flatten().flat_map(|&v| graph.neighbors(v)),
                names,
            );
            matrix::draw(canvas, &side, &side, "dark: an edge", |u, v| {
                graph.has_edge(u, v).into()
            })?;
        }
        Input::Bipartite(graph) => {
            let (left, right) = groups.split_at(groups.len() / 2);
            let near_right = right
                .iter()
                .flatten()
                .flat_map(|&r| graph.right_neighbors(r));
            let near_left = left.iter().flatten().flat_map(|&l| graph.left_neighbors(l));
            let rows = Side::around(left, graph.left(), near_right.map(|&l| l as usize), names);
            let columns = Side::around(
                right,
                graph.right(),
                near_left.map(|&r| r as usize),
                subject.column_names,
            );
            matrix::draw(canvas, &rows, &columns, "dark: an edge", |l, r| {
                graph.has_edge(l, r).into()
            })?;
        }
        Input::Similarity(entries) => {
            let side = Side::throughout(groups, entries.nrows(), names);
            matrix::draw(canvas, &side, &side, "darker: more alike", |i, j| {
                entries[[i, j]]
            })?;
        }
        Input::Distances(entries) => {
            let side = Side::throughout(groups, entries.nrows(), names);
            matrix::draw(canvas, &side, &side, "darker: nearer", |i, j| {
                -entries[[i, j]]
            })?;
        }
        Input::Image(_) => {
            if let Instance::Clustering(items) = Instance::new(subject.input, problem)? {
                let side = Side::throughout(groups, items.items(), None);
                let mean = |i: usize, j: usize| {
                    (items.score(i, j) / (items.mass(i) * items.mass(j))).estimate()
                };
                matrix::draw(canvas, &side, &side, "darker: more alike", mean)?;
            }
        }
    }
    Ok(())
}
