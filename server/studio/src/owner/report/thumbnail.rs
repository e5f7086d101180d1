//! Scales a PNG down to a JPEG, a row at a time: memory follows the result, not the source.

use std::io::{BufRead, Seek};

use png::{Decoder, Transformations};

/// Why a file has no preview.
#[derive(Clone, Copy)]
pub(super) enum Omission {
    Budget,
    TooLarge,
    Format,
    Damaged,
    Changed,
}

/// A small file can claim any size, so the work is bounded by pixels.
const PIXELS: u64 = 64 << 20;
/// The grey that shows through transparent pixels, on which both black and white can be seen.
const BACKDROP: u64 = 208;
/// The first column and the step between columns, then the same for rows, of each pass.
const PLAIN: [[usize; 4]; 1] = [[0, 1, 0, 1]];
const ADAM7: [[usize; 4]; 7] = [
    [0, 8, 0, 8],
    [4, 8, 0, 8],
    [0, 4, 4, 8],
    [2, 4, 0, 4],
    [0, 2, 2, 4],
    [1, 2, 0, 2],
    [0, 1, 1, 2],
];

pub(super) struct Thumbnail {
    pub(super) jpeg: Vec<u8>,
    pub(super) original: (u32, u32),
}

/// The longer side of the result is at most `side`. The file's metadata is left behind.
pub(super) fn of_png(png: impl BufRead + Seek, side: u32) -> Result<Thumbnail, Omission> {
    let (pixels, (width, height), original) = scale(png, side)?;
    let mut jpeg = Vec::new();
    jpeg_encoder::Encoder::new(&mut jpeg, 84)
        .encode(&pixels, width as u16, height as u16, jpeg_encoder::ColorType::Rgb)
        .map_err(|_| Omission::Damaged)?;
    Ok(Thumbnail { jpeg, original })
}

/// RGB pixels, their width and height, and those of the source.
type Scaled = (Vec<u8>, (usize, usize), (u32, u32));

/// Each pixel of the result is the mean of those that fall in it.
fn scale(png: impl BufRead + Seek, side: u32) -> Result<Scaled, Omission> {
    let mut decoder = Decoder::new(png);
    decoder.set_transformations(Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let original = decoder.read_header_info().map_err(|_| Omission::Damaged)?.size();
    let longer = original.0.max(original.1);
    if u64::from(original.0) * u64::from(original.1) > PIXELS || longer > u16::MAX.into() {
        return Err(Omission::TooLarge);
    }
    let mut reader = decoder.read_info().map_err(|_| Omission::Damaged)?;
    let (width, height) = (original.0 as usize, original.1 as usize);
    let fit = |length: usize| (length * side.min(longer) as usize / longer as usize).max(1);
    let (columns, rows) = (fit(width), fit(height));
    let column_of: Vec<_> = (0..width).map(|x| x * columns / width).collect();
    let samples = reader.output_color_type().0.samples();
    let passes: &[_] = if reader.info().interlaced { &ADAM7 } else { &PLAIN };

    // Red, green, blue, and how many pixels were added.
    let mut sums = vec![[0_u32; 4]; columns * rows];
    for &[left, across, top, down] in passes.iter().filter(|pass| pass[0] < width) {
        for y in (top..height).step_by(down) {
            let row = reader.next_row().ok().flatten().ok_or(Omission::Damaged)?;
            let line = &mut sums[y * rows / height * columns..][..columns];
            let places = column_of[left..].iter().step_by(across);
            for (pixel, &column) in row.data().chunks_exact(samples).zip(places) {
                let ([red, green, blue], sum) = (opaque(pixel), &mut line[column]);
                *sum = [sum[0] + red, sum[1] + green, sum[2] + blue, sum[3] + 1];
            }
        }
    }
    let mean = |[red, green, blue, count]: [u32; 4]| {
        [red, green, blue].map(|sum| (sum / count.max(1)) as u8)
    };
    Ok((sums.into_iter().flat_map(mean).collect(), (columns, rows), original))
}

fn opaque(pixel: &[u8]) -> [u32; 3] {
    let (colour, alpha) = match *pixel {
        [red, green, blue] => return [red.into(), green.into(), blue.into()],
        [red, green, blue, alpha] => ([red, green, blue], u64::from(alpha)),
        [grey, alpha] => ([grey; 3], alpha.into()),
        _ => ([pixel[0]; 3], 255),
    };
    colour.map(|value| ((u64::from(value) * alpha + BACKDROP * (255 - alpha)) / 255) as u32)
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use png::ColorType;

    use super::*;

    fn png(colour: ColorType, (width, height): (u32, u32), pixels: &[u8]) -> Cursor<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, width, height);
        encoder.set_color(colour);
        encoder.write_header().unwrap().write_image_data(pixels).unwrap();
        Cursor::new(bytes)
    }

    #[test]
    fn a_pixel_is_the_mean_of_its_sources() {
        let source = png(ColorType::Grayscale, (4, 2), &[0, 40, 255, 255, 80, 120, 255, 255]);
        let expected = (vec![60, 60, 60, 255, 255, 255], (2, 1), (4, 2));
        assert_eq!(scale(source, 2).ok(), Some(expected));
    }

    #[test]
    fn transparency_shows_the_backdrop_and_nothing_is_enlarged() {
        let source = png(ColorType::Rgba, (2, 1), &[9, 9, 9, 0, 1, 2, 3, 255]);
        assert_eq!(scale(source, 720).ok().unwrap().0, [208, 208, 208, 1, 2, 3]);
    }
}
