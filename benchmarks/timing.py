"""Timing two sides in turn, and a table row for the result."""

import time
from statistics import median

_SECONDS_A_SIDE = 0.6


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def race(label, target, ours, *peers):
    """Medians after a warm-up, against whichever peer is fastest. Nothing is cached."""
    first = [seconds(work) for work in (ours, *peers)]
    contenders = [
        peer for peer, taken in zip(peers, first[1:], strict=True) if taken < 3 * min(first[1:])
    ]
    peer = min(contenders, key=seconds) if len(contenders) > 1 else contenders[0]
    times = [[], []]
    for _ in range(3 if min(first[1:]) < 5 else 1):
        for work, taken in zip((ours, peer), times, strict=True):
            # Idle threads of the other side's libraries spin for a moment after their work.
            time.sleep(0.15)
            stop = time.perf_counter() + _SECONDS_A_SIDE / 3
            taken.append(seconds(work))
            while time.perf_counter() < stop:
                taken.append(seconds(work))
    return ratio_row(label, median(times[0]), median(times[1]), target)


def duration(taken):
    return f"{taken:.2f} s" if taken >= 1 else f"{1000 * taken:.3g} ms"


def ratio_row(label, ours, peer, target):
    goal = f"{target}×" if target else ""
    return row(
        label, duration(ours), duration(peer), f"{peer / ours:.1f}×", goal, peer / ours >= target
    )


def row(label, ours, peer, ratio, target, met):
    return f"| {label} | {ours} | {peer} | {ratio} | {target}{'' if met else ' **missed**'} |"
