//! How numbers are written.

use crate::read::prelude::*;

/// What spreadsheets, R, pandas and the UCI repository put in place of a number.
const MISSING: &str = "na n/a nan null none ? * . - #n/a <na>";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cell {
    Number(f64),
    Missing,
    Text,
}

/// A decimal mark, and whether the other mark may separate thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Notation {
    pub(crate) mark: Decimal,
    pub(crate) is_grouped: bool,
}

/// The notation of programs: `-1234.5`.
pub(crate) const PLAIN: Notation = Notation::new(Decimal::Point, false);

impl Notation {
    pub(crate) const fn new(mark: Decimal, is_grouped: bool) -> Self {
        Self { mark, is_grouped }
    }

    pub(crate) fn grouped(mark: Decimal) -> Self {
        Self::new(mark, true)
    }

    /// The notation that `cells` prove: `1,5` and `1.234,5` need a decimal comma, but `1,234` does not.
    pub(crate) fn of<'a>(cells: impl Iterator<Item = &'a [u8]> + Clone) -> Self {
        let with_comma = || cells.clone().filter(|cell| cell.contains(&b','));
        for notation in [Decimal::Point, Decimal::Comma].map(Self::grouped) {
            if with_comma().any(|cell| cell.contains(&b'.') && notation.number(cell).is_some()) {
                return notation;
            }
        }
        let comma = Self::new(Decimal::Comma, false);
        let needs_comma = |cell| !has_thousands(cell, b',') && comma.number(cell).is_some();
        let needs_point = |cell: &[u8]| cell.contains(&b'.') && PLAIN.number(cell).is_some();
        let is_comma = with_comma().any(needs_comma) && !cells.clone().any(needs_point);
        if is_comma { comma } else { PLAIN }
    }

    /// The double nearest to `cell`, if that is a finite number.
    #[inline]
    pub(crate) fn number(self, cell: &[u8]) -> Option<f64> {
        let number: f64 = match cell {
            &[digit @ b'0'..=b'9'] => f64::from(digit - b'0'),
            _ if self == PLAIN => fast_float2::parse(cell).ok()?,
            _ => fast_float2::parse(self.plainly(cell)?).ok()?,
        };
        number.is_finite().then_some(number)
    }

    fn plainly(self, cell: &[u8]) -> Option<Vec<u8>> {
        let (mark, other) = match self.mark {
            Decimal::Point => (b'.', b','),
            Decimal::Comma => (b',', b'.'),
        };
        let end = memchr::memchr(mark, cell).unwrap_or(cell.len());
        let (whole, fraction) = cell.split_at(end);
        let is_sound = !whole.contains(&other) || (self.is_grouped && has_thousands(whole, other));
        let digits = cell.iter().filter(|&&byte| byte != other);
        let plain = digits.map(|&byte| if byte == mark { b'.' } else { byte });
        (is_sound && !fraction.contains(&other) && fraction != b",").then(|| plain.collect())
    }

    #[inline]
    pub(crate) fn cell(self, cell: &[u8]) -> Cell {
        match self.number(cell) {
            Some(number) => Cell::Number(number),
            None if cell.is_empty() || is_among(cell, MISSING) => Cell::Missing,
            None => Cell::Text,
        }
    }

    /// A number that must be there; `what` names it in the message.
    pub(crate) fn required(self, cell: &[u8], what: &str) -> Result<f64> {
        self.number(cell).ok_or_else(|| not_a_number(cell, what))
    }

    /// The notation that a reading asks for, in a format that is no table.
    pub(crate) fn asked(mark: Option<Decimal>) -> Self {
        mark.map_or(PLAIN, Self::grouped)
    }

    /// An edge's weight, which may be infinite.
    pub(crate) fn weight(self, cell: &[u8]) -> Result<f64> {
        let infinite = || (fast_float2::parse(cell).ok()).filter(|x: &f64| x.is_infinite());
        let weight = self.number(cell).or_else(infinite);
        weight.ok_or_else(|| not_a_number(cell, "the weight"))
    }
}

