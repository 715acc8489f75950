//! The colours of groups, in plots and in segmented images.

/// Okabe and Ito's colours and three of Tol's, which readers with any colour vision can tell apart.
const FIRST: [[u8; 3]; 10] = [
    [0, 114, 178],
    [230, 159, 0],
    [0, 158, 115],
    [204, 121, 167],
    [86, 180, 233],
    [213, 94, 0],
    [240, 228, 66],
    [51, 34, 136],
    [136, 34, 85],
    [153, 153, 51],
];

/// The colour of items that are in no group.
pub(crate) const UNASSIGNED: [u8; 3] = [90, 90, 90];

/// A colour that no other group has.
pub(crate) fn colour(group: usize) -> [u8; 3] {
    // An odd multiplier permutes the 24-bit colours, and scatters neighbouring groups.
    let [red, green, blue, _] = (group as u32).wrapping_mul(0x9e_3779).to_le_bytes();
    FIRST.get(group).copied().unwrap_or([red, green, blue])
}

/// For groups with these `centres`, the numbers of their colours, so that neighbours differ most. Up to ten groups get one each.
pub(crate) fn far_apart(centres: &[[f64; 2]]) -> Vec<usize> {
    let extent = |axis: usize| {
        centres
            .iter()
            .map(|it| (it[axis] - centres[0][axis]).abs())
            .fold(f64::MIN_POSITIVE, f64::max)
    };
    let (extents, mut chosen) = ([0, 1].map(extent), Vec::<usize>::new());
    for centre in centres {
        let clash = |colour: usize| {
            let with = |(other, &theirs): (&[f64; 2], &usize)| {
                let apart: f64 = (0..2)
                    .map(|axis| ((centre[axis] - other[axis]) / extents[axis]).powi(2))
                    .sum();
                let unlike: f64 = (0..3)
                    .map(|channel| {
                        f64::from(FIRST[colour][channel].abs_diff(FIRST[theirs][channel])).powi(2)
                    })
                    .sum();
                ((unlike + 1000.0) * (apart + 1e-6)).powi(-2)
            };
            centres.iter().zip(&chosen).map(with).sum::<f64>()
        };
        let free = (0..FIRST.len().min(centres.len()))
            .filter(|colour| centres.len() > FIRST.len() || !chosen.contains(colour));
        chosen.extend(free.min_by(|&a, &b| clash(a).total_cmp(&clash(b))));
    }
    chosen
}
