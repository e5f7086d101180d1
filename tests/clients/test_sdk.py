"""The official Python SDK against the confined server, by both handshakes."""

import asyncio
import json
import os
from pathlib import Path

from jsonschema import Draft202012Validator
from mcp import Client, MCPError, StdioServerParameters
from mcp.types import PromptReference, ResourceTemplateReference
from relay import recorded, through_relay
from studio import BRIEF, TOOLS, StudioTest

RESULTS = {
    "initialize": "InitializeResult",
    "server/discover": "DiscoverResult",
    "tools/list": "ListToolsResult",
    "tools/call": "CallToolResult",
    "resources/list": "ListResourcesResult",
    "resources/templates/list": "ListResourceTemplatesResult",
    "resources/read": "ReadResourceResult",
    "prompts/list": "ListPromptsResult",
    "prompts/get": "GetPromptResult",
    "completion/complete": "CompleteResult",
}


class Sdk(StudioTest):
    def test_by_initialize(self):
        self.session("legacy", "2025-11-25", without="server/discover")

    def test_by_discover(self):
        self.session("auto", "2026-07-28", without="initialize")

    def session(self, mode, version, without):
        log = self.folder / "wire.jsonl"
        command, *args = through_relay(log, self.server)

        async def run():
            async with Client(StdioServerParameters(command=command, args=args), mode=mode) as client:
                self.assertEqual(client.protocol_version, version)
                slug = await self.use_tools(client)
                await self.use_resources(client)
                await self.use_prompt(client, slug)

        asyncio.run(run())
        entries = recorded(log)
        methods = {e["client"]["id"]: e["client"]["method"] for e in entries if "id" in e.get("client", {})}
        self.assertEqual(set(methods.values()), set(RESULTS) - {without})
        replies = [entry["server"] for entry in entries if "server" in entry]
        self.assertCountEqual([reply["id"] for reply in replies], methods)
        with self.subTest("against the official schema"):
            self.validate(version, methods, replies)

    async def use_tools(self, client):
        schemas = {tool.name: tool.input_schema for tool in (await client.list_tools()).tools}
        self.assertEqual(set(schemas), TOOLS)
        for schema in schemas.values():
            Draft202012Validator.check_schema(schema)
        with self.assertRaises(MCPError):
            await client.call_tool("delete_project", {})

        script, reply, called = self.whole_cycle(), None, set()
        while True:
            try:
                tool, arguments = script.send(reply)
            except StopIteration as stop:
                self.assertEqual(called, TOOLS)
                return stop.value["slug"]
            Draft202012Validator(schemas[tool]).validate(arguments)
            result = await client.call_tool(tool, arguments)
            self.assertFalse(result.is_error)
            (block,) = result.content
            reply = json.loads(block.text)
            called.add(tool)

    async def use_resources(self, client):
        texts = {}
        for resource in (await client.list_resources()).resources:
            (content,) = (await client.read_resource(resource.uri)).contents
            texts[resource.uri] = content.text
        self.assertEqual(json.loads(texts["studio://capabilities"])["sandbox"]["level"], "strict")
        self.assertIn("review_project", texts["studio://guidance/sop-qa"])
        with self.assertRaises(MCPError):
            await client.read_resource("studio://guidance/none")
        (template,) = (await client.list_resource_templates()).resource_templates
        reference = ResourceTemplateReference(uri=template.uri_template)
        completed = await client.complete(reference, {"name": "module", "value": "sop-q"})
        self.assertEqual(completed.completion.values, ["sop-qa"])

    async def use_prompt(self, client, slug):
        (prompt,) = (await client.list_prompts()).prompts
        completed = await client.complete(PromptReference(name=prompt.name), {"name": "slug", "value": ""})
        self.assertEqual(completed.completion.values, [slug])
        (message,) = (await client.get_prompt(prompt.name, {"slug": slug, "target_kind": "video"})).messages
        self.assertIn(BRIEF.strip(), message.content.text)

    def validate(self, version, methods, replies):
        data = os.environ.get("HERMES_STUDIO_DATA") or self.skipTest("HERMES_STUDIO_DATA is not set")
        schema = json.loads(Path(data, f"mcp-schema-{version}.json").read_text("utf-8"))

        def check(name, value):
            Draft202012Validator({**schema, "$ref": f"#/$defs/{name}"}).validate(value)

        for reply in replies:
            check("JSONRPCErrorResponse" if "error" in reply else "JSONRPCResultResponse", reply)
            if "result" in reply:
                check(RESULTS[methods[reply["id"]]], reply["result"])
