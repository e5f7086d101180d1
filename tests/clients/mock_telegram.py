"""As much of Telegram's Bot API as Hermes uses, for one private chat with the owner."""

import html
import itertools
import json
import queue
import re
import time
from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]

OWNER = {"id": 7, "is_bot": False, "first_name": "Owner"}
BOT = {"id": 1, "is_bot": True, "first_name": "Bot", "username": "mock_bot"}


@dataclass
class Message:
    """What the bot sent, as the owner's phone shows it."""

    id: int
    text: str
    files: dict[str, bytes] = field(default_factory=dict)
    buttons: dict[str, str] = field(default_factory=dict)  # A label gives its callback data.


@dataclass
class Toast:
    """The bot's answer to a tap."""

    text: str


@dataclass
class Handled:
    """Hermes gave the owner's message its last reaction, so it has sent all of its answer."""

    id: int


class Telegram:
    def __init__(self, events: queue.Queue[object]) -> None:
        self.events = events
        self.ids = itertools.count(1)
        self.uploads: dict[str, bytes] = {}
        self.updates: queue.Queue[Json] = queue.Queue()

    def write(self, text: str, photo: bytes | None, document: tuple[str, bytes] | None) -> int:
        """The owner sends a message. Returns its id."""
        message = envelope(next(self.ids)) | {"from": OWNER}
        if text:
            message["caption" if photo or document else "text"] = text
        if text.startswith("/"):
            command = {"type": "bot_command", "offset": 0, "length": len(text.split()[0])}
            message["entities"] = [command]
        if photo:
            message["photo"] = [self._upload("photo.jpg", photo) | {"width": 64, "height": 64}]
        if document:
            message["document"] = self._upload("file", document[1]) | {"file_name": document[0]}
        self.updates.put({"update_id": next(self.ids), "message": message})
        return message["message_id"]

    def tap(self, card: Message, word: str) -> None:
        """The owner taps the one button that has this word on it."""
        (data,) = [data for label, data in card.buttons.items() if word in label.lower()]
        query = {
            "id": str(next(self.ids)),
            "from": OWNER,
            "chat_instance": "1",
            "message": envelope(card.id) | {"text": card.text},
            "data": data,
        }
        self.updates.put({"update_id": next(self.ids), "callback_query": query})

    def serve(self, method: str, fields: dict[str, str], files: dict[str, bytes]) -> object:
        """Gives the result of one of the bot's requests."""
        match method:
            case "getMe":
                return BOT
            case "getWebhookInfo":
                return {"url": "", "has_custom_certificate": False, "pending_update_count": 0}
            case "getUpdates":
                try:
                    return [self.updates.get(timeout=0.5)]
                except queue.Empty:
                    return []
            case "getFile":
                return dict.fromkeys(["file_id", "file_unique_id", "file_path"], fields["file_id"])
            case "answerCallbackQuery":
                self.events.put(Toast(fields.get("text", "")))
            case "setMessageReaction":
                if any(
                    mark["emoji"] in "👍👎" for mark in json.loads(fields.get("reaction", "[]"))
                ):
                    self.events.put(Handled(int(fields["message_id"])))
            case "editMessageText":
                return envelope(int(fields["message_id"]))
            case _ if method.startswith("send") and method != "sendChatAction":
                if method in ("sendPhoto", "sendMediaGroup"):
                    files = dict.fromkeys(files, b"recompressed")
                message = Message(next(self.ids), shown(fields), files, buttons(fields))
                self.events.put(message)
                sent = envelope(message.id)
                return [sent] if method == "sendMediaGroup" else sent
        return True

    def _upload(self, suffix: str, data: bytes) -> Json:
        name = f"{next(self.ids)}-{suffix}"
        self.uploads[name] = data
        return {"file_id": name, "file_unique_id": name, "file_size": len(data)}


def envelope(message_id: int) -> Json:
    chat = {"id": OWNER["id"], "type": "private"}
    return {"message_id": message_id, "date": int(time.time()), "chat": chat}


def shown(fields: dict[str, str]) -> str:
    """A message's text without the tags and escapes that Telegram would consume."""
    text = fields.get("text") or fields.get("caption", "")
    match fields.get("parse_mode"):
        case "HTML":
            return html.unescape(re.sub(r"<[^>]*>", "", text))
        case "MarkdownV2":
            return re.sub(r"\\(.)", r"\1", text)
    return text


def buttons(fields: dict[str, str]) -> dict[str, str]:
    rows = json.loads(fields.get("reply_markup", "{}")).get("inline_keyboard", [])
    return {button["text"]: button["callback_data"] for row in rows for button in row}
