//! The rows of a table that its layout calls data.

use super::categories::Categories;
use crate::read::layout::screen::Screen;
use crate::read::layout::survey::Survey;
use crate::read::layout::uses;
use crate::read::prelude::*;
use crate::read::text::numbers::not_a_number;

pub(crate) struct Table<'a> {
    pub(super) rows: Rows<'a>,
    pub(super) layout: TableLayout,
    pub(super) notation: Notation,
    /// The columns' names, once the rows have come past them.
    pub(super) header: Option<Row>,
    /// On a first reading, this adds to the layout as the rows go by.
    pub(super) screen: Option<Screen>,
    /// The rows so far below the header, with the empty ones and the totals.
    pub(super) count: usize,
    /// The place and the line of each empty row.
    pub(super) empty: Vec<(usize, usize)>,
    pub(super) totals: Vec<OmittedRow>,
    /// By column, where it has any.
    categories: Vec<Option<Categories>>,
    /// The lines that start like comments, but are data.
    marked: Vec<usize>,
    /// No line before this one is in the layout and still to come.
    pub(super) next_listed: usize,
}

impl<'a> Table<'a> {
    /// The table as the reading lays it out, or else as it is detected.
    pub(crate) fn new(mut rows: Rows<'a>, context: &mut Context) -> Result<Self> {
        match context.reading.layout.take() {
            None => uses::detect(&mut rows, context)
                .map(|(survey, layout)| Self::with(rows, layout, Some(survey))),
            Some(Layout::Table(layout)) if suits(&layout, &rows, context) => {
                Ok(Self::with(rows, *layout, None))
            }
            Some(_) => Err(malformed!("the layout is not one of such a table")),
        }
    }

    pub(super) fn with(rows: Rows<'a>, layout: TableLayout, survey: Option<Survey>) -> Self {
        let mut categories = Vec::new();
        for &column in layout.categories.iter() {
            categories.resize_with(categories.len().max(column + 1), || None);
            categories[column] = Some(Categories::default());
        }
        Self {
            categories,
            notation: Notation::new(layout.decimal, layout.thousands),
            rows,
            layout,
            header: None,
            screen: survey.map(Screen::new),
            count: 0,
            empty: Vec::new(),
            totals: Vec::new(),
            marked: Vec::new(),
            next_listed: 0,
        }
    }

    /// What was seen in the first rows, if this is a first reading.
    pub(super) fn survey(&self) -> Option<&Survey> {
        self.screen.as_ref().map(|screen| &screen.survey)
    }

