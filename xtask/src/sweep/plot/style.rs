//! Each measure's colour and marker. Either is enough to tell two curves apart.

use anyhow::Result;
use plotters::coord::CoordTranslate;
use plotters::prelude::*;

use crate::sweep::experiment::{Experiment, MAX_METHODS};
use crate::sweep::measure::Measure;

// Okabe and Ito's colours, which colour-blind readers can tell apart.
pub(super) const BLUE: RGBColor = RGBColor(0, 114, 178);
pub(super) const VERMILION: RGBColor = RGBColor(213, 94, 0);

/// The corners of a marker, in pixels from its centre.
type Outline = &'static [(i32, i32)];

#[rustfmt::skip]
const DISC: Outline = &[(2, -4), (4, -2), (4, 2), (2, 4), (-2, 4), (-4, 2), (-4, -2), (-2, -4)];
const SQUARE: Outline = &[(-4, -4), (4, -4), (4, 4), (-4, 4)];
const DIAMOND: Outline = &[(0, -6), (5, 0), (0, 6), (-5, 0)];
const UP: Outline = &[(0, -6), (5, 4), (-5, 4)];
const DOWN: Outline = &[(0, 6), (5, -4), (-5, -4)];
const LEFT: Outline = &[(-6, 0), (4, 5), (4, -5)];
const RIGHT: Outline = &[(6, 0), (-4, 5), (-4, -5)];
const PILLAR: Outline = &[(-2, -7), (2, -7), (2, 7), (-2, 7)];
const HOURGLASS: Outline = &[(-5, -6), (5, -6), (-5, 6), (5, 6)];
#[rustfmt::skip]
const STAR: Outline =
    &[(0, -8), (2, -3), (7, -2), (3, 1), (4, 6), (0, 3), (-4, 6), (-3, 1), (-7, -2), (-2, -3)];
const BOW_TIE: Outline = &[(-6, -5), (-6, 5), (6, -5), (6, 5)];
const ROOF: Outline = &[(0, -6), (7, 6), (0, 1), (-7, 6)];
const VEE: Outline = &[(0, 6), (7, -6), (0, -1), (-7, -6)];
const SLASH: Outline = &[(2, -6), (6, -6), (-2, 6), (-6, 6)];
const BACKSLASH: Outline = &[(-2, -6), (-6, -6), (2, 6), (6, 6)];

const OWN: [(RGBColor, Outline); MAX_METHODS] = [
    (RGBColor(106, 27, 154), STAR),
    (RGBColor(121, 72, 32), BOW_TIE),
    (RGBColor(200, 16, 70), ROOF),
    (RGBColor(140, 150, 0), VEE),
    (RGBColor(20, 30, 120), SLASH),
    (RGBColor(0, 180, 190), BACKSLASH),
];

#[derive(Clone, Copy)]
pub(super) struct Style {
    pub(super) colour: RGBColor,
    outline: Outline,
}

impl Style {
    pub(super) fn of(measure: Measure, experiment: &Experiment) -> Self {
        let (colour, outline) = match measure {
            Measure::Blind | Measure::Recovered => (RGBColor(0, 158, 115), DISC),
            Measure::ClosedForm => (VERMILION, SQUARE),
            Measure::ClosedFormSdp | Measure::ClosedFormTable => (RGBColor(230, 159, 0), DIAMOND),
            Measure::NuclearNorm => (RGBColor(204, 121, 167), UP),
            Measure::FirstOrder => (RGBColor(86, 180, 233), DOWN),
            Measure::Tight => (BLUE, PILLAR),
            Measure::Spectral => (BLACK, LEFT),
            Measure::TopDegrees => (RGBColor(153, 153, 153), RIGHT),
            Measure::Auto => (RGBColor(0, 80, 50), HOURGLASS),
            Measure::Own(own) => OWN[experiment.methods.range(..own).count()],
        };
        Self { colour, outline }
    }

    /// Draws its marker, filled or hollow.
    pub(super) fn mark<C: CoordTranslate>(
        self,
        area: &DrawingArea<SVGBackend, C>,
        at: C::From,
        is_hollow: bool,
    ) -> Result<()> {
        let fill = if is_hollow { WHITE } else { self.colour };
        let ring = [self.outline, &self.outline[..2]].concat();
        let marker = EmptyElement::at(at)
            + Polygon::new(self.outline, fill)
            + PathElement::new(ring, self.colour.stroke_width(1));
        Ok(area.draw(&marker)?)
    }
}
