"""Seeded landscapes that stand in for generated images: full size, with grain."""

import math
import random
from pathlib import Path

from PIL import Image, ImageChops, ImageColor, ImageDraw, ImageFilter

WIDTH, HEIGHT = 1536, 1024
# The sky's top, the horizon, the sun, the nearest land.
PALETTES = {
    "dawn": ("#39497f", "#ffb48c", "#fff3d2", "#1d2140"),
    "mist": ("#7f9fb5", "#f1e6d6", "#ffffff", "#26404d"),
    "night": ("#080d29", "#35608f", "#e7f0ff", "#070a1a"),
    "dusk": ("#46245f", "#ff8458", "#ffe0a0", "#22132e"),
    "tea": ("#8ec5d6", "#fbf1c7", "#fffdf0", "#17452f"),
    "sand": ("#e7855a", "#ffe2a8", "#fffbe8", "#7a2f22"),
}


def landscape(path: Path, palette: str, seed: int, lighthouse: bool = False) -> None:
    """Paints ridges under a low sun, and saves them in the format that `path` names."""
    chance = random.Random(seed)
    top, horizon, sun, land = PALETTES[palette]
    size = (WIDTH, HEIGHT)
    fade = Image.linear_gradient("L").point(lambda v: min(255, v * 5 // 3)).resize(size)
    image = Image.composite(Image.new("RGB", size, horizon), Image.new("RGB", size, top), fade)

    def light(shape: list[tuple[float, float]], strength: int, blur: int) -> None:
        mask = Image.new("L", size)
        draw = ImageDraw.Draw(mask)
        (draw.ellipse if len(shape) == 2 else draw.polygon)(shape, fill=strength)
        image.paste(sun, mask=mask.filter(ImageFilter.BoxBlur(blur)).filter(ImageFilter.BoxBlur(blur)))

    x, y = chance.randint(280, 640), chance.randint(330, 440)
    light([(x - 200, y - 200), (x + 200, y + 200)], 130, 110)
    light([(x - 70, y - 70), (x + 70, y + 70)], 255, 1)
    draw = ImageDraw.Draw(image)
    for layer in range(5):
        share = 0.22 + 0.195 * layer
        ends = zip(ImageColor.getrgb(horizon), ImageColor.getrgb(land))
        colour = tuple(round(far + (near - far) * share) for far, near in ends)
        waves = [(chance.uniform(0, 7), 2.1**n / 260, 52 / 2**n) for n in range(6)]
        ridge = [
            (x, 540 + 88 * layer + sum(a * math.sin(p + f * x) for p, f, a in waves))
            for x in range(0, WIDTH + 4, 4)
        ]
        if lighthouse and layer == 3:
            x, y = ridge[chance.randint(250, 300)]
            lamp = y - 385
            light([(x, lamp), (0, lamp - 190), (0, lamp + 70)], 80, 10)
            draw.polygon([(x - 52, y + 60), (x - 28, lamp + 34), (x + 28, lamp + 34), (x + 52, y + 60)], fill=colour)
            draw.rectangle((x - 44, lamp + 22, x + 44, lamp + 36), fill=colour)
            draw.rectangle((x - 24, lamp - 22, x + 24, lamp + 22), fill=sun, outline=colour, width=5)
            draw.polygon([(x - 36, lamp - 22), (x, lamp - 60), (x + 36, lamp - 22)], fill=colour)
        draw.polygon([*ridge, size, (0, HEIGHT)], fill=colour)
    grain = Image.frombytes("RGB", size, chance.randbytes(WIDTH * HEIGHT * 3)).point(lambda v: v // 40)
    ImageChops.add(image, grain).save(path, compress_level=1)
