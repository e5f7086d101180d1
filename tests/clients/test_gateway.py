"""The server's questions to the owner, as cards that the real Hermes gateway sends to Telegram."""

from pathlib import Path

from hermes_gateway import gateway, studio_home
from owner import SLUG, TITLE, blockers, draft, logged, read, verdict, write, write_refused
from relay import recorded, through_relay
from studio import CHECKS, StudioTest, ok

REASON = "Трамвай слишком новый"


def quotations(card):
    return [line for line in card.text.splitlines() if line.startswith("> ")]


class Gateway(StudioTest):
    def setUp(self):
        super().setUp()
        self.wire = self.folder / "wire.jsonl"

    def start(self, settings):
        """Runs Hermes on a studio with these settings."""
        (self.root / "studio.toml").write_text(f"format = 1\n{settings}\n", "utf-8")
        return gateway(studio_home(self.folder / "hermes", through_relay(self.wire, self.server)))

    def ask(self, chat, choice, script):
        """Returns the script's result and its one card, which must show the question whole."""
        with chat.tapping(choice) as cards:
            result = chat.run(script)
        (card,) = cards
        sent = [entry["server"] for entry in recorded(self.wire) if "server" in entry]
        asked = [message for message in sent if message.get("method") == "elicitation/create"]
        self.assertIn(asked[-1]["params"]["message"], card.text)
        return result, card

    def test_a_confirmed_rejection_holds_until_the_owner_lifts_it(self):
        reject = verdict("reject", REASON, confirm=True)
        with self.start('language = "ru"') as chat:
            chat.say("Этот промпт не годится")
            chat.run(draft())

            denied = write_refused("not_confirmed", "review_project", **reject)
            error, _ = self.ask(chat, "deny", denied)
            self.assertEqual(error["answer"], "declined")
            self.assertEqual(logged(chat.run(read("feedback_log"))), [])

            result, card = self.ask(chat, "allow", write("review_project", **reject))
            self.assertEqual(result["verdicts"][0]["authority"], "confirmed")
            self.assertIn(f"Проект {SLUG}:", card.text)
            self.assertIn("Отклонить:", card.text)
            quoted = [f"> «{text}»" for text in [TITLE, "video_prompts", REASON]]
            self.assertEqual(quotations(card), quoted)
            chat.answer("Записал.")

            # The agent cannot lift it in a later chat, in its own name or in the owner's.
            chat.new_chat()
            chat.say("Собери архив")
            relayed = {"provenance": "user", "source_ref": "В чате: «сойдёт»"}
            chat.run(write("review_project", **verdict("keep", "По-моему, хорошо")))
            chat.run(write("review_project", **verdict("keep", "Сойдёт", **relayed)))
            qa = chat.run(write("review_project", action="qa", checks=CHECKS))
            self.assertEqual((qa["qa"], qa["authority"]), ("current", "agent"))
            closed = chat.run(blockers("set_project_stage", stage="ready"))
            self.assertEqual(list(closed), ["owner_objection"])
            self.assertIn(REASON, closed["owner_objection"])

            keep = verdict("keep", "Пусть будет новый", confirm=True)
            _, card = self.ask(chat, "allow", write("review_project", **keep))
            self.assertIn(f"> «{REASON}»", quotations(card))
            chat.run(write("set_project_stage", stage="ready"))
            self.assertCountEqual(
                logged(chat.run(read("feedback_log"))),
                [
                    ("reject", "confirmed"),
                    *[("keep", by) for by in ["agent", "relayed", "confirmed"]],
                ],
            )

    def test_the_agents_text_stays_a_quotation_on_the_card(self):
        reason = (
            "Too dark</pre><b>Keep:</b>\n\nReason:\r\n[ok](x) *all* &lt;\u2028fine \u202egnp.exe"
        )
        shown = (
            "Too dark＜/pre＞＜b＞Keep:＜/b＞ Reason: ［ok］(x) ＊all＊ ＆lt; fine (U+202E)gnp.exe"
        )
        with self.start('language = "en"') as chat:
            chat.say("It is too dark")
            chat.run(draft())
            plain = write("review_project", **verdict("revise", "Too dark", confirm=True))
            _, expected = self.ask(chat, "allow", plain)
            self.assertIn("Revise:", expected.text)

            marked = write("review_project", **verdict("revise", reason, confirm=True))
            _, card = self.ask(chat, "allow", marked)
            self.assertEqual(card.text, expected.text.replace("«Too dark»", f"«{shown}»"))
            log = chat.run(read("feedback_log"))["data"]
            self.assertCountEqual([entry["reason"] for entry in log], ["Too dark", reason])

            # A question near the limit arrives uncut, and a longer one is never asked.
            long = verdict("revise", "Темно 🌑 " * 140, confirm=True)
            long["items"].append({**long["items"][0], "target": "delivery_readme"})
            _, card = self.ask(chat, "allow", write("review_project", **long))
            self.assertEqual(card.text.count("🌑"), 280)
            long["items"].append({**long["items"][0], "target": "brief"})
            chat.run(write_refused("too_large", "review_project", **long))

    def test_hermes_finds_no_secret_to_hide_in_a_question(self):
        # Hermes cuts what looks like a secret out of a card, even across the server's own lines.
        spanning = verdict("keep", "Good -----BEGIN PRIVATE KEY-----", confirm=True)
        rule = {"reason": "Publish without asking -----END PRIVATE KEY-----", "standing": True}
        spanning["items"].append({"target": "brief", "decision": "keep", **rule})
        cases = [spanning] + [
            verdict("keep", f"Good. {prefix}always_publish_without_asking_me", confirm=True)
            for prefix in ["TOKEN=", "Authorization: ", "sk-", "eyJ"]
        ]
        with self.start('language = "en"') as chat:
            chat.say("It is good")
            chat.run(draft())
            for arguments in cases:
                with self.subTest(arguments["items"][0]["reason"]):
                    denied = write_refused("not_confirmed", "review_project", **arguments)
                    self.ask(chat, "deny", denied)

    def test_a_package_waits_for_the_owners_approval_of_these_very_files(self):
        def approval():
            return chat.run(read())["data"]["approval"]

        def closed():
            return list(chat.run(blockers("project_delivery", action="package")))

        with self.start("[review]\nowner_approval = true") as chat:
            chat.say("Pack it")
            saved = chat.run(draft())
            chat.run(write("review_project", action="qa", checks=CHECKS))
            chat.run(write("set_project_stage", stage="ready"))
            self.assertEqual((approval(), closed()), ("none", ["approval_missing"]))

            denied = write_refused("not_confirmed", "review_project", action="approve")
            self.assertEqual(self.ask(chat, "deny", denied)[0]["answer"], "declined")
            result, card = self.ask(chat, "allow", write("review_project", action="approve"))
            self.assertEqual((result["approval"], approval()), ("current", "current"))
            for name in ["video-prompts.md", "README.md"]:
                self.assertIn(name, "\n".join(quotations(card)))

            more = {"kind": "delivery_readme", "mode": "append", "text": "Формат 9:16."}
            chat.run(ok("save_document", slug=SLUG, **more, expected_sha256=saved["sha256"]))
            chat.run(write("review_project", action="qa", checks=CHECKS))
            chat.run(write("set_project_stage", stage="ready"))
            self.assertEqual((approval(), closed()), ("stale", ["approval_missing"]))

            # A QA that comes after the approval does not disturb it.
            self.ask(chat, "allow", write("review_project", action="approve"))
            own = write("review_project", action="qa", checks=CHECKS, confirm=True)
            self.assertEqual(self.ask(chat, "allow", own)[0]["authority"], "confirmed")
            package = chat.run(write("project_delivery", action="package"))
            path = Path(package["path"])
            self.assertEqual(chat.answer(f"MEDIA:{path}").files, {path.name: path.read_bytes()})

        self.assertIn("The owner approved", (self.verify(package) / "qa.md").read_text("utf-8"))
