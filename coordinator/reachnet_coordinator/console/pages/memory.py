"""What is remembered of a user, for them to approve, reject or forget."""

from starlette.responses import Response

from reachnet.contracts.memory import Memory, Review
from reachnet_coordinator.console.services import segment
from reachnet_coordinator.console.visit import Visit

_PAGE_SIZE = 20
_HIGHEST_LIMIT = 1000


async def listing(visit: Visit) -> Response:
    tier = "scene" if visit.asked("tier") == "scene" else "long_term"
    end = visit.page_number * _PAGE_SIZE
    limit = f"&limit={end + 1}" if end < _HIGHEST_LIMIT else ""
    found = await visit.services.ask("GET", f"/memory?tier={tier}{limit}", list[Memory])
    shown = found[end - _PAGE_SIZE : end]
    return await visit.show("memory", memories=shown, tier=tier, has_more=len(found) > end)


async def change(visit: Visit) -> Response:
    path, action = f"/memory/{segment(visit.named('id'))}", visit.typed("action")
    if action == "forget":
        await visit.services.tell("DELETE", path)
    elif action in ("approved", "rejected"):
        review = Review.model_validate({"status": action})
        await visit.services.tell("POST", f"{path}/review", review)
    else:
        raise visit.refuse(400, "unreadable_form")
    return visit.go(visit.back or "memory")
