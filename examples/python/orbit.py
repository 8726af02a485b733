"""A planet's year in leapfrog steps, with a dump after each quarter."""

import math

import stepprof

STEP = 2 * math.pi / 1000


@stepprof.region
def gravity(position: complex) -> complex:
    return -position / abs(position) ** 3


def main() -> None:
    stepprof.metadata("method", "leapfrog")
    position, velocity = 1 + 0j, 1j
    for quarter in range(4):
        with stepprof.region("advance"):
            for _ in range(250):
                position += velocity * STEP / 2
                velocity += gravity(position) * STEP
                position += velocity * STEP / 2
        stepprof.value("energy", abs(velocity) ** 2 / 2 - 1 / abs(position))
        stepprof.dump("orbit", quarter)
    print(f"x = {position.real:.3f}")


if __name__ == "__main__":
    main()
