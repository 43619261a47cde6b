"""A stand-in for Prolific on loopback, written from its published API, that can misbehave."""

import json
import math
import random
import re
import threading
import time
from collections import Counter
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

TOKEN = "mock-token"
FEE = 1 / 3
LARGEST_PAGE = 20
STALL = 1.3
"""Seconds: longer than the client is set to wait."""


FAULTS = ("429", "429", "429", "500", "503", "lost", "unheard")
"""Those drawn at `fault_rate`. One can also ask for "400" and "stalled"."""
TAKE_EFFECT = ("500", "lost", "stalled")
"""These strike after the call is carried out, and the others before."""
PROJECTS = ("first", "second")
FILTERS = (
    {"filter_id": "handedness", "type": "select", "choices": {"0": "Left", "1": "Right"}},
    {"filter_id": "age", "type": "range"},
)


class Refusal(Exception):
    pass


class MockProlific:
    def __init__(self):
        self.studies, self.submissions, self.payments = {}, {}, {}
        self.rewards, self.return_requests = Counter(), Counter()
        """By submission: the cents paid, and the messages sent."""
        self.funds = math.inf
        self.once_published = "ACTIVE"
        """Or PUBLISHING, which it then stays until a test moves it on."""
        self.faults = []
        """(part of "METHOD path", fault), each used once."""
        self.fault_rate, self.injected = 0.0, Counter()
        self.random, self.lock = random.Random(1), threading.Lock()
        self.bonus_scale = 100
        handler = type("Handler", (_Handler,), {"mock": self})
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}/api/v1"
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self.server.shutdown()
        self.server.server_close()

    def books(self, study_id=None):
        """The cents that each participant has really been paid, rewards and bonuses."""
        paid = Counter()
        for key, one in self.submissions.items():
            if study_id in (None, one["study_id"]):
                paid[one["participant"]] += self.rewards[key] + sum(one["bonus_payments"])
        return +paid

    # What researchers do on Prolific's own site.

    def make_study(self, **fields):
        """Published. Returns its id."""
        usual = {"id": self._id(), "name": "By hand", "status": "ACTIVE", "reward": 200}
        sizes = {"total_available_places": 3, "estimated_completion_time": 10}
        self.studies[usual["id"]] = usual | sizes | fields
        return usual["id"]

    def decide(self, submission, status, percent=50):
        """Ends a submission in any way, and pays what that status pays."""
        study = self.studies[submission["study_id"]]
        actions = [one for code in study.get("completion_codes", []) for one in code["actions"]]
        submission["status"] = status
        self.rewards[submission["id"]] += {
            "APPROVED": study["reward"],
            "PARTIALLY APPROVED": study["reward"] * percent // 100,
            "SCREENED OUT": sum(one.get("fixed_screen_out_reward", 0) for one in actions),
        }.get(status, 0)

    # What participants do there.

    def take_place(self, participant):
        """Returns the submission, and the address that Prolific sends them to."""
        [study] = (s for s in self.studies.values() if s["status"] == "ACTIVE")
        submission = {
            "id": self._id(),
            "participant": participant,
            "study_id": study["id"],
            "status": "ACTIVE",
            "started_at": "2027-01-01T10:00:00Z",
            "completed_at": None,
            "entered_code": None,
            "bonus_payments": [],
            "return_requested": None,
        }
        self.submissions[submission["id"]] = submission
        url = study["external_study_url"]
        filled = {
            "PROLIFIC_PID": participant,
            "STUDY_ID": study["id"],
            "SESSION_ID": submission["id"],
        }
        for name, value in filled.items():
            url = url.replace("{{%" + name + "%}}", value)
        return submission, url

    def complete(self, submission, onward_url, minutes=20):
        submission["entered_code"] = parse_qs(urlsplit(onward_url).query)["cc"][0]
        submission["status"] = "AWAITING REVIEW"
        submission["completed_at"] = f"2027-01-01T10:{minutes:02}:00Z"

    # The API.

    def answer(self, method, path, query, body):
        match method, re.split("/", path.removeprefix("/api/v1/")):
            case "POST", ["study-cost-calculator", ""]:
                rewards = body["reward"] * body["total_available_places"]
                return 200, {"total_cost": round(rewards * (1 + FEE))}
            case "GET", ["filters", ""]:
                return 200, {"results": FILTERS}
            case "POST", ["studies", ""]:
                return 201, self._create(body)
            case "GET", ["studies", study, ""]:
                return 200, self.studies[study]
            case "PATCH", ["studies", study, ""]:
                if body["total_available_places"] < self.studies[study]["total_available_places"]:
                    raise Refusal("Places can only rise.")
                self.studies[study] |= body
                return 200, self.studies[study]
            case "POST", ["studies", study, "transition", ""]:
                return 200, self._transition(self.studies[study], body["action"])
            case "GET", ["submissions", ""]:
                return 200, {"results": self._page(query)}
            case "POST", ["submissions", "bonus-payments", ""]:
                return 201, self._prepare(body)
            case "GET", ["submissions", submission, ""]:
                return 200, self.submissions[submission]
            case "POST", ["submissions", submission, "transition", ""]:
                return 200, self._approve(self.submissions[submission], body["action"])
            case "POST", ["submissions", submission, "request-return", ""]:
                self.return_requests[submission] += len(body["request_return_reasons"])
                self.submissions[submission]["return_requested"] = "2027-01-01T11:00:00Z"
                return 200, self.submissions[submission]
            case "POST", ["bulk-bonus-payments", payment, "pay", ""]:
                for submission, cents in self.payments[payment]:
                    self.submissions[submission]["bonus_payments"].append(cents)
                return 202, "The request to pay the bonuses has been accepted."
        raise KeyError(path)

    def next_fault(self, call):
        for fault in self.faults:
            if fault[0] in call:
                self.faults.remove(fault)
                return fault[1]
        if self.random.random() < self.fault_rate:
            return self.random.choice(FAULTS)
        return None

    def _id(self):
        return f"{self.random.getrandbits(96):024x}"

    def _create(self, study):
        needed = (
            *("name", "description", "external_study_url", "prolific_id_option"),
            *("total_available_places", "estimated_completion_time", "reward", "completion_codes"),
        )
        if missing := [name for name in needed if not study.get(name)]:
            raise Refusal({name: ["This field is required."] for name in missing})
        minutes, codes = study["estimated_completion_time"], study["completion_codes"]
        if study["maximum_allowed_time"] < 2 + 2 * minutes + 2 * math.sqrt(minutes):
            raise Refusal({"maximum_allowed_time": ["Too short."]})
        if len({code["code"] for code in codes}) < len(codes):
            raise Refusal(["Completion codes must differ."])
        if study["reward"] * 60 / minutes < 800:
            raise Refusal({"reward": ["The hourly rate is under the minimum."]})
        if study.get("project", PROJECTS[0]) not in PROJECTS:
            raise Refusal({"project": ["No such project."]})
        kinds = {one["filter_id"]: one["type"] for one in FILTERS}
        for one in study.get("filters") or []:
            key = {"select": "selected_values", "range": "selected_range"}
            if key.get(kinds.get(one["filter_id"])) not in one:
                raise Refusal({"filters": [f"Not a valid filter: {one['filter_id']}."]})
        made = {"project": PROJECTS[0]} | study | {"id": self._id(), "status": "UNPUBLISHED"}
        self.studies[made["id"]] = made
        return made

    def _transition(self, study, action):
        moves = {
            ("UNPUBLISHED", "PUBLISH"): self.once_published,
            ("UNPUBLISHED", "SCHEDULE_PUBLISH"): "SCHEDULED",
            ("SCHEDULED", "CANCEL_PUBLISH"): "UNPUBLISHED",
            ("PAUSED", "STOP"): "AWAITING REVIEW",
            ("ACTIVE", "PAUSE"): "PAUSED",
            ("PAUSED", "START"): "ACTIVE",
            ("ACTIVE", "STOP"): "AWAITING REVIEW",
        }
        if (study["status"], action) not in moves:
            raise Refusal(f"Cannot {action} a study that is {study['status']}.")
        if action == "PUBLISH" and study["reward"] * study["total_available_places"] > self.funds:
            raise Refusal("Insufficient funds.")
        study["status"] = moves[study["status"], action]
        return study

    def _page(self, query):
        size = min(int(query.get("page_size", [20])[0]), LARGEST_PAGE)
        start = (int(query.get("page", [1])[0]) - 1) * size
        rows = [s for s in self.submissions.values() if s["study_id"] == query["study"][0]]
        return [
            {name: row[name] for name in ("id", "status", "started_at", "completed_at")}
            | {"participant_id": row["participant"], "study_code": row["entered_code"]}
            | {"return_requested": row.get("return_requested")}
            for row in rows[start : start + size]
        ]

    def _approve(self, submission, action):
        if action != "APPROVE" or submission["status"] not in ("AWAITING REVIEW", "APPROVED"):
            raise Refusal("This submission cannot be approved.")
        if submission["status"] != "APPROVED":
            self.decide(submission, "APPROVED")
        return submission

    def _prepare(self, body):
        lines = [line.split(",") for line in body["csv_bonuses"].splitlines()]
        if len(lines) > 200 or any(
            self.submissions[one]["study_id"] != body["study_id"] for one, _ in lines
        ):
            raise Refusal("Too many rows, or an id of another study.")
        payment = self._id()
        self.payments[payment] = [(one, int(Decimal(n) * self.bonus_scale)) for one, n in lines]
        amount = sum(cents for _, cents in self.payments[payment])
        return {"id": payment, "amount": amount, "total_amount": round(amount * (1 + FEE))}


class _Handler(BaseHTTPRequestHandler):
    def handle_call(self):
        address = urlsplit(self.path)
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length") or 0)) or "null")
        with self.mock.lock:
            fault = self.mock.next_fault(f"{self.command} {address.path}")
            self.mock.injected[fault] += 1
            status, reply = self.outcome(fault, address, body)
        if fault in ("lost", "unheard", "stalled"):
            time.sleep(STALL if fault == "stalled" else 0)
            return
        data = json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST = do_PATCH = handle_call

    def outcome(self, fault, address, body):
        """A "lost" request is carried out and never answered; an "unheard" one is neither."""
        if self.headers["Authorization"] != f"Token {TOKEN}":
            return 401, {"error": {"status": 401, "detail": "Invalid token."}}
        if fault and fault not in TAKE_EFFECT:
            return int(fault) if fault.isdigit() else None, "Not now"
        try:
            answer = self.mock.answer(self.command, address.path, parse_qs(address.query), body)
        except Refusal as refusal:
            return 400, {"error": {"status": 400, "title": "Bad", "detail": refusal.args[0]}}
        except KeyError:
            return 404, {"error": {"status": 404, "detail": "Not found."}}
        return (500, "") if fault == "500" else answer

    def log_message(self, *arguments):
        pass
