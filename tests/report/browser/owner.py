"""Uses a report as its owner does, in headless Chromium: owner.py BINARY

The owner copies a prompt, looks at photos from a phone, opens a large studio on a phone and prints.
"""

import base64
import io
import subprocess
import sys
import tempfile
from pathlib import Path

import sample
from check import launch, write_report
from PIL import ExifTags, Image
from playwright.sync_api import Browser, Page, sync_playwright

PROMPT = (
    "\n[Камера]: наезд\n\n1080*1920, upscale 2*2 <lora:film:0.8> (fog:1.2) __style__ \\(a\\)\n"
    "\tс отступом,  два пробела &amp; 🎬 \n" + "длинная строка " * 30 + "\n- конец"
)
PHONE = {"width": 390, "height": 844}


def opened(browser: Browser, report: Path) -> Page:
    page = browser.new_page(viewport=PHONE, has_touch=True, permissions=["clipboard-read"])
    page.goto(report.as_uri())
    return page


def new_project(binary: Path, root: Path) -> sample.Project:
    root.mkdir()
    return sample.Project(binary, root, "p", "Маяк", "Бриф")


def copying(binary: Path, root: Path, browser: Browser) -> None:
    project = new_project(binary, root)
    typeset = "35\u00a0mm,\u00a0 туман\n\nконец\n"
    texts = {"a": PROMPT, "b": "строка\r\nещё\n", "c": typeset}
    for name, text in texts.items():
        project.file(f"{name}.srt").write_bytes(text.encode())
    project.save("meaning", "До\n\n```\nfog,  35 mm\n```\n\nПосле")
    project.save("image_prompts", "# Кадр 1\n\nтуман\n\n# Кадр 2\n\n*дождь*,  ночь\n")
    page = opened(browser, write_report(binary, root))
    page.evaluate("document.querySelectorAll('details').forEach(it => it.open = true)")
    views = {
        page.locator(f"details:has(> summary:has-text('{name}.srt')) > .exact"): text
        for name, text in texts.items()
    }
    views |= {
        page.locator(".text .exact"): "fog,  35 mm",
        page.locator(".shots .exact").last: "*дождь*,  ночь",
    }
    for view, saved in views.items():
        view.tap()
        if saved == typeset:
            page.keyboard.press("Control+A")
        page.keyboard.press("Control+C")
        copied = page.evaluate("navigator.clipboard.readText()")
        assert copied == saved, (copied, saved)
    print("ok: one tap selects a prompt, and the copy is the saved text")


def stamps(binary: Path, root: Path, browser: Browser) -> None:
    project = new_project(binary, root)
    project.change("update_project", client="Музей")
    for shade, who in enumerate(["agent_self_review", "user", "client"]):
        Image.new("L", (90, 60), shade).save(project.file(f"{who}.png"))
        verdict = {"target": f"{who}.png", "decision": "reject", "reason": "Темно"}
        project.judge(verdict, provenance=who, source_ref="чат")
    page = opened(browser, write_report(binary, root))
    for marks in ["figure > strong", ".verdicts li > div"]:
        shapes = "all => all.map(it => getComputedStyle(it).borderLeftStyle)"
        assert len(set(page.locator(marks).evaluate_all(shapes))) == 3, marks
    tops = page.locator("figure img").evaluate_all(
        "all => all.map(it => it.y - it.parentNode.getBoundingClientRect().y)"
    )
    assert all(abs(top) < 1 for top in tops), "a stamp pushes its picture out of line"
    print("ok: the three voices differ in shape, and not only in colour")


def photos(binary: Path, root: Path, browser: Browser) -> None:
    """The sensor's left edge is red, and the tag says that it is the top."""
    project = new_project(binary, root)
    photo = Image.merge("RGB", [Image.effect_noise((4032, 3024), 20)] * 3)
    photo.paste((255, 0, 0), (0, 0, 600, 3024))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.Base.Make] = "SECRET-PHONE"
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitude] = (55.0, 45.0, 1.0)
    photo.save(project.file("photo.jpg"), quality=92, exif=exif)
    assert project.file("photo.jpg").stat().st_size > 5 << 20
    for name in ["small.jpg", "small.png", "small.webp"]:
        photo.reduce(16).save(project.file(name), exif=exif)

    page = opened(browser, write_report(binary, root))
    sources = page.locator("figure img").evaluate_all("all => all.map(image => image.src)")
    assert len(sources) == 4
    for source in sources:
        data = base64.b64decode(source.split(",")[1])
        preview = Image.open(io.BytesIO(data))
        assert len(data) < 100 << 10 and preview.width < preview.height <= 720, preview.size
        assert b"SECRET-PHONE" not in data and not preview.getexif()
        red, green, _ = preview.getpixel((preview.width // 2, 5))
        assert red > 200 and green < 60, "the preview is not upright"
    assert "3024×4032" in page.inner_text("figure")
    print("ok: photos get small, upright previews with no metadata")


def first_screen(binary: Path, root: Path, browser: Browser) -> None:
    busy = new_project(binary, root)
    busy.tasks(*[(f"Шаг {n}", "done" if n < 9 else "todo", [n - 1][: n - 1]) for n in range(1, 26)])
    for number in range(29):
        other = sample.Project(binary, root, f"p{number}", f"Проект {number}", "Бриф")
        other.save("post", "Текст")
        other.change("update_project", due=f"2020-01-{number + 1:02}")
    page = opened(browser, write_report(binary, root))
    for title in ["Waiting for you", "Due"]:
        box = page.locator(".tile", has_text=title).locator("li").first.bounding_box()
        assert box and box["y"] + box["height"] < PHONE["height"], (title, box)
    tasks = page.locator("#p-p .tasks")
    assert "Next 1\nT9 Шаг 9" in tasks.inner_text() and "Waits for: T9 Шаг 9" in tasks.inner_text()
    widest = "it => Math.max(...[...it.querySelectorAll('*')].map(child => child.scrollWidth))"
    assert tasks.evaluate(widest) <= PHONE["width"]
    print("ok: on a phone, what waits and what is due come first, and the tasks fit")


def printing(binary: Path, root: Path, browser: Browser) -> None:
    """Each mark is in a part that the screen folds or scrolls."""
    project = new_project(binary, root)
    project.save("post", "First")
    project.save("script", "mark0")
    project.save("meaning", f"{'|cell' * 7}|last|\n{'|-' * 8}|\n{'|wide-cell-text' * 7}|mark1|")
    project.file("a.srt").write_text("mark2")
    project.tasks(("mark3", "done", []), *[(f"mark{n}", "todo", []) for n in range(4, 12)])
    project.call("studio_memory", slug=None, action="add", topic="lessons", text="mark12")
    for number in range(13, 27):
        project.spend(f"mark{number}", "1")
    page = opened(browser, write_report(binary, root))
    assert "mark0" not in page.inner_text("body")
    pdf = subprocess.run(["pdftotext", "-", "-"], input=page.pdf(), capture_output=True, check=True)
    missing = {f"mark{number}" for number in range(27)} - set(pdf.stdout.decode().split())
    assert not missing, missing
    print("ok: the printed page has every folded part")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
        chromium = launch(driver)
        for scene in [copying, stamps, photos, first_screen, printing]:
            scene(Path(sys.argv[1]).resolve(), Path(folder).resolve() / scene.__name__, chromium)
