"""A week of the owner's own channel, with the real gateway and the installed profile."""

import json
import re
import subprocess
from datetime import date, timedelta

from hermes_gateway import gateway, installed_profile
from studio import COMMANDS, StudioTest, ok

CHANNEL = "Глина и чай"
SAID = {"provenance": "user", "source_ref": "В чате"}
IDEAS = ["Мятая чашка", "Первый обжиг", "Глазурь из золы", "Упаковка", "Ярмарка"]
REMINDER = "Заказать глину"
DRAFT = "Сестра пьёт чай из чашки уникальной формы. Я помяла её, когда снимала с круга."
OLD_POST = "Сняла с круга чашку, а она поплыла. Оставлю себе."
URL = "https://t.me/glina/42"


def export(today):
    """Two posts of this month, and an older one that did better than either."""
    posts = [
        (today - timedelta(40), "Печь остывала двое суток.", 500),
        (today.replace(day=1), OLD_POST, 30),
        (today.replace(day=1), "Завтра мастерская закрыта.", 2),
    ]
    messages = [
        {
            "id": number,
            "type": "message",
            "date": f"{day}T12:00:00",
            "from": CHANNEL,
            "text": text,
            "reactions": [{"type": "emoji", "emoji": "👍", "count": count}],
        }
        for number, (day, text, count) in enumerate(posts, 1)
    ]
    channel = {"name": CHANNEL, "type": "public_channel", "id": 7, "messages": messages}
    return json.dumps(channel, ensure_ascii=False).encode()


class Week(StudioTest):
    def test_from_a_plan_to_what_worked_best(self):
        with gateway(installed_profile(self.folder, self.root)) as self.chat:
            self.introduce()
            idea = self.plan()
            post = self.draft(idea)
            self.publish(post)
            self.remind(post["slug"])
            self.rank(post["slug"])

    def call(self, tool, **arguments):
        return self.chat.run(ok(tool, **arguments))

    def introduce(self):
        self.chat.say("Мой канал — «Глина и чай». Никогда не пиши «уникальный».")
        self.today = date.fromisoformat(self.call("studio_status", view="digest")["today"])
        self.call(
            "studio_memory",
            action="add",
            topic="profile",
            text="Керамистка",
            channel=CHANNEL,
            **SAID,
        )
        rule = {"topic": "taste", "text": "Без штампов", "avoid": ["уникальный"], "confirm": True}
        with self.chat.tapping("allow") as cards:
            self.call("studio_memory", action="add", **rule)
        self.assertIn("уникальный", cards[0].text)
        self.chat.answer("Запомнил. Пришлите экспорт канала.")

        heard = self.chat.say(document=("result.json", export(self.today)))
        source = re.search(rf"{re.escape(str(self.folder))}/[^\n]+?\.json", heard)[0]
        self.call("project_files", action="add", source=source, role="knowledge")
        self.chat.answer("Прочитал.")

    def plan(self):
        self.chat.say("Составь план на неделю и напомни послезавтра заказать глину")
        items = [
            {"topic": "ideas", "text": text, "due": str(self.today + timedelta(days))}
            for days, text in enumerate(IDEAS)
        ]
        items.append(
            {"topic": "reminders", "text": REMINDER, "due": str(self.today + timedelta(2))}
        )
        self.call("studio_memory", action="add", items=items, **SAID)
        plan = self.call("studio_status", view="digest")["plan"]
        self.assertEqual(
            [(idea["days_left"], idea["text"]) for idea in plan], list(enumerate(IDEAS))
        )
        self.chat.answer("План готов.")
        return plan[0]

    def draft(self, idea):
        self.chat.new_chat()
        self.chat.say("Напиши сегодняшний пост")
        context = self.call("prompt_context", target_kind="text", focus=idea["text"])
        self.assertIn(OLD_POST, context["voice"]["samples"][0]["text"])
        self.assertEqual({note["topic"] for note in context["memory"]}, {"profile", "taste"})
        post = self.call("create_project", title=idea["text"], post=DRAFT, from_note=idea["id"])
        (warning,) = post["warnings"]
        self.assertEqual((warning["code"], post["chars"]), ("rule_broken", len(DRAFT)))
        self.assertIn("уникальной", warning["message"])

        edit = {"mode": "edit", "edits": [{"old": "уникальной", "new": "странной"}]}
        mended = self.call(
            "save_document",
            slug=post["slug"],
            kind="post",
            expected_sha256=post["post_sha256"],
            **edit,
        )
        self.assertEqual(mended["warnings"], [])
        (due,) = self.call("studio_status", view="digest")["due"]
        self.assertEqual((due["slug"], due["days_left"]), (post["slug"], 0))
        self.chat.answer(DRAFT.replace("уникальной", "странной"))
        return {"slug": post["slug"], "expected_revision": mended["revision"]}

    def publish(self, post):
        self.chat.say(f"Опубликовала: {URL}. Уже 1200 просмотров и 41 реакция")
        self.call("update_project", published=str(self.today), url=URL, **post)
        result = {
            "text": "За день",
            "slug": post["slug"],
            "numbers": {"views": 1200, "reactions": 41},
        }
        self.call("studio_memory", action="add", topic="results", **result, **SAID)
        self.chat.answer("Записал.")

    def remind(self, slug):
        self.chat.say("Что у нас?")
        digest = self.call("studio_status", view="digest")
        self.assertEqual(
            [digest[key] for key in ("due", "waiting_for_owner", "unfinished")], [[]] * 3
        )
        self.assertEqual([(it["slug"], it["url"]) for it in digest["published"]], [(slug, URL)])
        self.assertEqual([idea["text"] for idea in digest["plan"]], IDEAS[1:])
        self.assertEqual(
            [(it["text"], it["days_left"]) for it in digest["reminders"]], [(REMINDER, 2)]
        )
        self.chat.answer("Послезавтра закажите глину.")

        morning = subprocess.check_output([COMMANDS, "digest", "--root", self.root], text=True)
        self.assertIn(REMINDER, morning)
        self.assertNotIn(IDEAS[0], morning)

    def rank(self, slug):
        self.chat.say("Что лучше всего сработало в этом месяце?")
        month = {"collection": "posts", "since": str(self.today.replace(day=1))}
        hits = self.call("search_knowledge", by="reactions", **month)["results"]
        self.assertEqual([hit["numbers"]["reactions"] for hit in hits], [41, 30, 2])
        best = hits[0]
        self.assertEqual(
            (best["slug"], best["date"], best["numbers"]["views"]), (slug, str(self.today), 1200)
        )
        self.assertEqual(self.chat.answer(best["title"]).texts, [IDEAS[0]])
