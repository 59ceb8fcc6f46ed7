//! Paints a drawing in pixels, and saves those as PNG.

use anyhow::Result;

use super::Fonts;
use super::drawing::{Drawing, Patch};
use crate::scene::Rgb;

const WHITE: Rgb = [255; 3];

/// The pixels of `drawing`, row by row.
pub fn pixels(drawing: &Drawing, fonts: &Fonts) -> Vec<Rgb> {
    let mut pixels = vec![WHITE; drawing.width * drawing.height];
    for Patch { area: rect, colour } in &drawing.patches {
        let colour = colour.rgb();
        for y in rect.y..rect.y + rect.height {
            pixels[y * drawing.width + rect.x..][..rect.width].fill(colour);
        }
    }
    for text in &drawing.texts {
        let colour = text.colour.rgb();
        fonts.draw(text, |x, y, cover| {
            if (0..drawing.width as isize).contains(&x) && (0..drawing.height as isize).contains(&y)
            {
                let pixel = &mut pixels[y as usize * drawing.width + x as usize];
                *pixel = blend(*pixel, colour, cover);
            }
        });
    }
    pixels
}

/// `ground` with a share of it covered by `ink`.
pub fn blend(ground: Rgb, ink: Rgb, cover: f32) -> Rgb {
    [0, 1, 2].map(|channel| {
        (f32::from(ground[channel]) * (1.0 - cover) + f32::from(ink[channel]) * cover).round() as u8
    })
}

pub fn png(drawing: &Drawing, fonts: &Fonts) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder =
        png::Encoder::new(&mut bytes, drawing.width.try_into()?, drawing.height.try_into()?);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels(drawing, fonts).as_flattened())?;
    writer.finish()?;
    Ok(bytes)
}
