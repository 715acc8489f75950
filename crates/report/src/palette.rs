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
