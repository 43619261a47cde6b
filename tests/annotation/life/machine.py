"""A study's life as a state machine. Rules act as users do, and tell the model what was saved."""

import re
import sys
from decimal import Decimal
from functools import partialmethod

from hypothesis import strategies as st
from hypothesis.stateful import (
    RULE_MARKER,
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
)

from tests.annotation.crowd.people import OFFER, Participant
from tests.annotation.crowd.prolific_mock import TAKE_EFFECT
from tests.annotation.life.model import Model
from tests.annotation.life.site import STORM, Site
from tests.browsing import Page
from tests.factories import RIGHT, WRONG, Voter, confidence_item, make_study

PAGE = "/studies/s/crowd/prolific/"
GUEST = "guest"
"""Comes by a personal link, so can vote before the study is published."""
ITEMS = 8
FUNDS = 1000
LEFT = ("RETURNED", "TIMED-OUT")


def one_of(*values):
    return st.sampled_from(values)


def troubles(*calls):
    """None, a storm, or a fault of one call, before or after it takes effect."""
    faults = one_of("lost", "500", "unheard", "503", "429", "400")
    how = one_of("once", "then all is down", "always")
    return st.none() | st.tuples(one_of(*calls), faults, how) | st.just(STORM)


participants, anyone = one_of("ann", "bob"), one_of("ann", "bob", GUEST)
terms = one_of((200, 3), (150, 2), (2200, 3))
"""The reward and the items for each. The last is mistyped, and beyond the funds."""
FATES = ("end", "cancel", "end", "cancel", "vote and cancel", "die")
published = precondition(lambda life: life.model.reward)


def cents(amount):
    return int(Decimal(amount) * 100)


def key_of(shown):
    return "i" + re.search(r"\d+", shown["question"])[0]


