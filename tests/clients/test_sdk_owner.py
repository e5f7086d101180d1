"""The server's questions to the owner through the official Python SDK, by both handshakes."""

import asyncio
import json
import os
from pathlib import Path

from jsonschema import Draft202012Validator
from mcp import Client, StdioServerParameters
from mcp.types import ElicitResult
from owner import SLUG, draft, logged, read, verdict, write, write_refused
from relay import recorded, through_relay
from studio import CHECKS, StudioTest, ok, refused

REASON = "Трамвай слишком новый"
REJECT = verdict("reject", REASON, confirm=True)
ASKING = [{"action": "approve"}, {"action": "qa", "checks": CHECKS, "confirm": True}, REJECT]


async def follow(client, script):
    reply = None
    while True:
        try:
            tool, arguments = script.send(reply)
        except StopIteration as stop:
            return stop.value
        result = await client.call_tool(tool, arguments)
        assert not result.is_error, result
        (block,) = result.content
        reply = json.loads(block.text)


class Questions:
    """The tests that both handshakes must pass."""

    def play(self, script, action, meanwhile=None):
        """Follows the script, and gives every question this answer. Returns the questions.

        With no `action` the client cannot ask. `meanwhile` is followed before the answer.
        """
        questions, wire = [], self.folder / "wire.jsonl"
        wire.unlink(missing_ok=True)
        command, *args = through_relay(wire, self.server)

        async def answer(_context, question):
            questions.append(question)
            if meanwhile:
                await follow(client, meanwhile)
            return ElicitResult(action=action, content={} if action == "accept" else None)

        server = StdioServerParameters(command=command, args=args)
        client = Client(server, mode=self.mode, elicitation_callback=answer if action else None)

        async def run():
            async with asyncio.timeout(120), client:
                self.assertEqual(client.protocol_version, self.version)
                await follow(client, script)

        asyncio.run(run())
        sent = [entry["server"] for entry in recorded(wire) if "server" in entry]
        self.requests = [each for each in sent if each.get("method") == "elicitation/create"]
        results = [each["result"] for each in sent if "result" in each]
        self.pauses = [each for each in results if each.get("resultType") == "input_required"]
        self.assertEqual(len(self.requests) + len(self.pauses), len(questions))
        self.assertEqual(len(self.on_the_wire()), len(questions))
        return questions

    def test_accept_records(self):
        def script():
            yield from draft()
            results = []
            for arguments in ASKING:
                results.append((yield from write("review_project", **arguments)))
            approved, qa, feedback = results
            self.assertEqual(approved["approval"], "current")
            self.assertEqual(qa["authority"], "confirmed")
            self.assertEqual(feedback["verdicts"][0]["authority"], "confirmed")
            self.assertEqual(logged((yield from read("feedback_log"))), [("reject", "confirmed")])

        questions = self.play(script(), "accept")
        self.assertEqual([each.requested_schema["properties"] for each in questions], [{}] * 3)
        for part in [SLUG, "video_prompts", REASON]:
            self.assertIn(part, questions[-1].message)
        with self.subTest("against the official schema"):
            self.validate()

    def test_decline_records_nothing(self):
        self.assertEqual(len(self.play(self.unconfirmed("declined"), "decline")), len(ASKING))

    def test_cancel_records_nothing(self):
        self.assertEqual(len(self.play(self.unconfirmed("cancelled"), "cancel")), len(ASKING))

    def test_a_client_that_cannot_ask_is_not_asked(self):
        self.play(self.unconfirmed("unsupported"), None)

    def test_a_replay_does_not_ask_again(self):
        def script():
            call = {"slug": SLUG, "expected_revision": (yield from draft())["revision"], **REJECT}
            first = yield from ok("review_project", **call)
            again = yield from ok("review_project", **call)
            self.assertEqual(again["verdicts"], first["verdicts"])
            self.assertEqual(logged((yield from read("feedback_log"))), [("reject", "confirmed")])

        self.assertEqual(len(self.play(script(), "accept")), 1)

    def test_a_file_that_changes_while_the_owner_thinks_is_a_conflict(self):
        def meanwhile():
            known = (yield from read("video_prompts"))["sha256"]
            more = {"kind": "video_prompts", "mode": "append", "text": "# Кадр 2"}
            yield from ok("save_document", slug=SLUG, **more, expected_sha256=known)

        def script():
            call = {"slug": SLUG, "expected_revision": (yield from draft())["revision"], **REJECT}
            yield from refused("conflict", "review_project", **call)
            self.assertEqual(logged((yield from read("feedback_log"))), [])

        self.assertEqual(len(self.play(script(), "accept", meanwhile())), 1)

    def unconfirmed(self, answer):
        yield from draft()
        for arguments in ASKING:
            error = yield from write_refused("not_confirmed", "review_project", **arguments)
            self.assertEqual(error["answer"], answer)
            if answer != "cancelled":
                self.assertIn("hermes-studio ", error["hint"])
        self.assertEqual(logged((yield from read("feedback_log"))), [])

    def validate(self):
        data = os.environ.get("HERMES_STUDIO_DATA") or self.skipTest(
            "HERMES_STUDIO_DATA is not set"
        )
        schema = json.loads(Path(data, f"mcp-schema-{self.version}.json").read_text("utf-8"))
        for message in self.on_the_wire():
            Draft202012Validator({**schema, "$ref": f"#/$defs/{self.shape}"}).validate(message)


class ByInitialize(Questions, StudioTest):
    mode, version, shape = "legacy", "2025-11-25", "ElicitRequest"

    def on_the_wire(self):
        return self.requests


class ByDiscover(Questions, StudioTest):
    mode, version, shape = "auto", "2026-07-28", "InputRequiredResult"

    def on_the_wire(self):
        return self.pauses
