"""The conversation. Each scene starts in an empty studio."""

from . import (
    budget,
    delivery,
    documents,
    knowledge,
    owner,
    paging,
    protocol,
    receipts,
    reviews,
    tasks,
)

SCENES = {
    "protocol": protocol.catalogues,
    "arguments": protocol.arguments,
    "unavailable": protocol.unavailable,
    "create": documents.create,
    "save": documents.save,
    "read": documents.read,
    "damage": documents.damage,
    "tasks": tasks.tasks,
    "budget": budget.budget,
    "receipts": receipts.receipts,
    "verdicts": reviews.verdicts,
    "qa": reviews.qa,
    "package": delivery.package,
    "repackage": delivery.repackage,
    "blockers": delivery.blockers,
    "withhold": delivery.withhold,
    "search": knowledge.search,
    "context": knowledge.context,
    "paging": paging.paging,
    "owner": owner.commands,
    "russian": owner.russian,
    "import": owner.older_studio,
}
