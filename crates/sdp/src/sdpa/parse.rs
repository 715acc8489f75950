use std::borrow::Cow;

use crate::standard::LARGEST_NUMBER;
use crate::{Cone, Constraint, Program, Relation, Sense, Term};

/// The most that the sizes of a file's blocks may add up to.
pub const MAX_ORDER: usize = 10_000_000;

/// What is wrong with an SDPA file, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct ParseError {
    /// The line, from 1.
    pub line: usize,
    /// The fault.
    pub message: String,
}

/// Reads the text of an SDPA sparse file (`.dat-s`).
///
/// Blanks, commas, semicolons, braces and parentheses separate numbers; `"`, `*`, `#` and `%` start
/// comments; words may follow the numbers of the header; its two lists may run over several lines;
/// exponents may be written with `D`; and an entry may stand in either triangle.
///
/// # Errors
/// At the first fault. An entry given twice, also as its mirror image, is one, and so is an
/// `*INTEGER` section.
pub fn parse(text: &str) -> Result<Program, ParseError> {
    refuse_integers(text)?;
    let mut lines = Lines::new(text);
    let mut program = header(&mut lines)?;
    // For each matrix, the line of each of its terms.
    let mut origins = vec![Vec::new(); program.constraints.len() + 1];
    while lines.advance() {
        let (matrix, term) =
            entry(&lines.fields, &program).map_err(|message| lines.error(message))?;
        origins[matrix].push(lines.number);
        match matrix {
            0 => program.objective.push(term),
            _ => program.constraints[matrix - 1].terms.push(term),
        }
    }
    if origins.iter().all(Vec::is_empty) {
        return Err(lines.error("the file ends before its first matrix entry".into()));
    }
    let matrices = std::iter::once(&program.objective).chain(
        program
            .constraints
            .iter()
            .map(|constraint| &constraint.terms),
    );
    for (matrix, (terms, origins)) in matrices.zip(&origins).enumerate() {
        refuse_repeats(matrix, terms, origins)?;
    }
    Ok(program)
}

/// [`parse`] for the bytes of a file, which must be UTF-8 except in comments.
///
/// # Errors
/// As [`parse`], and at the first other line with invalid bytes.
pub fn parse_bytes(bytes: &[u8]) -> Result<Program, ParseError> {
    let text = String::from_utf8_lossy(bytes);
    if let Cow::Owned(text) = &text {
        let mut lines = Lines::new(text);
        while lines.advance() {
            if lines
                .fields
                .iter()
                .any(|field| field.contains(char::REPLACEMENT_CHARACTER))
            {
                return Err(lines.error("some bytes outside a comment are not UTF-8".into()));
            }
        }
    }
    parse(&text)
}

/// SCIP-SDP lists its integer variables in lines that look like comments. To skip them would be to
/// solve another program.
fn refuse_integers(text: &str) -> Result<(), ParseError> {
    let mut lines = Lines::new(text);
    let is_mentioned = text.contains("*INTEGER");
    while is_mentioned && !lines.rest.is_empty() {
        let from_here = lines.rest;
        lines.fields.clear();
        lines.split_line();
        let line = &from_here[..from_here.len() - lines.rest.len()];
        if matches!(line.trim(), "*INTEGER" | "*INTEGER*") {
            return Err(lines.error(
                "*INTEGER asks for a mixed-integer solver, and this one has only real variables"
                    .into(),
            ));
        }
    }
    Ok(())
}

/// The lines that hold any fields, one at a time.
struct Lines<'a> {
    rest: &'a str,
    number: usize,
    fields: Vec<&'a str>,
}

impl<'a> Lines<'a> {
    fn new(text: &'a str) -> Self {
        Self {
            rest: text.trim_start_matches('\u{feff}'),
            number: 0,
            fields: Vec::new(),
        }
    }

    fn advance(&mut self) -> bool {
        self.fields.clear();
        while self.fields.is_empty() && !self.rest.is_empty() {
            self.split_line();
        }
        !self.fields.is_empty()
    }

    fn split_line(&mut self) {
        let bytes = self.rest.as_bytes();
        let end = memchr::memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len());
        let mut start = 0;
        for (index, &byte) in bytes[..end].iter().chain(b" ").enumerate() {
            let comment = matches!(byte, b'"' | b'*' | b'#' | b'%' | b'=');
            if comment || matches!(byte, 0..=b' ' | b',' | b';' | b'{' | b'}' | b'(' | b')') {
                if start < index {
                    self.fields.push(&self.rest[start..index]);
                }
                if comment {
                    break;
                }
                start = index + 1;
            }
        }
        let ending = if bytes[end..].starts_with(b"\r\n") {
            2
        } else {
            1
        };
        self.rest = &self.rest[bytes.len().min(end + ending)..];
        self.number += 1;
    }

    fn error(&self, message: String) -> ParseError {
        ParseError {
            line: self.number.max(1),
            message,
        }
    }

    /// A list of the header, which starts on the current line. Words may follow its last number.
    fn list<T>(
        &mut self,
        count: usize,
        what: &str,
        read: impl Fn(&str) -> Result<T, String>,
    ) -> Result<Vec<T>, ParseError> {
        let mut items = Vec::new();
        let first_line = self.number;
        loop {
            if self.fields.is_empty() {
                return Err(self.error(format!("the file ends before it has given {what}")));
            }
            let wanted = self.fields.len().min(count - items.len());
            for field in &self.fields[..wanted] {
                items.push(
                    read(field).map_err(|fault| self.error(format!("reading {what}: {fault}")))?,
                );
            }
            if self
                .fields
                .get(wanted)
                .is_some_and(|extra| number(extra).is_ok())
            {
                let message =
                    format!("the numbers that start here, for {what}, are not exactly {count}");
                return Err(ParseError {
                    line: first_line,
                    message,
                });
            }
            if items.len() == count {
                return Ok(items);
            }
            self.advance();
        }
    }
}

