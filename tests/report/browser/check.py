"""Opens reports in headless Chromium: check.py BINARY

No script runs, nothing is requested, every image decodes, and nothing is wider than a phone.
Every address in the hostile text leads to a mock that this script serves on the loopback.
"""

import json
import re
import shutil
import struct
import subprocess
import sys
import tempfile
import threading
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from PIL import Image
from playwright.sync_api import Browser, Playwright, sync_playwright

import sample

INSPECT = """async () => {
  document.querySelectorAll('details').forEach(details => details.open = true);
  const faults = [];
  if (document.title == 'ran') faults.push('script ran');
  if (document.querySelector('script, iframe, object, embed, form, base')) faults.push('active element');
  if (getComputedStyle(document.body).maxWidth == 'none') faults.push('no style');
  for (const image of document.images) await image.decode().catch(() => faults.push('broken image'));
  for (const element of document.querySelectorAll('body *:not(.scroll *, svg *)'))
    if (element.getBoundingClientRect().right > innerWidth + 0.5) faults.push('overflow');
  if (document.documentElement.scrollWidth > innerWidth) faults.push('overflow');
  return faults;
}"""
PIXELS = """name => {
  const image = document.querySelector(`img[alt="${name}"]`);
  const canvas = new OffscreenCanvas(image.naturalWidth, image.naturalHeight).getContext('2d');
  canvas.drawImage(image, 0, 0);
  return [[20, 20], [340, 20], [20, 280]].map(([x, y]) => [...canvas.getImageData(x, y, 1, 1).data]);
}"""


class Mock(BaseHTTPRequestHandler):
    """Notes each request, including those that the browser's own events would not show."""

    asked: list[str] = []

    def do_GET(self) -> None:
        self.asked.append(self.path)
        self.send_error(404)

    def log_message(self, format: str, *args: object) -> None:
        pass


def launch(playwright: Playwright) -> Browser:
    return playwright.chromium.launch(executable_path=shutil.which("chromium"))


def write_report(binary: Path, root: Path) -> Path:
    out = root.with_suffix(".html")
    subprocess.run([binary, "report", "--root", root, "--out", out], check=True)
    return out


def faults(browser: Browser, report: Path, width: int) -> set[str]:
    page, found = browser.new_page(viewport={"width": width, "height": 800}), set()
    Mock.asked.clear()
    page.on("request", lambda request: request.url == report.as_uri() or found.add("request"))
    page.on("console", lambda message: found.add("console: " + message.text[:120]))
    page.goto(report.as_uri())
    found.update(page.evaluate(INSPECT))
    page.wait_for_timeout(200)
    page.close()
    return found | ({"request"} if Mock.asked else set())


def interlaced_png() -> bytes:
    """360 by 300: red follows x, and green follows y. Pillow cannot write one."""
    rows = bytearray()
    passes = [(0, 8, 0, 8), (4, 8, 0, 8), (0, 4, 4, 8), (2, 4, 0, 4), (0, 2, 2, 4), (1, 2, 0, 2), (0, 1, 1, 2)]
    for left, across, top, down in passes:
        for y in range(top, 300, down):
            rows += b"\0" + b"".join(bytes([x // 2, y // 2, 0]) for x in range(left, 360, across))
    chunks = [b"IHDR" + struct.pack(">IIBBBBB", 360, 300, 8, 2, 0, 0, 1), b"IDAT" + zlib.compress(rows, 0), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)


def build_hostile(binary: Path, root: Path, mock: str) -> None:
    root.mkdir()
    bad = "\"><img src=x onerror=document.title='ran'>" + "Ш" * 90
    text = (Path(__file__).parent.parent / "hostile.md").read_text().replace("{mock}", mock)
    wide = f"{'W' * 500}\n\n{'|wide' * 40}|\n{'|-' * 40}|\n\n    {'code' * 200}\n\n{'> - ' * 40}deep\n\n"
    project = sample.Project(binary, root, "w" * 48, bad, wide + text)
    project.tasks(*[(f"{bad}{n}", "todo", [n // 2] if n > 1 else []) for n in range(1, 100)])
    project.spend(bad, "999999999999999.999999", "USD")
    project.spend(bad, "999999999999999", "WWWWWWWWWWWW")
    project.judge({"target": "brief", "decision": "reject", "reason": bad, "standing": True}, provenance="user", source_ref=bad)
    project.qa(craft=bad)
    source = dict.fromkeys(["id", "title", "accessed", "claim", "boundary", "provenance"], bad)
    project.save("sources", json.dumps([source | {"tier": "A", "url": f"{mock}/source"}]))
    project.file(f"{bad}.svg").write_text(
        f"""<svg xmlns="http://www.w3.org/2000/svg" width="9000" height="90" onload="fetch('{mock}/load')">
        <script>fetch('{mock}/script')</script><style>@import url({mock}/css);</style>
        <image href="{mock}/image" width="9" height="9"/></svg>"""
    )
    for extension in ["jpg", "gif", "webp", "png"]:
        Image.linear_gradient("L").save(project.file(f"plain.{extension}"))
    for mode in ["1", "P", "LA", "RGBA", "I;16"]:
        Image.effect_noise((900, 800), 90).convert(mode).save(project.file(f"mode-{mode}.png"))
    project.file("interlaced.png").write_bytes(interlaced_png())


def main(binary: Path, folder: Path, browser: Browser, mock: str) -> None:
    sample.build(binary, folder / "sample")
    build_hostile(binary, folder / "hostile", mock)
    (folder / "empty").mkdir()
    reports = {name: write_report(binary, folder / name) for name in ["sample", "hostile", "empty"]}
    assert [report.read_text().count("<figure") for report in reports.values()] == [12, 11, 0]

    def variant(name: str, html: str) -> Path:
        (folder / name).write_text(html)
        return folder / name

    hostile = reports["hostile"].read_text()
    unguarded = re.sub('<meta http-equiv="Content-Security-Policy"[^>]*>', "", hostile, count=1)
    assert unguarded != hostile
    reports["hostile, with escaping alone"] = variant("unguarded.html", unguarded)
    for name, report in reports.items():
        for width in [320, 390, 1280]:
            found = faults(browser, report, width)
            assert not found, f"{name} at {width} px: {found}"
        print(f"ok: {name}")

    # The same checks see each fault when it is there, and the policy alone stops the first two.
    planted = f"""<body><script>document.title = 'ran'</script><img src="{mock}/planted"><svg width="900"></svg>"""
    found = faults(browser, variant("control.html", unguarded.replace("<body>", planted)), 390)
    assert found >= {"script ran", "request", "broken image", "overflow"} and Mock.asked, found
    found = faults(browser, variant("policy.html", hostile.replace("<body>", planted)), 390)
    assert "script ran" not in found and not Mock.asked, found
    print("ok: planted faults are seen, and the policy alone stops scripts and requests")

    page = browser.new_page()
    page.goto(reports["hostile"].as_uri())
    for seen, wanted in zip(page.evaluate(PIXELS, "interlaced.png"), [(10, 10, 0), (170, 10, 0), (10, 140, 0)]):
        assert all(abs(a - b) < 8 for a, b in zip(seen, wanted)), (seen, wanted)
    print("ok: an interlaced PNG keeps its colours in their places")


if __name__ == "__main__":
    server = ThreadingHTTPServer(("127.0.0.1", 0), Mock)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with tempfile.TemporaryDirectory() as temporary, sync_playwright() as driver:
        main(Path(sys.argv[1]).resolve(), Path(temporary).resolve(), launch(driver), f"http://127.0.0.1:{server.server_port}")
