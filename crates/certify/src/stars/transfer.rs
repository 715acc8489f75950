//! The relaxation's multipliers and solution, in the problem's own items: out, and back in.

use std::collections::BTreeMap;
use std::iter::zip;

use planted_check::{Packed, StarBatch, Stars};
use planted_model::ndarray::{Array2, ArrayView1};

use super::hubs::Hubs;
use super::pairs::{ABSENT, descending};
use super::pool::Star;
use super::separation::MOST_ITEMS;
use super::weights::APART;
use super::{PairWeights, StarRelaxation, TRIANGLE_ROUNDS};

/// The mean multiplier is about so many of the certificate's units.
const RESOLUTION: f64 = 8000.0;

/// The pairs whose x is not 0, with it.
pub type Fractions = Vec<([u32; 2], f32)>;

impl StarRelaxation {
    /// The multipliers, for the checker.
    pub fn stars(&self) -> Stars {
        let (mut total, mut count, mut largest) = (0.0, 1.0, 0.0_f64);
        self.pool.visit(&mut |star, _| {
            (total, count, largest) = (
                total + f64::from(star.y),
                count + 1.0,
                largest.max(star.y.into()),
            )
        });
        let fineness = if count < 1e5 {
            100.0 * RESOLUTION
        } else {
            RESOLUTION
        };
        let (unit, mut batches) = (
            (total / count / fineness).max(largest / 4e9),
            BTreeMap::<_, Vec<u32>>::new(),
        );
        self.pool.visit(&mut |star, pairs| {
            let multiple = (f64::from(star.y) / unit + 0.5) as u32;
            if multiple > 0 {
                let items = star.list_items(|place| self.pairs.ends[pairs[place] as usize]);
                let rows = batches.entry((star.centres, star.points)).or_default();
                rows.push(multiple);
                rows.extend(items.map(|item| self.items[item as usize]));
            }
        });
        let (mut hubs, scale) = (Vec::new(), self.weights.unit.sqrt());
        if let Some(all) = &self.hubs {
            hubs.extend(zip(
                all.items.iter().map(|&item| self.items[item as usize]),
                all.b().rows().into_iter().map(|row| row.to_vec()),
            ));
            hubs.sort_by_key(|hub| hub.0);
        }
        // Single precision halves the file, unless the numbers are out of its range.
        let short = |x: f64| {
            Some(f64::from(x as f32))
                .filter(|_| (1e-15..1e15).contains(&scale))
                .unwrap_or(x)
        };
        Stars {
            unit: unit * self.weights.unit,
            batches: batches
                .into_iter()
                .map(|((centres, points), rows)| StarBatch {
                    centres,
                    points,
                    rows,
                })
                .collect(),
            factor: Packed(
                hubs.iter()
                    .flat_map(|hub| &hub.1)
                    .map(|x| short(x * scale))
                    .collect(),
            ),
            hubs: hubs.into_iter().map(|hub| hub.0).collect(),
        }
    }

    /// The solution's pairs whose x is above `least`.
    pub fn fractions(&self, least: f32) -> Fractions {
        let pairs = zip(&self.pairs.ends, &self.pairs.x).filter(|pair| *pair.1 > least);
        pairs
            .map(|(ends, &x)| (ends.map(|item| self.items[item as usize]), x))
            .collect()
    }

    /// The pair that the solution leaves most in doubt, for its items' sizes.
    pub fn most_doubtful(&self) -> Option<[usize; 2]> {
        let doubt = |(&[i, j], &x): (&[u32; 2], &f32)| {
            (
                x.min(1.0 - x) * self.sizes[i as usize] * self.sizes[j as usize],
                [i, j],
            )
        };
        let most = zip(&self.pairs.ends, &self.pairs.x)
            .map(doubt)
            .max_by(|a, b| a.0.total_cmp(&b.0));
        most.filter(|most| most.0 > 0.0)
            .map(|most| most.1.map(|item| self.items[item as usize] as usize))
    }

    /// Starts from the `stars` and the solution of a problem whose items are merged into the `new` ones.
    pub fn resume(
        weights: &PairWeights,
        stars: &Stars,
        solution: &Fractions,
        new: &[usize],
    ) -> Self {
        let mut this = Self::new(weights, Vec::from_iter(0..weights.order() as u32));
        let (renumbered, mut kept, mut ends) = (
            |item: u32| new[item as usize] as u32,
            Vec::new(),
            Vec::new(),
        );
        for batch in &stars.batches {
            for row in batch.rows.chunks(batch.width()) {
                let (centres, points) = row[1..].split_at(batch.centres.into());
                // A centre that merges with a point cancels it.
                let [centres, points] =
                    [(centres, points), (points, centres)].map(|(own, others)| {
                        let mut own = Vec::from_iter(own.iter().map(|&item| renumbered(item)));
                        own.retain(|&item| others.iter().all(|&other| renumbered(other) != item));
                        own.sort_unstable();
                        own.dedup();
                        own
                    });
                if (1..points.len()).contains(&centres.len()) {
                    let y = (f64::from(row[0]) * stars.unit / weights.unit) as f32;
                    let star = Star {
                        centres: centres.len() as u8,
                        points: points.len() as u8,
                        y,
                    };
                    star.list_pairs(&[centres, points].concat(), &mut ends);
                    kept.push(star);
                }
            }
        }
        if !stars.hubs.is_empty() {
            let mut items = Vec::from_iter(stars.hubs.iter().map(|&item| renumbered(item)));
            items.sort_unstable();
            items.dedup();
            let rank = stars.factor.0.len() / stars.hubs.len();
            let mut b = Array2::zeros((items.len(), rank));
            for (&hub, row) in zip(&stars.hubs, stars.factor.0.chunks(rank.max(1))) {
                let place = items.partition_point(|&item| item < renumbered(hub));
                b.row_mut(place)
                    .scaled_add(weights.unit.sqrt().recip(), &ArrayView1::from(row));
            }
            this.hubs = Some(Hubs::new(items, &this.sizes, b));
        }
        this.add(&kept, ends);
        this.hubs
            .iter_mut()
            .for_each(|hubs| hubs.write(&mut this.pairs, &mut []));
        this.pairs.x.fill(0.0);
        for &([i, j], x) in solution
            .iter()
            .filter(|it| renumbered(it.0[0]) != renumbered(it.0[1]))
        {
            let pair = this.pairs.find(descending(renumbered(i), renumbered(j)));
            if pair != ABSENT && this.pairs.known[pair as usize].weight > APART {
                this.pairs.x[pair as usize] = x;
            }
        }
        // The multipliers are nearly right, and x has far to go.
        (this.rounds, this.star_items, this.stiffness) = (TRIANGLE_ROUNDS, MOST_ITEMS, 0.6);
        this
    }
}
