"""The queue: leases go out, votes come in, and `recount` keeps each item's counters true.

Every key press of every annotator ends here, so this package speaks SQL: building a query
with the ORM costs several times what running it does. To rule out deadlocks, a transaction
locks at most one annotator, and then items once, in the order of their ids.
"""