/// Whether `cell` may be a whole number with `mark` between its thousands.
pub(crate) fn has_thousands(cell: &[u8], mark: u8) -> bool {
    let digits = cell.strip_prefix(b"-").unwrap_or(cell);
    let mut groups = digits.split(|&byte| byte == mark);
    let leads = |first: &[u8]| (1..=3).contains(&first.len()) && first[0] != b'0';
    digits.contains(&mark)
        && (digits.iter()).all(|&byte| byte == mark || byte.is_ascii_digit())
        && groups.next().is_some_and(leads)
        && groups.all(|group| group.len() == 3)
}

/// Refuses a `cell` that should be a number, and says what is wrong with it.
pub(crate) fn not_a_number(cell: &[u8], what: &str) -> ReadError {
    if cell.is_empty() {
        return malformed!("{what} is missing");
    }
    let fault = |fault| malformed!("{what} is {}, which {fault}", shown(cell));
    let is_number = |mark| Notation::grouped(mark).number(cell).is_some();
    if has_thousands(cell, b',') || has_thousands(cell, b'.') {
        either_mark(fault("may hold a thousands separator"))
    } else if is_number(Decimal::Point) || is_number(Decimal::Comma) {
        fault("has another decimal mark than the other numbers")
    } else if cell.ends_with(b"%") {
        fault("has a percent sign; save the cells as plain numbers")
    } else if has_unit(cell) || (resembles_number(cell) && cell.iter().any(u8::is_ascii_digit)) {
        fault("is not a plain number; write it like -1234.5, without units or thousands separators")
    } else {
        fault("is not a finite number")
    }
}

pub(crate) fn either_mark(error: ReadError) -> ReadError {
    error
        .or(Choice::Decimal(Decimal::Point), "if one and a half is 1.5")
        .or(Choice::Decimal(Decimal::Comma), "if it is 1,5")
}

/// Whether `cell` is a number, if only in dress: `1,234.5`, `$3`, `12%`, `(4)`, `−2`, `<5`, `inf`.
pub(crate) fn resembles_number(cell: &[u8]) -> bool {
    if fast_float2::parse::<f64, _>(cell).is_ok() {
        return true;
    }
    let text = String::from_utf8_lossy(cell);
    let is_sign = |c| "$¢£¤¥%‰°()+-−–<>≤≥~≈* \u{a0}".contains(c) || ('₠'..='⃀').contains(&c);
    let core = text.trim_matches(is_sign);
    let is_mark = |c| ".,'’\u{a0}\u{202f}".contains(c);
    let is_date =
        core.matches('.').count() > 1 && core.split('.').skip(1).any(|part| part.len() < 3);
    let mut spaced_groups = core.split(' ').skip(1);
    core.chars().any(char::is_numeric)
        && (core.chars()).all(|c| c.is_numeric() || is_mark(c) || c == ' ')
        && spaced_groups.all(|group| group.chars().take_while(char::is_ascii_digit).count() == 3)
        && !is_date
}

/// Whether `cell` is a number with a unit or a currency: `12 kg`, `3.5m²`, `USD 10`, but not `2nd`.
pub(crate) fn has_unit(cell: &[u8]) -> bool {
    const CURRENCIES: [&str; 9] = ["USD", "EUR", "GBP", "CHF", "JPY", "US$", "R$", "Rs", "kr"];
    let text = String::from_utf8_lossy(cell);
    let (amount, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let is_amount = |amount: &str| resembles_number(amount.trim().as_bytes());
    let letters = unit.trim_end_matches(['2', '3']);
    let is_unit = (1..=12).contains(&unit.len())
        && !letters.contains(|c: char| c.is_ascii_digit() || c == ' ')
        && !["st", "nd", "rd", "th"].contains(&unit);
    let mut priced = CURRENCIES.iter().filter_map(|sign| text.strip_prefix(sign));
    (is_unit && is_amount(amount)) || priced.any(is_amount)
}
