//! PNG and JPEG.

use std::io::{Cursor, Read};

use image::{DynamicImage, ImageDecoder, ImageError, ImageReader};

use super::error::{Result, malformed, too_large, within};
use super::{Context, Dataset, ReadError};
use crate::{Data, Image, Names, limits};

pub(super) fn read(source: impl Read, mut context: Context) -> Result<Dataset> {
    let mut bytes = Vec::new();
    super::content(source)?
        .take(limits::IMAGE_BYTES as u64 + 1)
        .read_to_end(&mut bytes)?;
    within(bytes.len(), limits::IMAGE_BYTES, "bytes in an image")?;
    let mut decoder = ImageReader::new(Cursor::new(bytes))
        .with_guessed_format()?
        .into_decoder()
        .map_err(refusal)?;
    let (width, height) = decoder.dimensions();
    let pixels = within(
        (width as usize).saturating_mul(height as usize),
        limits::PIXELS,
        "pixels",
    )?;
    let orientation = decoder.orientation().map_err(refusal)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(refusal)?;
    // Cameras store a portrait on its side, with a tag that says so.
    picture.apply_orientation(orientation);

    let (width, height) = (picture.width() as usize, picture.height() as usize);
    let (has_color, has_alpha) = (picture.color().has_color(), picture.color().has_alpha());
    let channels = if has_color { 3 } else { 1 };
    let samples = match (has_color, has_alpha) {
        (true, false) => picture.into_rgb8().into_raw(),
        (false, false) => picture.into_luma8().into_raw(),
        (true, true) => on_white(&picture.into_rgba8(), channels, &mut context),
        (false, true) => on_white(&picture.into_luma_alpha8(), channels, &mut context),
    };
    context.finish(
        Data::Image(Image {
            width,
            height,
            channels,
            samples,
        }),
        Names::Counted(pixels),
        None,
    )
}

/// Flattens pixels that end in an opacity: a transparent pixel's own colour is arbitrary.
fn on_white(samples: &[u8], channels: usize, context: &mut Context) -> Vec<u8> {
    let pixels = samples.chunks_exact(channels + 1);
    if pixels.clone().any(|pixel| pixel[channels] < u8::MAX) {
        context.note("the transparent parts are laid on white");
    }
    let blend = |sample: u8, opacity: u8| {
        255 - ((u32::from(255 - sample) * u32::from(opacity) + 127) / 255) as u8
    };
    pixels
        .flat_map(|pixel| {
            pixel[..channels]
                .iter()
                .map(move |&sample| blend(sample, pixel[channels]))
        })
        .collect()
}

fn refusal(error: ImageError) -> ReadError {
    match error {
        ImageError::Limits(_) => too_large(format!(
            "the image is past the limit of {} pixels",
            limits::PIXELS
        )),
        ImageError::Unsupported(_) => {
            malformed(format!("only PNG and JPEG images are read ({error})"))
        }
        _ => malformed(format!("the image is damaged: {error}")),
    }
}
