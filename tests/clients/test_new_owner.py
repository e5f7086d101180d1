"""From an empty home folder to a verified package, with the real Hermes command line."""

import base64
import json
import os
import re
import shutil
import struct
import subprocess
import sys
import tempfile
import unittest
import zlib
from pathlib import Path

import yaml

from hermes_loop import drive
from studio import CHECKS, COMMANDS, SERVER, TOOLS, ok

TOOLSETS_BY_PLATFORM = """
import json
from gateway.config import Platform
from hermes_cli.config import load_config
from hermes_cli.platforms import PLATFORMS
from hermes_cli.tools_config import _get_platform_tools

names = {*PLATFORMS, *(it.value for it in Platform), *Platform._scan_bundled_plugin_platforms()} - {"local"}
print(json.dumps({name: sorted(_get_platform_tools(load_config(), name)) for name in names}))
"""


def png(width: int, height: int, blue: int) -> bytes:
    """A true-colour gradient."""

    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    def row(y: int) -> bytes:
        return b"\0" + b"".join(bytes([x * 255 // width, y * 255 // height, blue]) for x in range(width))

    header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    pixels = zlib.compress(b"".join(map(row, range(height))))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")


class NewOwner(unittest.TestCase):
    def setUp(self) -> None:
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        # As `uv tool install` leaves them: in a folder of their own, with links on PATH.
        programs, links = self.home / "tool/bin", self.home / ".local/bin"
        programs.mkdir(parents=True)
        links.mkdir(parents=True)
        for program in [COMMANDS, SERVER]:
            (links / program.name).symlink_to(shutil.copy(program, programs))
        # `setup` needs loopback for one probe, so the Hermes that it starts leaves the network here.
        isolate = "" if os.environ.get("HERMES_STUDIO_NO_NETNS") else "unshare -rn"
        (links / "hermes").write_text(f'#!/bin/sh\nexec {isolate} "{Path(sys.executable).with_name("hermes")}" "$@"\n')
        (links / "hermes").chmod(0o755)
        path = os.pathsep.join([str(links), str(Path(sys.executable).parent), os.environ["PATH"]])
        self.env = {"HOME": str(self.home), "PATH": path, "LANG": "C.UTF-8", "COLUMNS": "200", "HERMES_DISABLE_LAZY_INSTALLS": "1"}

    def shell(self, line: str, typed: str = "", code: int = 0, offline: bool = True) -> str:
        """Runs a line as the owner's shell would, by default with no network, not even loopback."""
        isolate = ["unshare", "-rn"] if offline and not os.environ.get("HERMES_STUDIO_NO_NETNS") else []
        done = subprocess.run(
            [*isolate, "bash", "-c", line], env=self.env, cwd=self.home,
            input=typed, capture_output=True, encoding="utf-8", timeout=180,
        )
        self.assertEqual(done.returncode, code, f"{line}\n{done.stdout}{done.stderr}")
        return done.stdout

    def test_setup_installs_and_upgrades(self):
        def setup():
            printed = self.shell("hermes-studio setup '~Моя студия' --language ru --currency RUB", offline=False)
            self.assertNotIn("Warning", printed)
            return [line.strip() for line in printed.splitlines() if line.startswith("  hermes ")]

        self.shell("hermes config set timezone Asia/Omsk")
        model, token, job, start = setup()
        self.assertEqual(start, "hermes -p studio gateway run")
        for step in [model, token, start]:
            self.shell(f"{step} --help")
        self.shell(job)
        profile = self.home / ".hermes/profiles/studio"
        self.assertIn("T09:00:00+06:00", (profile / "cron/jobs.json").read_text("utf-8"))
        self.shell("mv tool elsewhere")
        self.assertIn(f"Tools discovered: {len(TOOLS)}", self.shell("hermes -p studio mcp test studio"))
        self.shell("mv elsewhere tool")

        for setting in ["model.default mine", "TELEGRAM_BOT_TOKEN 1:mock", "gateway.strict false"]:
            self.shell(f"hermes -p studio config set {setting}")
        before = yaml.safe_load((profile / "config.yaml").read_text("utf-8"))
        self.assertEqual(setup(), ["hermes -p studio gateway restart"])
        before["gateway"]["strict"] = True
        after = yaml.safe_load((profile / "config.yaml").read_text("utf-8"))
        # Hermes has made its older upload folders meanwhile, and they become inboxes too.
        self.assertLessEqual(*(set(it["mcp_servers"]["studio"].pop("args")) for it in [before, after]))
        self.assertEqual(after, before)
        self.assertIn("digest.sh", self.shell("hermes -p studio cron list"))

        # Hermes' own reading of the config, for every platform that it knows.
        self.env["CHECK"] = TOOLSETS_BY_PLATFORM
        found = json.loads(self.shell('HERMES_HOME=~/.hermes/profiles/studio python -c "$CHECK"'))
        self.assertLessEqual({"cli", "cron", "telegram", "irc"}, set(found))
        self.assertEqual(found, dict.fromkeys(found, ["clarify", "studio"]))

    def test_set_up_deliver_verify_and_report(self):
        printed = self.shell("hermes-studio init '~Моя студия' --language ru")
        lines = [line.strip() for line in printed.splitlines()]
        make_folder, skill, add, test = (
            next(line for line in lines if sign in line) for sign in ["mkdir -p", " skill > ", "mcp add", "mcp test"]
        )
        self.shell(make_folder)
        self.shell(skill)
        for shown in [self.shell(add, typed="Y\n"), self.shell(test)]:
            self.assertEqual({tool for tool in TOOLS if tool in shown}, TOOLS, shown)
            self.assertRegex(shown, rf"Found {len(TOOLS)} tool|Tools discovered: {len(TOOLS)}")
        self.assertIn("hermes-studio", self.shell("hermes skills list"))

        # The printed YAML says what the printed command saved.
        pasted = yaml.safe_load(printed[printed.index("mcp_servers:"):].split("\n\n")[0])["mcp_servers"]["studio"]
        saved = yaml.safe_load((self.home / ".hermes/config.yaml").read_text("utf-8"))["mcp_servers"]["studio"]
        self.assertEqual({**pasted, "enabled": True}, saved)
        self.assertEqual(Path(saved["command"]), self.home / "tool/bin" / SERVER.name)

        images = {"обложка.png": png(320, 400, 40), "кадры/сцена 1.png": png(96, 54, 200)}
        package = {}

        def agent():
            project = yield from ok("create_project", title="Закат над заливом", brief="Пост с двумя картинками.", target_kind="image")
            slug = project["slug"]
            for name, image in images.items():
                path = Path(project["deliverables_path"], name)
                path.parent.mkdir(exist_ok=True)
                path.write_bytes(image)
            last = yield from ok("save_document", slug=slug, kind="post", text="Солнце село в воду.\n")
            for tool, arguments in [
                ("review_project", {"action": "qa", "checks": CHECKS}),
                ("set_project_stage", {"stage": "ready"}),
                ("project_delivery", {"action": "package"}),
            ]:
                last = yield from ok(tool, slug=slug, expected_revision=last["revision"], **arguments)
            package.update(last)

        drive([saved["command"], *saved["args"]], agent())

        self.env["PACKAGE"] = package["path"]
        verified = json.loads(self.shell('hermes-studio verify "$PACKAGE" --json'))
        sizes = {file["name"]: file["bytes"] for file in verified["files"]}
        self.assertEqual([sizes[f"deliverables/{name}"] for name in images], [len(image) for image in images.values()])

        self.assertIn("Закат над заливом", self.shell("cd './~Моя студия' && hermes-studio status"))
        self.shell("cd './~Моя студия' && hermes-studio report --out ../report.html")
        page = (self.home / "report.html").read_text("utf-8")
        for part in ["Закат над заливом", Path(package["path"]).name, *images]:
            self.assertTrue(part in page, f"the report lacks {part}")
        # Each picture gets a preview of its own. No original is shown, since it may carry metadata.
        self.assertGreaterEqual(len(set(re.findall(r"data:image/jpeg;base64,[\w+/]+", page))), len(images))
        self.assertFalse(any(base64.b64encode(image).decode() in page for image in images.values()))

        # Another archiver's copy is read, and what was changed in it is named.
        self.shell('python3 -m zipfile -e "$PACKAGE" copy && cd copy && python3 -m zipfile -c ../same.zip *')
        self.shell('LC_ALL=C.UTF-8 unzip -q "$PACKAGE" -d unzipped')
        for folder in ["copy", "unzipped"]:
            self.assertEqual((self.home / folder / "deliverables/кадры/сцена 1.png").read_bytes(), images["кадры/сцена 1.png"])
        self.assertIn("packed these files again", self.shell("hermes-studio verify same.zip"))
        self.shell("cd copy && echo >> deliverables/обложка.png && python3 -m zipfile -c ../other.zip *")
        self.assertIn('"deliverables/обложка.png" does not match', self.shell("hermes-studio verify other.zip", code=1))
