//! The vertices of an edge list, which are known only by being mentioned.

use unicode_normalization::UnicodeNormalization;

use crate::read::prelude::*;
use crate::read::text::cells::composed;

/// Codes below this are the number that the file gives; the others index [`Ids::words`].
const FIRST_WORD: u32 = 1 << 31;

/// Gives each name a code while the file is read, and each code a vertex at the end.
#[derive(Default)]
pub(crate) struct Ids {
    words: FxHashMap<Box<[u8]>, u32>,
    /// Codes that are vertices even if no edge has them.
    pub(crate) unjoined: FxHashSet<u32>,
    /// The file says that its vertices are 1 to this.
    pub(crate) declared: u32,
}

impl Ids {
    #[inline]
    pub(crate) fn code(&mut self, name: &[u8]) -> Result<u32> {
        if let Some(number) = as_number(name) {
            return Ok(number);
        }
        if name.is_empty() {
            bail!("an edge needs two ends");
        }
        let name = composed(name);
        if let Some(&code) = self.words.get(&*name) {
            return Ok(code);
        }
        let code = FIRST_WORD + within(self.words.len(), limits::VERTICES, "vertices")? as u32;
        self.words.insert(name.into(), code);
        Ok(code)
    }

    /// Replaces the codes in the given `sides` of `edges` by vertices, and names those.
    ///
    /// Vertices go in the order of their names, so the order of the file's lines changes nothing.
    pub(crate) fn number(
        self,
        edges: &mut [[u32; 2]],
        sides: &[usize],
        context: &mut Context,
    ) -> Result<Names> {
        let mentioned = (edges.iter()).flat_map(|ends| sides.iter().map(|&side| ends[side]));
        let codes = mentioned.chain(self.unjoined.iter().copied());
        let codes = codes.filter(|&code| code < FIRST_WORD);
        let numbers = Numbers::collect(codes, self.declared);
        let count = numbers.sorted.len() + self.words.len();
        within(count, limits::VERTICES, "vertices")?;

        let mut words: Vec<_> = self.words.into_iter().collect();
        words.sort_unstable_by(|(a, _), (b, _)| natural_key(a).cmp(&natural_key(b)));
        let mut word_vertices = vec![0; words.len()];
        for (vertex, (_, code)) in (numbers.sorted.len() as u32..).zip(&words) {
            word_vertices[(code - FIRST_WORD) as usize] = vertex;
        }
        for ends in edges {
            for &side in sides {
                ends[side] = match ends[side].checked_sub(FIRST_WORD) {
                    Some(word) => word_vertices[word as usize],
                    None => numbers.rank(ends[side]),
                };
            }
        }
        if words.is_empty() {
            return Ok(Names::Numbers(numbers.sorted));
        }
        let words: Vec<_> = words.iter().map(|(word, _)| text(word)).collect();
        note_near_twins(&numbers.sorted, &words, context);
        let numbers = numbers.sorted.iter().map(u32::to_string);
        Ok(Names::Texts(numbers.chain(words).collect()))
    }
}

/// Puts `v9` before `v10`.
pub(crate) fn natural_key(name: &[u8]) -> (&[u8], usize, &[u8]) {
    let stem = name.iter().rposition(|byte| !byte.is_ascii_digit());
    let digits = name.len() - stem.map_or(0, |last| last + 1);
    (&name[..name.len() - digits], digits, name)
}

/// The number that `name` is. `007` is a word, but numpy's `7.000e+00` is 7.
#[inline]
pub(crate) fn as_number(name: &[u8]) -> Option<u32> {
    let number = match whole(name) {
        Some(_) if name.len() > 1 && name[0] == b'0' => return None,
        Some(number) => number,
        // This may be a thousand, which must not become vertex 1.
        None if name.ends_with(b".000") => return None,
        None if name.first()?.is_ascii_digit() && name.iter().any(|byte| b".+".contains(byte)) => {
            PLAIN.number(name).filter(|number| number.fract() == 0.0)? as usize
        }
        None => return None,
    };
    (number < FIRST_WORD as usize).then_some(number as u32)
}

/// Points out names that are more likely slips than vertices.
fn note_near_twins(numbers: &[u32], words: &[String], context: &mut Context) {
    if numbers.len() > words.len() {
        let word = shown(&words[0]);
        context.note(format!(
            "most vertices are numbers, but one is called {word}"
        ));
    }
    let gist = |word: &str| String::from_iter(word.trim_end_matches('.').nfkc()).to_lowercase();
    let mut seen = FxHashMap::default();
    let mut twins = (words.iter()).filter_map(|word| Some((seen.insert(gist(word), word)?, word)));
    if let Some((one, other)) = twins.next() {
        context.note(format!(
            "{} and {} are two vertices, since they are spelled differently",
            shown(one),
            shown(other)
        ));
    }
}

/// A set of numbers that knows the rank of each.
struct Numbers {
    sorted: Vec<u32>,
    /// For each 64 numbers, which are in the set and how many came before; empty if too spread out.
    blocks: Vec<(u64, u32)>,
}

impl Numbers {
    /// The largest number for which the table of blocks, at 16 MiB, is worth its memory.
    const LARGEST_TABLED: u32 = 1 << 26;

    fn collect(numbers: impl Iterator<Item = u32> + Clone, declared: u32) -> Self {
        let (smallest, largest) = numbers
            .clone()
            .fold((u32::MAX, 0), |(low, high), n| (low.min(n), high.max(n)));
        // A size line that the ids contradict is no guide to the vertices.
        let declared = declared * u32::from(smallest >= 1 && largest <= declared);
        let (numbers, largest) = (numbers.chain(1..=declared), largest.max(declared));
        if largest > Self::LARGEST_TABLED {
            let mut sorted = Vec::from_iter(numbers.collect::<FxHashSet<_>>());
            sorted.sort_unstable();
            let blocks = Vec::new();
            return Self { sorted, blocks };
        }
        let mut present = vec![0u64; largest as usize / 64 + 1];
        numbers.for_each(|number| present[number as usize / 64] |= 1 << (number % 64));
        let sorted = Vec::from_iter(crate::data::bits::ones(&present).map(|number| number as u32));
        let block = |before: &mut u32, &word: &u64| {
            Some((word, std::mem::replace(before, *before + word.count_ones())))
        };
        let blocks = present.iter().scan(0, block).collect();
        Self { sorted, blocks }
    }

    #[inline]
    fn rank(&self, number: u32) -> u32 {
        match self.blocks.get(number as usize / 64) {
            Some((word, before)) => before + (word & ((1 << (number % 64)) - 1)).count_ones(),
            None => self.sorted.partition_point(|&other| other < number) as u32,
        }
    }
}
