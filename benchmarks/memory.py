"""The server's memory over 500 different trainings, each opened by a new visitor."""

import asyncio

import psutil

from benchmarks.harness import Server, serve
from benchmarks.visitor import finish

TRAININGS, AT_ONCE, REPORT_EVERY = 500, 2, 50
CACHE_FULL = 200


async def resident_megabytes(server: Server) -> dict[int, float]:
    process, readings = psutil.Process(server.process.pid), {}
    for done in range(AT_ONCE, TRAININGS + 1, AT_ONCE):
        links = [f"training?norms=8,10,12,{5 + run / 20}&seed={run}" for run in range(done - AT_ONCE, done)]
        for visitor in await asyncio.gather(*(finish(server, link) for link in links)):
            assert not visitor.errors, visitor.errors
        if done % REPORT_EVERY == 0:
            readings[done] = process.memory_info().rss / 1e6
            print(f"after {done}: {readings[done]:.0f} MB", flush=True)
    return readings


def main() -> None:
    with serve() as server:
        readings = asyncio.run(resident_megabytes(server))
    print(
        f"after {TRAININGS} over after {CACHE_FULL}: {readings[TRAININGS] / readings[CACHE_FULL]:.2f} (flat)"
    )
    print(f"largest: {max(readings.values()):.0f} MB (< 1,500)")


if __name__ == "__main__":
    main()