class Life(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.site = Site()
        self.prolific = self.site.prolific
        self.prolific.funds = FUNDS
        self.begin()

    @classmethod
    def only(cls, *names):
        """The machine with just these rules, which it then combines more deeply in a short run."""
        others = (name for name, one in vars(Life).items() if hasattr(one, RULE_MARKER))
        plain = {name: partialmethod(vars(Life)[name]) for name in others if name not in names}
        return type(cls.__name__, (cls,), plain)

    def begin(self):
        self.study = make_study(items=ITEMS, batch_size=2, pay_per_vote=Decimal("0.05"))
        self.model = Model(pay=Decimal(5), items={f"i{n}" for n in range(ITEMS)})
        self.browsers = {GUEST: Voter(self.study, name=GUEST)}
        self.arrived = {GUEST}
        self.last_seen = {}
        """By name: the item that Undo goes back to."""
        self.versions, self.edits = {key: [key] for key in sorted(self.model.items)}, 0
        """By id: what the model has called the item, the present name last."""
        self.first_row, self.stopped_imports, self.older_page = ITEMS, {}, []
        self.offer, self.remote, self.gifts = None, None, 0
        self.known_doubts = self.doubts

    @initialize(offer=one_of((200, 3), (150, 2), None))
    def start(self, offer):
        if offer:
            self.publish(offer, None)

    def teardown(self):
        try:
            if not sys.exc_info()[0]:
                self.settle()
        finally:
            self.site.close()

    # Items

    @rule(new_rows=one_of(0, 3, 0, 7), votes=st.booleans(), fate=one_of(*FATES))
    def import_file(self, new_rows, votes, fate):
        """The last file again, or one that goes on from it."""
        first = self.first_row = self.first_row + new_rows
        said = {"annotations": [{"annotator": "filed", **RIGHT}]} if votes else {}
        rows = [{"id": f"i{n}", **confidence_item(n), **said} for n in range(first, first + 7)]
        self.run_import(self.site.upload(rows, votes), rows, fate)

    @precondition(lambda life: life.stopped_imports)
    @rule(which=one_of(0, -1), fate=one_of(*FATES, "give up"))
    def resume_import(self, which, fate):
        job = list(self.stopped_imports)[which]
        self.site.miss_worker(job)
        self.site.call("post", f"/api/v1/jobs/{job}/{'cancel' if fate == 'give up' else 'resume'}")
        self.run_import(job, self.stopped_imports.pop(job), fate)

    def run_import(self, job, rows, fate):
        def half_way():
            if fate == "die":
                self.site.kill_worker()
            if fate == "vote and cancel":
                self.vote(GUEST, 3)
            self.site.call("post", f"/api/v1/jobs/{job}/cancel")

        self.site.work(None if fate in ("end", "give up") else half_way)
        status = self.site.status_of(job)
        assert status == "done" or fate != "end", f"The import is {status}."
        if status != "done":
            self.stopped_imports[job] = rows
            return
        self.model.items |= {row["id"] for row in rows}
        voted = (row["id"] for row in rows if "annotations" in row)
        self.model.imported_votes |= {(key, "filed"): RIGHT for key in voted}

    @rule(questions=one_of(5, 2))
    def sample(self, questions):
        self.site.do("post", "/samples", questions=questions)

    @rule(name=anyone, aside=one_of(True, False))
    def set_aside(self, name, aside):
        """The item that somebody saw last."""
        key = key_of(self.last_seen[name]) if name in self.last_seen else "i0"
        for item in self.site.rows("/items"):
            if key_of(item["data"]) == key:
                assert self.site.do("put", f"/items/{item['number']}/aside", aside=aside)

    @rule(name=anyone, change=one_of("edit", "edit", "delete"))
    def correct(self, name, change):
        """One of the first items, which no file holds: if possible, the one somebody saw last.

        The model knows an item by the number in its question, so an edit makes it another item.
        """
        seen = key_of(self.last_seen[name]) if name in self.last_seen else "i0"
        item = next((i for i, keys in self.versions.items() if keys[-1] == seen), None)
        if (item := item or next(iter(self.versions), None)) is None:
            return
        self.edits += 1
        number = 1000 + self.edits
        values = {"question": confidence_item(number)["question"]}
        assert self.site.do("post", f"/items/{change}", ids=[item], values=values, confirm=True)
        self.model.items.discard(self.versions[item][-1])
        if change == "edit":
            self.versions[item].append(f"i{number}")
            self.model.items.add(f"i{number}")
        else:
            self.model.deleted.update(self.versions.pop(item))

    # Annotators

    @published
    @rule(
        name=participants,
        votes=one_of(1, 3, 1, 3, 2, 0),
        then=one_of("finish", "RETURNED", "finish", "TIMED-OUT", "stay"),
        trouble=st.none() | troubles("GET"),
    )
    def visit(self, name, votes, then, trouble):
        """Takes a place unless they have one, votes, and perhaps ends there."""
        person = self.browsers.get(name)
        if person is None or person.submission["status"] in LEFT:
            person = self.browsers[name] = Participant(self.prolific, self.study, name)
            self.arrived.discard(name)
        if name not in self.arrived:
            with self.site.troubled(trouble):
                let_in = person.client.get(person.link).status_code == 302
            if let_in:
                person.qualify()
                self.arrived.add(name)
        self.vote(name, votes)
        if then in LEFT and person.submission["status"] in ("ACTIVE", "AWAITING REVIEW"):
            self.prolific.decide(person.submission, then)
        elif then == "finish" and name in self.arrived and person.submission["status"] == "ACTIVE":
            batch = person.next()
            self.model.finish(name, ran_out=not batch["items"] and batch["reason"] != "paused")
            person.finish()

    @rule(name=anyone, count=one_of(1, 2))
    def vote(self, name, count):
        for _ in range(count):
            if shown := self.look(name):
                assert self.answer(name, shown, RIGHT), "A vote on an item just given was refused."

    @rule(name=anyone, count=one_of(1, 20))
    def skip(self, name, count):
        for _ in range(count):
            if not (shown := self.look(name)):
                break
            assert self.browsers[name].put(shown["id"], "skip").status_code == 200
            self.model.people[name].skipped.add(key_of(shown))

    @precondition(lambda life: life.last_seen)
    @rule(which=one_of(0, -1), after=one_of(0, 3))
    def undo(self, which, after):
        """Goes back to an item that was answered or skipped, perhaps some items later."""
        name, shown = list(self.last_seen.items())[which]
        self.vote(name, after)
        if name in self.arrived:
            self.answer(name, shown, WRONG)

    def look(self, name):
        if name in self.arrived and (items := self.browsers[name].next()["items"]):
            self.last_seen[name] = items[0]
            return items[0]
        return None

    def answer(self, name, shown, answer):
        reply = self.browsers[name].vote(shown["id"], answer)
        if saved := reply.status_code == 200:
            self.model.vote(name, key_of(shown), answer)
        return saved

    # The owner

    @rule(name=anyone, excluded=one_of(True, False))
    def exclude(self, name, excluded):
        for one in self.site.rows("/annotators"):
            if one["name"] == name:
                assert self.site.do("put", f"/annotators/{one['id']}/exclusion", excluded=excluded)
                self.model.people[name].excluded = excluded

    @rule(status=one_of("open", "paused", "closed"))
    def set_status(self, status):
        assert self.site.do("put", "/status", status=status)

    @rule(pay=one_of("0.9", "0.01", "0.335"))
    def change_pay(self, pay):
        assert self.site.do("patch", "", pay_per_vote=pay, reprice=True)
        self.model.change_pay(Decimal(pay) * 100)

    @precondition(lambda life: not life.model.reward)
    @rule(offer=terms, trouble=troubles("/transition/", "/studies/", "GET"))
    def publish(self, offer, trouble):
        """A draft with other terms is discarded first."""
        if self.offer not in (None, offer):
            self.site.do("delete", "/prolific")
        if not self.notice_publication():
            self.offer = offer
            sent = OFFER | {"reward_cents": offer[0], "items_each": offer[1]}
            cost = self.site.call("post", "/prolific/cost", **sent).json()
            with self.site.troubled(trouble):
                self.site.do("post", "/prolific/publish", **sent, **cost, reprice=True)
            self.notice_publication()

    def notice_publication(self):
        """The terms apply from when the owner is told that the study is published."""
        if self.offer and not self.remote:
            record = self.site.call("get", "/prolific").json()
            if record.get("status") == "ACTIVE":
                self.remote = self.prolific.studies[record["remote_id"]]
                assert (self.remote["status"], self.remote["reward"]) == ("ACTIVE", self.offer[0])
                self.model.publish(*self.offer)
        return self.remote

    @precondition(lambda life: life.offer)
    @rule(trouble=troubles("GET"))
    def follow(self, trouble):
        with self.site.troubled(trouble):
            if self.site.do("post", "/prolific/submissions"):
                self.known_doubts = self.doubts
        self.notice_publication()

    @published
    @rule()
    def open_page(self):
        self.follow(None)
        forms = Page(self.site.browser.get(PAGE)).forms
        self.older_page = [f for f in forms if f.button("Approve") and not f.button("anyway")]

    @published
    @rule(whom=one_of("all", "each", "older page"), trouble=troubles("/transition/", "GET"))
    def approve(self, whom, trouble):
        self.follow(None)
        ids = {"submissions": list(self.submissions().values())} if whom == "each" else {}
        with self.site.troubled(trouble):
            if whom == "older page" and self.older_page:
                self.older_page[0].send("Approve")
                self.site.work()
            else:
                self.site.do("post", "/prolific/submissions/approve", **ids)

    @published
    @rule(name=participants, trouble=troubles("/request-return/", "GET"))
    def ask_for_return(self, name, trouble):
        if pk := self.submissions().get(name):
            with self.site.troubled(trouble):
                self.site.do("post", f"/prolific/submissions/{pk}/return", reason="Sorry.")

    @published
    @rule(
        then=one_of("pay", "pay", "pay", "wait", "discard"),
        gift_for=st.none() | st.none() | participants,
        trouble=troubles("/pay/", "/bonus-payments/", "GET"),
    )
    def bonus(self, then, gift_for, trouble):
        """Plans what is owed, and perhaps a gift that is as large as the pay for a vote."""
        self.follow(None)
        self.site.do("post", "/prolific/bonuses/unpaid")
        self.site.do("post", "/prolific/bonuses/owed")
        if gift_for and (pk := self.submissions().get(gift_for)):
            self.gifts += 1
            gift = {"cents": round(self.model.pay), "reason": f"Gift {self.gifts} for {gift_for}"}
            assert self.site.do("post", "/prolific/bonuses/gift", submissions=[pk], **gift)
            self.model.people[gift_for].gifts += gift["cents"]
        planned = [one for one in self.site.rows("/prolific/bonuses") if one["state"] == "planned"]
        if then == "pay":
            with self.site.troubled(trouble):
                total = sum(one["cents"] for one in planned)
                self.site.do("post", "/prolific/bonuses/pay", cents=total)
        elif then == "discard":
            assert self.site.do("delete", "/prolific/bonuses")
            for one in planned:
                if one["reason"].startswith("Gift"):
                    self.model.people[one["reason"].split()[-1]].gifts -= one["cents"]

    @rule(settled=st.booleans())
    def delete(self, settled):
        """If it is allowed, a new study takes the name."""
        if settled:
            self.settle()
        reply = self.site.call("post", "/deletion", name="s")
        assert reply.status_code == 202 or not settled, reply.text
        if reply.status_code == 202:
            self.nobody_is_unpaid()
            live = [one for one in self.prolific.studies.values() if one["status"] == "ACTIVE"]
            assert not live, "Prolific still sends people to a deleted study."
            self.site.work()
            assert self.site.status_of(reply.json()["id"]) == "done"
            self.begin()

    def settle(self):
        """Prolific is well again, everyone leaves, and the owner does all that is left."""
        for job in self.stopped_imports:
            self.site.miss_worker(job)
            self.site.do("post", f"/api/v1/jobs/{job}/cancel")
        if self.offer:
            self.follow(None)
        if self.remote:
            assert self.site.do("post", "/prolific/transition", action="stop")
            self.approve("all", None)
            for submission in self.prolific.submissions.values():
                if submission["status"] in ("ACTIVE", "AWAITING REVIEW"):
                    self.prolific.decide(submission, "RETURNED")
            # The first round may only discard bonuses that were planned for other sums.
            for _ in range(2):
                self.bonus("pay", None, None)
        elif self.offer:
            self.site.do("delete", "/prolific")
        self.nobody_is_unpaid()
        self.check()

    def submissions(self):
        """Each participant's latest, as the owner sees them."""
        rows = sorted(self.site.rows("/prolific/submissions"), key=lambda one: one["id"])
        return {one["participant"]: one["id"] for one in rows}

    # What must hold

    @property
    def books(self):
        return self.prolific.books(self.remote["id"] if self.remote else "none")

    @property
    def doubts(self):
        """The calls that took effect without Sayso being told."""
        return sum(self.prolific.injected[fault] for fault in TAKE_EFFECT)

    @invariant()
    def check(self):
        self.nothing_acknowledged_is_gone()
        self.nobody_is_overpaid()
        self.the_sheet_equals_the_books()

    def nothing_acknowledged_is_gone(self):
        keys = {row["id"]: key_of(row) for row in self.site.export("items")}
        gone = self.model.items - set(keys.values())
        assert not gone, f"Items are gone: {sorted(gone)}."
        stored = {
            (keys[row["item"]], row["annotator"]): {name: row[name] for name in RIGHT}
            for row in self.site.export("votes")
        }
        gone = [vote for vote, answer in self.model.votes().items() if stored.get(vote) != answer]
        assert not gone, f"Votes are gone: {gone}."

    def nobody_is_overpaid(self):
        for name, paid in self.books.items():
            person = self.model.people[name]
            due = person.earned + person.gifts
            assert paid <= due, f"Overpaid: {name} has {paid} cents for {due}."
            assert len(person.votes) <= self.model.share, f"{name} passed the limit."
        for key, one in self.prolific.submissions.items():
            assert self.prolific.return_requests[key] <= 1, "A return was asked for twice."
            paid_anyway = one["return_requested"] and one["status"] == "APPROVED"
            assert not paid_anyway, "Someone who was asked for a return is approved."

    def the_sheet_equals_the_books(self):
        """Until Prolific is next followed, a payment whose answer was lost may show as promised."""
        sheet, books = {row["name"]: row for row in self.site.rows("/payments")}, self.books
        assert {*books, *self.arrived} <= set(sheet), "The sheet lacks somebody."
        for name, row in sheet.items():
            person, paid = self.model.people[name], cents(row["paid"])
            assert (row["votes"], cents(row["earned"])) == (len(person.votes), person.earned), (
                f"The sheet has other earnings for {name} than {person.earned} cents: {row}."
            )
            unsure = cents(row["promised"]) if self.doubts > self.known_doubts else 0
            assert paid <= books[name] <= paid + unsure, (
                f"The sheet differs from the books, where {name} has {books[name]} cents: {row}."
            )

    def nobody_is_unpaid(self):
        for name, person in self.model.people.items():
            due = 0 if name == GUEST else person.earned + person.gifts
            assert self.books[name] >= due, f"Unpaid: {name} has {self.books[name]} of {due} cents."
