"""What a trial runs, and what befalls it when."""

import random
from dataclasses import dataclass

STEPS = 40
# A job takes about this long, in seconds, so faults also strike its start and its exit.
SPAN = 0.9
FAULTS = ["kill rank", "kill collector", "kill collector", "kill all", "stop collector",
          "full disk", "slow disk", "scribble"]


@dataclass
class Plan:
    seed: int
    ranks: int
    ticks: bool
    launcher: bool
    # The ranks have so little shared memory that their backlog fills.
    cramped: bool
    # Each is a time, an action of Job, and its arguments.
    events: list


def plan_of(seed):
    choose = random.Random(seed)
    ranks = choose.randint(1, 3)
    # The first is taken in turn, so that a short campaign has them all.
    faults = [FAULTS[seed % len(FAULTS)], *choose.choices(FAULTS, k=choose.randint(0, 3))]
    events = []
    for fault in faults:
        start = choose.uniform(0, SPAN)
        end = start + choose.uniform(0.05, 1.5)
        if fault == "kill rank":
            events.append((start, "kill_rank", choose.randrange(ranks)))
        elif fault == "kill collector":
            events.append((start, "kill_collector"))
        elif fault == "kill all":
            events.append((start, "kill_all"))
        elif fault == "stop collector":
            # Now and then for longer than a flush and an exit will wait.
            end += 25 if seed % 40 == 20 else 0
            events += [(start, "stop_collector"), (end, "resume_collector")]
        elif fault == "scribble":
            events.append((start, "scribble", choose.randrange(ranks), choose.getrandbits(32)))
        else:
            state = fault.split()[0]
            events += [(start, "spoil_disk", state), (end, "mend_disk", state)]
    return Plan(seed, ranks, ticks=choose.random() < 0.5, launcher=choose.random() < 0.3,
                cramped=choose.random() < 0.2, events=sorted(events))
