//! PNG and JPEG.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageError, ImageReader};
use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::prelude::*;
use crate::Image;

pub(super) fn read(source: Source, mut context: Context) -> Result<Dataset> {
    let bytes = source.into_vec(limits::IMAGE_BYTES)?;
    let mut decoder = ImageReader::new(Cursor::new(&bytes))
        .with_guessed_format()?
        .into_decoder()
        .map_err(refusal)?;
    let (width, height) = decoder.dimensions();
    let pixels = (width as usize).saturating_mul(height as usize);
    within(pixels, limits::PIXELS, "pixels")?;
    // The decoded picture, and a copy to turn or convert it.
    let room = 2 * decoder.total_bytes() as usize;
    check_bytes(room, format_args!("a picture of {pixels} pixels"))?;
    if is_cut_jpeg(&bytes) {
        bail!("the image is cut short");
    }
    let orientation = decoder.orientation().map_err(refusal)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(refusal)?;
    // Cameras store a portrait on its side, with a tag that says so.
    picture.apply_orientation(orientation);
    spread_levels(&mut picture, &mut context)?;

    let (width, height) = (picture.width() as usize, picture.height() as usize);
    let (has_color, has_alpha) = (picture.color().has_color(), picture.color().has_alpha());
    let channels = if has_color { 3 } else { 1 };
    let samples = match (has_color, has_alpha) {
        (true, false) => picture.into_rgb8().into_raw(),
        (false, false) => picture.into_luma8().into_raw(),
        (true, true) => on_white(&picture.into_rgba8(), channels, &mut context),
        (false, true) => on_white(&picture.into_luma_alpha8(), channels, &mut context),
    };
    let image = Image {
        width,
        height,
        channels,
        samples,
    };
    Ok(context.finish(Data::Image(image), Names::Counted(pixels), None))
}

/// Whether a JPEG's data run out, which the lenient decoder would hide by painting the rest grey.
fn is_cut_jpeg(bytes: &[u8]) -> bool {
    let strict = DecoderOptions::default()
        .set_strict_mode(true)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX);
    // Cameras may append more after the marker that ends the picture.
    bytes.starts_with(&[0xff, 0xd8])
        && !bytes.ends_with(&[0xff, 0xd9])
        && matches!(
            JpegDecoder::new_with_options(Cursor::new(bytes), strict).decode(),
            Err(DecodeErrors::ExhaustedData | DecodeErrors::IoErrors(_))
        )
}

/// Stretches 16-bit samples that use little of their range, so that 8 bits can tell them apart.
fn spread_levels(picture: &mut DynamicImage, context: &mut Context) -> Result<()> {
    let (samples, stride, colours): (&mut [u16], _, _) = match picture {
        DynamicImage::ImageLuma16(pixels) => (pixels, 1, 1),
        DynamicImage::ImageLumaA16(pixels) => (pixels, 2, 1),
        DynamicImage::ImageRgb16(pixels) => (pixels, 3, 3),
        DynamicImage::ImageRgba16(pixels) => (pixels, 4, 3),
        _ => return Ok(()),
    };
    let pixels = || samples.chunks_exact(stride);
    let values = || pixels().flat_map(|pixel| &pixel[..colours]).copied();
    let (darkest, brightest) = (values().min().unwrap_or(0), values().max().unwrap_or(0));
    // A multiple of 257 is an 8-bit sample written twice.
    let is_exact = values().all(|value| value % 257 == 0);
    let is_faint = !is_exact && (1..u16::MAX / 2).contains(&(brightest - darkest));
    if is_faint && context.is_first {
        context.reading.levels.get_or_insert([darkest, brightest]);
    }
    let Some([black, white]) = context.reading.levels else {
        if !is_exact {
            context.note("the 16-bit samples are rounded to 256 levels");
        }
        return Ok(());
    };
    if black >= white {
        bail!("the level of black must be below that of white");
    }
    context.note(format!(
        "the 16-bit samples are rounded to 256 levels, from {black} as black to {white} as white"
    ));
    let span = u32::from(white - black);
    for pixel in samples.chunks_exact_mut(stride) {
        for sample in &mut pixel[..colours] {
            let above = u32::from((*sample).clamp(black, white) - black);
            *sample = 257 * ((255 * above + span / 2) / span) as u16;
        }
    }
    Ok(())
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
        ImageError::Limits(_) => {
            too_large!("the image is past the limit of {} pixels", limits::PIXELS)
        }
        ImageError::Unsupported(_) => {
            malformed!("only PNG and JPEG images are read ({error})")
        }
        _ => malformed!("the image is damaged or cut short: {error}"),
    }
}