fn header(lines: &mut Lines) -> Result<Program, ParseError> {
    // A title needs no comment mark, since no word can be taken for the first count.
    while lines.advance() && lines.fields[0].starts_with(char::is_alphabetic) {}
    let count = |field: &str| index(field, MAX_ORDER);
    let constraints = lines.list(1, "the number of constraints", |field| {
        whole(field, 0, MAX_ORDER)
    })?[0];
    lines.advance();
    let blocks = lines.list(1, "the number of blocks", count)?[0];
    lines.advance();
    let cones = lines.list(blocks, "the block sizes", |field| {
        match field.strip_prefix('-') {
            Some(length) => count(length).map(Cone::Nonnegative),
            None => count(field).map(Cone::Semidefinite),
        }
    })?;
    if cones.iter().map(|cone| cone.order() as u64).sum::<u64>() > MAX_ORDER as u64 {
        return Err(lines.error(format!(
            "the block sizes add up to more than the limit of {MAX_ORDER}"
        )));
    }
    let equation = |field: &str| {
        Ok(Constraint {
            terms: Vec::new(),
            relation: Relation::Equal,
            rhs: number(field)?,
        })
    };
    let constraints = if constraints == 0 {
        Vec::new()
    } else {
        lines.advance();
        lines.list(constraints, "the vector c", equation)?
    };
    Ok(Program {
        cones,
        sense: Sense::Maximize,
        objective: Vec::new(),
        constraints,
    })
}

fn entry(fields: &[&str], program: &Program) -> Result<(usize, Term), String> {
    let &[matrix, block, row, column, value] = fields else {
        let found = fields.len();
        return Err(format!(
            "an entry of a sparse SDPA file has 5 fields (matrix, block, row, column, value), not {found}"
        ));
    };
    let matrix = whole(matrix, 0, program.constraints.len())
        .map_err(|fault| format!("the matrix number {fault}"))?;
    let block =
        index(block, program.cones.len()).map_err(|fault| format!("the block number {fault}"))? - 1;
    let cone = program.cones[block];
    let row = index(row, cone.order()).map_err(|fault| format!("the row {fault}"))? - 1;
    let column = index(column, cone.order()).map_err(|fault| format!("the column {fault}"))? - 1;
    let value = number(value)?;
    if row != column && matches!(cone, Cone::Nonnegative(_)) {
        return Err(format!(
            "block {} is diagonal, but this entry is off its diagonal",
            block + 1
        ));
    }
    let coefficient = if row == column { value } else { 2.0 * value };
    Ok((
        matrix,
        Term {
            block,
            row: row.min(column),
            column: row.max(column),
            coefficient,
        },
    ))
}

fn refuse_repeats(matrix: usize, terms: &[Term], origins: &[usize]) -> Result<(), ParseError> {
    let place = |term: &Term| (term.block + 1, term.row + 1, term.column + 1);
    if terms.is_sorted_by(|a, b| place(a) < place(b)) {
        return Ok(());
    }
    let mut places: Vec<_> = terms.iter().map(place).zip(origins).collect();
    places.sort_unstable();
    match places
        .array_windows()
        .find(|[first, second]| first.0 == second.0)
    {
        Some(&[((block, row, column), first), (_, &line)]) => {
            let message = format!(
                "entry ({row}, {column}) in block {block} of matrix {matrix} is also given on line {first}; \
                 give each entry once, in one triangle"
            );
            Err(ParseError { line, message })
        }
        None => Ok(()),
    }
}

fn index(field: &str, last: usize) -> Result<usize, String> {
    whole(field, 1, last)
}

/// Reads `3`, and also `3.0` and `3e0`, as arrays of floats are saved.
fn whole(field: &str, first: usize, last: usize) -> Result<usize, String> {
    let from_float = || {
        number(field)
            .ok()
            .filter(|value| value.fract() == 0.0 && *value >= 0.0)
            .map(|value| value as usize)
    };
    let value = field
        .parse()
        .ok()
        .or_else(from_float)
        .filter(|value| (first..=last).contains(value));
    value.ok_or_else(|| {
        format!(
            "{} is not a whole number from {first} to {last}",
            quoted(field)
        )
    })
}

fn number(field: &str) -> Result<f64, String> {
    let value: Result<f64, _> =
        fast_float2::parse(field).or_else(|_| fast_float2::parse(field.replace(['d', 'D'], "e")));
    match value {
        Ok(value) if value.abs() <= LARGEST_NUMBER => Ok(value),
        Ok(_) => Err(format!(
            "{} is not a finite number of at most {LARGEST_NUMBER:e} in size",
            quoted(field)
        )),
        Err(_) => Err(format!("{} is not a number", quoted(field))),
    }
}

fn quoted(field: &str) -> String {
    format!("{:?}", field.chars().take(30).collect::<String>())
}
