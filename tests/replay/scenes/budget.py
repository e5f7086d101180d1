"""Costs and caps, as the agent and as the owner change them."""

from recorder import Recorder

from .samples import WRONG_HASH, look_at

BUDGET = "project_budget"


def budget(talk: Recorder) -> None:
    talk.put("studio.toml", '[budget]\ncurrency = "EUR"\ndefault_cap = 10\nunknown = 1\n')
    talk.create("p")
    talk.ok(BUDGET, slug="p")
    cost = {"action": "record_fact", "description": "Генерация кадра"}
    talk.change(BUDGET, "p", **cost, amount="2.50")
    talk.change(BUDGET, "p", **cost, amount=0.000001, currency="eur")
    talk.change(BUDGET, "p", **cost, amount=300, currency="RUB")
    talk.change(BUDGET, "p", action="lower_cap", cap="8.0")
    talk.change(BUDGET, "p", **cost, amount="1e1")
    talk.ok(BUDGET, slug="p", action="lower_cap", cap=8, expected_revision=talk.revision("p"))
    look_at(talk, "p")

    talk.refused_change("invalid_argument", BUDGET, "p", action="lower_cap", cap="9")
    for amount in ("-1", "1,5", "$2", "0.0000001", "1e16", 0.12345678901234567):
        talk.refused_change("invalid_argument", BUDGET, "p", **cost, amount=amount)
    talk.refused_change("invalid_argument", BUDGET, "p", **cost, amount="1", currency="€")
    talk.refused("conflict", BUDGET, slug="p", **cost, amount="1", expected_revision=WRONG_HASH)

    talk.owner_write("budget", "set-cap", "p", "25", "--reason", "Ещё два дубля")
    talk.owner_write("budget", "set-cap", "p", "20.50")
    talk.owner_write("budget", "void", "p", "C1", "--reason", "Записано дважды")
    talk.owner_write("budget", "void", "p", "c3")
    talk.command("budget", "set-cap", "p", "1")
    talk.command("budget", "void", "p", "C2")
    talk.view("budget", "void", "p", "C1")
    talk.view("budget", "void", "p", "C9", status=1)
    talk.view("budget", "set-cap", "q", "1", status=1)
    talk.command("budget", "set-cap", "p", "1", "--read-only", status=1)
    talk.ok(BUDGET, slug="p", action="get")
    for section in ("budget", "costs"):
        talk.ok("read_project", slug="p", section=section)
    look_at(talk, "p")
    talk.command("report", "--out", "-")
