"""The calls that Sayso makes to Prolific."""

import os
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import count
from ssl import SSLContext
from typing import Any

from analysis.errors import InputError
from annotation.crowd.money import from_cents

API = "https://api.prolific.com/api/v1"
PAGE_SIZE = 100
MAX_WAIT = 60

Json = dict[str, Any]


class RefusedError(InputError):
    """Prolific did not do it: it said so, or the request never left."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class NoAnswerError(InputError):
    """Prolific may or may not have done it."""


def has_token() -> bool:
    return bool(os.environ.get("PROLIFIC_TOKEN"))


class Prolific:
    """Repeats only calls that are safe to repeat. Someone waiting on a page is less `patient`."""

    pause = 1.0
    timeout = 30.0

    def __init__(
        self, *, patient: bool = True, before_request: Callable[[], None] = lambda: None
    ) -> None:
        if not has_token():
            raise InputError("Set PROLIFIC_TOKEN, for the site and its workers, to use Prolific.")
        self.tries, self.longest_wait = (7, MAX_WAIT) if patient else (3, 1)
        self.seconds = self.timeout if patient else min(self.timeout, 4)
        self.before_request = before_request

    def cost(self, reward_cents: int, places: int) -> int:
        """In cents, with fees and VAT."""
        body = {"reward": reward_cents, "total_available_places": places}
        return round(float(self._repeat("POST", "/study-cost-calculator/", body)["total_cost"]))

    def filters(self) -> list[Json]:
        return list(self._repeat("GET", "/filters/").get("results") or [])

    def create_study(self, study: Json) -> Json:
        """A repeat can leave a second draft, which costs nothing and is never published."""
        return self._repeat("POST", "/studies/", study)

    def study(self, study_id: str) -> Json:
        return self._repeat("GET", f"/studies/{study_id}/")

    def set_places(self, study_id: str, places: int) -> Json:
        """A total, so a repeat adds nothing. Prolific lets it only rise."""
        return self._repeat("PATCH", f"/studies/{study_id}/", {"total_available_places": places})

    def transition(self, study_id: str, action: str, before: str) -> Json:
        """Move a study on from the status `before`, unless an earlier try already has."""
        for _ in range(self.tries):
            if (study := self.study(study_id))["status"] != before:
                return study
            try:
                return self._once("POST", f"/studies/{study_id}/transition/", {"action": action})
            except (RefusedError, NoAnswerError) as error:
                if not _passing(error):
                    raise
                time.sleep(self.pause)
        if (study := self.study(study_id))["status"] != before:
            return study
        raise NoAnswerError("Prolific did not answer. Try again in a few minutes.")

    def submissions(self, study_id: str) -> Iterator[Json]:
        """Each once. Reading on until nothing is new holds whatever page size Prolific applies."""
        seen: set[str] = set()
        for page in count(1):
            try:
                path = f"/submissions/?study={study_id}&page={page}&page_size={PAGE_SIZE}"
                rows = self._repeat("GET", path)["results"]
            except RefusedError as error:
                if page > 1 and error.status == 404:
                    return
                raise
            new = {row["id"]: row for row in rows if row["id"] not in seen}
            if not new:
                return
            seen.update(new)
            yield from new.values()

    def submission(self, submission_id: str) -> Json:
        """Has `participant` and `entered_code`, where the list has other names for them."""
        return self._repeat("GET", f"/submissions/{submission_id}/")

    def approve(self, submission_id: str) -> None:
        self._repeat("POST", f"/submissions/{submission_id}/transition/", {"action": "APPROVE"})

    def request_return(self, submission_id: str, reason: str) -> None:
        body = {"request_return_reasons": [reason]}
        self._once("POST", f"/submissions/{submission_id}/request-return/", body)

    def prepare_bonuses(self, study_id: str, cents: Sequence[tuple[str, int]]) -> Json:
        """Pays nothing yet. The amounts go out in dollars or pounds, and come back in cents."""
        lines = "\n".join(f"{submission},{from_cents(amount)}" for submission, amount in cents)
        body = {"study_id": study_id, "csv_bonuses": lines}
        return self._repeat("POST", "/submissions/bonus-payments/", body)

    def pay_bonuses(self, payment_id: str) -> None:
        """Every repeat of this call pays again."""
        self._once("POST", f"/bulk-bonus-payments/{payment_id}/pay/")

    def _repeat(self, method: str, path: str, body: Json | None = None) -> Json:
        for attempt in range(self.tries - 1):
            try:
                return self._once(method, path, body)
            except (RefusedError, NoAnswerError) as error:
                if not _passing(error):
                    raise
                time.sleep(min(self.pause * 2**attempt, self.longest_wait))
        return self._once(method, path, body)

    def _once(self, method: str, path: str, body: Json | None = None) -> Json:
        import httpx

        self.before_request()
        url = os.environ.get("PROLIFIC_API_URL", API).rstrip("/") + path
        headers = {"Authorization": f"Token {os.environ['PROLIFIC_TOKEN'].strip()}"}
        try:
            reply = httpx.request(
                method,
                url,
                json=body,
                headers=headers,
                timeout=self.seconds,
                verify=_certificates(),
            )
        except (httpx.ConnectError, httpx.ConnectTimeout):
            raise RefusedError("Prolific cannot be reached.") from None
        except httpx.HTTPError:
            raise NoAnswerError("Prolific did not answer.") from None
        try:
            answer = reply.json()
        except ValueError:
            answer = None
        if reply.is_client_error:
            raise RefusedError(_complaint(reply.status_code, answer), reply.status_code)
        if not reply.is_success:
            raise NoAnswerError(f"Prolific failed with status {reply.status_code}.")
        return answer if isinstance(answer, dict) else {}


@cache
def _certificates() -> SSLContext:
    """Loading them costs more than a request does."""
    import httpx

    return httpx.create_ssl_context()


def _passing(error: InputError) -> bool:
    return not isinstance(error, RefusedError) or error.status in (None, 408, 429)


def _complaint(status: int, answer: Any) -> str:
    error = answer.get("error") if isinstance(answer, dict) else None
    said = _flat(error.get("detail") or error.get("title")) if isinstance(error, dict) else ""
    hint = " Check PROLIFIC_TOKEN." if status == 401 else ""
    return f"Prolific refused ({status}): {said[:500].rstrip('.') or 'it gave no reason'}.{hint}"


def _flat(detail: Any) -> str:
    """An error's detail is a text, a list, or an object keyed by field."""
    if isinstance(detail, Mapping):
        return "; ".join(f"{field}: {_flat(said)}" for field, said in detail.items())
    return " ".join(map(_flat, detail)) if isinstance(detail, list) else str(detail or "")
