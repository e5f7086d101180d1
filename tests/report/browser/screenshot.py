"""Remakes docs/report.png: screenshot.py BINARY OUT.png"""

import io
import sys
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw
from playwright.sync_api import sync_playwright

import sample
from check import launch, write_report


def main(binary: Path, out: Path) -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        root = Path(folder).resolve() / "studio"
        sample.build(binary, root)
        report, browser = write_report(binary, root), launch(playwright)

        def shoot(width: int, height: int, dark: bool, top: str) -> Image.Image:
            page = browser.new_page(viewport={"width": width, "height": height}, color_scheme="dark" if dark else "light")
            page.goto(report.as_uri())
            page.locator(top).first.evaluate("top => scrollBy(0, top.getBoundingClientRect().top - 24)")
            return Image.open(io.BytesIO(page.screenshot()))

        desk, phone = shoot(1280, 1440, False, "body"), shoot(390, 1392, True, ".takes")
    sheet = Image.new("RGB", (desk.width + phone.width + 24, desk.height), desk.getpixel((0, 0)))
    corners = Image.new("L", (phone.width * 4, phone.height * 4))
    ImageDraw.Draw(corners).rounded_rectangle((0, 0, *corners.size), 120, fill=255)
    sheet.paste(desk)
    sheet.paste(phone, (desk.width, 24), corners.reduce(4))
    palette = sheet.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=3)
    sheet.quantize(palette=palette).save(out, optimize=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]))
