//! Clears a map of superpixels of its specks.

use std::collections::HashMap;
use std::ops::Range;

use planted_model::components;

/// Specks inside specks take this many passes to clear.
const PASSES: usize = 3;

/// Gives each connected piece of fewer than `least` pixels the label of the larger piece with which
/// it shares the longest border. `labels` has rows of `width` pixels.
pub(super) fn absorb(labels: &mut [u32], width: usize, least: usize) {
    for _ in 0..PASSES {
        let mut runs: Vec<Range<usize>> = Vec::new();
        for run in labels.chunks(width).flat_map(|row| row.chunk_by(u32::eq)) {
            let start = runs.last().map_or(0, |last| last.end);
            runs.push(start..start + run.len());
        }
        let alike = borders(&runs, width)
            .filter(|&([a, b], _)| labels[runs[a].start] == labels[runs[b].start]);
        let pieces = components(runs.len(), alike.map(|(pair, _)| pair));
        let (mut sizes, mut own) = (vec![0; runs.len()], vec![0; runs.len()]);
        for (run, &piece) in runs.iter().zip(&pieces) {
            (sizes[piece], own[piece]) = (sizes[piece] + run.len(), labels[run.start]);
        }
        let mut shared = HashMap::new();
        for (pair, length) in borders(&runs, width) {
            let mut pair = pair.map(|run| pieces[run]);
            pair.sort_by_key(|&piece| (sizes[piece], piece));
            if pair[0] != pair[1] && sizes[pair[0]] < least {
                *shared.entry(pair).or_insert(0) += length;
            }
        }
        let mut hosts = vec![None; runs.len()];
        for ([piece, host], length) in shared {
            hosts[piece] = hosts[piece].max(Some((length, host)));
        }
        for (run, &piece) in runs.into_iter().zip(&pieces) {
            if let Some((_, host)) = hosts[piece] {
                labels[run].fill(own[host]);
            }
        }
    }
}

/// Each pair of runs that touch, with the length of their border.
fn borders(runs: &[Range<usize>], width: usize) -> impl Iterator<Item = ([usize; 2], usize)> {
    let mut first = 0;
    runs.iter().enumerate().flat_map(move |(place, run)| {
        let under = run.start + width..run.end + width;
        while runs
            .get(first)
            .is_some_and(|other| other.end <= under.start)
        {
            first += 1;
        }
        let below = (first..runs.len()).take_while(move |&other| runs[other].start < under.end);
        let overlap =
            move |other: usize| runs[other].end.min(under.end) - runs[other].start.max(under.start);
        let beside = (!run.end.is_multiple_of(width)).then_some(([place, place + 1], 1));
        below
            .map(move |other| ([place, other], overlap(other)))
            .chain(beside)
    })
}
