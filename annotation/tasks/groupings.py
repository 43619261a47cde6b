"""One grouping from several people's groupings of the same things."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations
from operator import eq


def consensus(groupings: Sequence[Sequence[int]]) -> tuple[list[int], bool]:
    """A group number for each thing, and whether a strict majority backs every pair in it.

    Average linkage: the two groups whose members were most often put together merge, for as long
    as that was more than half of the time. Unlike joining every majority pair, this does not
    chain two groups together through one doubtful member.
    """
    half = len(groupings) / 2
    # Things that everybody put together have one signature, and move as one.
    signatures = list(zip(*groupings, strict=True))
    weights = Counter(signatures)
    kinds = list(weights)
    votes = {
        (i, j): sum(map(eq, kinds[i], kinds[j])) for i, j in combinations(range(len(kinds)), 2)
    }

    members = {i: [i] for i in range(len(kinds))}
    sizes = [weights[kind] for kind in kinds]
    links: defaultdict[tuple[int, int], int] = defaultdict(int)
    links.update({(i, j): n * sizes[i] * sizes[j] for (i, j), n in votes.items() if n})
    queue = [(-float(n), i, j) for (i, j), n in votes.items() if n > half]
    heapq.heapify(queue)
    while queue:
        _, i, j = heapq.heappop(queue)
        if i not in members or j not in members:
            continue
        merged, joined = len(sizes), members.pop(i) + members.pop(j)
        sizes.append(sizes[i] + sizes[j])
        for k in members:
            links[k, merged] = links[min(i, k), max(i, k)] + links[min(j, k), max(j, k)]
            if (mean := links[k, merged] / (sizes[k] * sizes[merged])) > half:
                heapq.heappush(queue, (-mean, k, merged))
        members[merged] = joined

    group_of = {kinds[i]: group for group, joined in members.items() for i in joined}
    settled = all(
        n > half if group_of[kinds[i]] == group_of[kinds[j]] else n < half
        for (i, j), n in votes.items()
    )
    numbers: dict[int, int] = {}
    return [numbers.setdefault(group_of[s], len(numbers)) for s in signatures], settled
