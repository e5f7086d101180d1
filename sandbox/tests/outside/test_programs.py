"""Uses the programs that `.ci/long/library.sh` builds, in a folder that it prepares."""

import json
import subprocess
import unittest
from pathlib import Path
from subprocess import PIPE


def start(*command):
    return subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE, text=True)


def send(process, line):
    print(line, file=process.stdin, flush=True)


class Programs(unittest.TestCase):
    def test_the_readme_runs(self):
        with start("readme") as readme:
            self.assertIn("strict: Landlock", readme.stderr.read())
        self.assertEqual(readme.returncode, 0)
        self.assertEqual(Path("history/1").read_text(), "nothing here can change")

    def test_every_runtime_works_and_hears_a_signal(self):
        for mode in ["current", "multi", "early-current"]:
            with self.subTest(mode), start("runtimes", mode) as program:
                send(program, "hello")
                echo = program.stdout.readline()
                program.terminate()
                said = program.stderr.read()
                self.assertEqual((echo, program.wait()), ("hello\n", 0), said)

    def test_a_runtime_whose_threads_came_first_is_refused(self):
        with start("runtimes", "early-multi") as program:
            self.assertIn("#[tokio::main]", program.stderr.read())
        self.assertEqual(program.returncode, 1)

    def test_the_notes_server_keeps_every_version(self):
        Path("docs/guide").write_text("Туман")
        Path("secret").write_text("canary")
        with start("notes", "docs", "work", "history") as server:

            def ask(method, **params):
                request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
                send(server, json.dumps(request))
                return json.loads(server.stdout.readline())["result"]

            def call(tool, **arguments):
                result = ask("tools/call", name=tool, arguments=arguments)
                return result.get("isError", False), result["content"][0]["text"]

            client = {"name": "test", "version": "1"}
            ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
            send(server, json.dumps({"jsonrpc": "2.0", "method": "notifications/initialized"}))
            self.assertEqual(call("read_doc", name="guide"), (False, "Туман"))
            versions = [call("save_note", name="plan", text=text)[1] for text in "ab"]
            self.assertEqual(call("read_note", name="plan"), (False, "b"))
            self.assertEqual([Path("history", name).read_text() for name in versions], ["a", "b"])
            self.assertTrue(call("read_doc", name="../secret")[0])
            self.assertTrue(call("save_note", name="../secret", text="mark")[0])
        self.assertEqual(server.returncode, 0)


if __name__ == "__main__":
    unittest.main()