    /// Puts the next row of data into `row`, or says that there is none.
    #[inline]
    pub(super) fn next(&mut self, row: &mut Row, context: &mut Context) -> Result<bool> {
        while self.rows.next(row)? {
            if self.layout.booleans {
                row.spell_booleans_as_bits();
            }
            let is_tabbed = self.layout.separator == Some(Separator::Tab) && !self.layout.ragged;
            if is_tabbed && row.len() > self.layout.width && row.width() > self.layout.width {
                row.close_gaps();
            }
            let role = match (self.listed(row.line), &mut self.screen) {
                (None, _) if row.bytes() == 0 => {
                    self.empty.push((self.count, row.line));
                    self.count += 1;
                    continue;
                }
                (None, Some(screen)) => screen.role(row, &mut self.rows, &self.layout, context)?,
                (role, _) => role,
            };
            match role {
                Some(role) => self.pass(row, role),
                None => {
                    self.marked.extend(row.is_marked.then_some(row.line));
                    self.count += 1;
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    #[inline]
    fn listed(&mut self, line: usize) -> Option<LineRole> {
        if line < self.next_listed {
            return None;
        }
        let next = self.layout.lines.range(line + 1..).next();
        self.next_listed = next.map_or(usize::MAX, |(&line, _)| line);
        self.layout.lines.get(&line).copied()
    }

    #[cold]
    fn pass(&mut self, row: &Row, role: LineRole) {
        self.layout.lines.insert(row.line, role);
        match role {
            LineRole::Total => {
                let is_word = |cell: &&[u8]| self.notation.cell(cell) == Cell::Text;
                let name = row.cells().take(3).filter(is_word).last();
                let (position, name) = (self.count, text(name.unwrap_or_default()));
                self.totals.push(OmittedRow { position, name });
                self.count += 1;
            }
            LineRole::Header => self.header = Some(row.heading(self.header.take(), &self.layout)),
            LineRole::Comment | LineRole::Remark => {}
        }
        // An empty row among the titles is not a missing item.
        if self.count == self.empty.len() && role != LineRole::Comment {
            (self.count, self.empty) = (0, Vec::new());
        }
    }

    /// As [`Self::next`], with the row's numbers in `values` and NaN for the missing ones.
    ///
    /// Those of a matrix end where the row does, which in a triangle may be past the layout's width.
    pub(super) fn next_values(
        &mut self,
        row: &mut Row,
        values: &mut Vec<f64>,
        context: &mut Context,
    ) -> Result<bool> {
        while self.next(row, context)? {
            let (layout, width) = (&self.layout, &self.layout.width);
            let (end, more) = match context.reading.kind {
                Kind::Points => (usize::MAX, 0..0),
                _ => (row.width(), *width..row.width()),
            };
            values.clear();
            let columns = layout
                .values
                .iter()
                .chain(&*layout.weights)
                .chain(&*layout.demands)
                .copied();
            for column in columns.filter(|&c| c < end).chain(more) {
                if let Some(Some(categories)) = self.categories.get_mut(column) {
                    values.push(categories.number(row.get(column), context));
                    continue;
                }
                values.push(match self.notation.cell(row.get(column)) {
                    Cell::Number(number) => number,
                    Cell::Missing => f64::NAN,
                    Cell::Text => return Err(self.refusal(row, column, context)),
                });
            }
            let screened = self
                .screen
                .as_mut()
                .map(|screen| screen.admits(row, values, &mut self.rows, context));
            if screened.unwrap_or(Ok(true))? {
                return Ok(true);
            }
            self.count -= 1;
            self.pass(row, LineRole::Total);
        }
        Ok(false)
    }

    #[cold]
    fn refusal(&self, row: &Row, column: usize, context: &Context) -> ReadError {
        let name = format!("column {}", called(column, self.header.as_ref()));
        let error = not_a_number(row.get(column), &name).at(row.line);
        let may_be_header =
            self.header.is_none() && self.count == 1 && context.reading.header.is_none();
        let is_optional =
            context.reading.kind == Kind::Points && self.layout.text.contains(&column);
        match may_be_header {
            true => error.or(Choice::Header(true), "if this line is a header"),
            false => error.or_if(is_optional, Choice::AnyColumns, "to do without this column"),
        }
    }

    /// Once all rows are read, says which were not data, and puts the layout on record.
    pub(super) fn close(&self, context: &mut Context) {
        let of = |role| self.layout.lines_of(role);
        let empty = Vec::from_iter(self.empty.iter().map(|&(_, line)| line));
        context.pass_lines("passed over as comments", &of(LineRole::Comment));
        context.pass_lines("passed over as not being data", &of(LineRole::Remark));
        context.pass_lines("passed over as empty", &empty);
        context.pass_lines("passed over as totals", &of(LineRole::Total));
        if let lines @ [_, _, ..] = &of(LineRole::Header)[..] {
            context.note(format!("read as the header: {}", named("line", lines)));
        }
        if !self.marked.is_empty() {
            let marked = named("line", &self.marked);
            context.note(format!(
                "read as data in spite of a comment's mark: {marked}"
            ));
        }
        context.reading.layout = Some(Layout::Table(Box::new(self.layout.clone())));
    }
}

/// Whether a layout from outside has just the columns that its format and its kind of data use.
fn suits(layout: &TableLayout, rows: &Rows, context: &Context) -> bool {
    let (values, ends, weights) = (&layout.values, &layout.ends, &layout.weights);
    let (labels, names) = (&layout.labels, &layout.names);
    let has_uses = match (context.reading.format, context.reading.kind) {
        (Some(Format::Edges), Kind::Points) => false,
        (Some(Format::Edges), _) => {
            ends.len() == 2 && values.len() + labels.len() + names.len() == 0
        }
        (Some(Format::Matrix), Kind::Points) => {
            ends.is_empty() && labels.len() <= 1 && names.len() <= 5
        }
        (Some(Format::Matrix), _) => {
            ends.len() + weights.len() + labels.len() == 0 && names.len() <= 1 && values.is_sorted()
        }
        _ => false,
    };
    let is_within =
        values.iter().all(|&column| column < layout.width) && layout.width <= limits::COLUMNS;
    let are_coordinates =
        FxHashSet::from_iter(&**values).is_superset(&layout.categories.iter().collect());
    let is_of_points = context.reading.kind == Kind::Points
        && are_coordinates
        && (context.reading.mixed || layout.categories.is_empty());
    let suits_kind = layout.demands.len() <= 1
        && (is_of_points || layout.demands.len() + layout.categories.len() == 0);
    has_uses && is_within && suits_kind && weights.len() <= 1 && layout.separator == rows.separator
}
