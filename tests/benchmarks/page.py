"""Times the page in Chromium, from a static host on this machine: python tests/benchmarks/page.py

CPU is that of all the browser's processes, from the request for the page to the verdict. Each run has a new profile.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from browsing import ask, chromium, hosted, press, served

from symbpgm.classroom.variants.choosing import variant_for
from symbpgm.web.practice import drills
from symbpgm.web.site.building import write_site

RUNS = 3
WORK = "The answer is 0.25"


def cpu(browser):
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    return sum(process["cpuTime"] for process in processes)


def until_usable(page, address):
    begun = time.perf_counter()
    page.goto(address, wait_until="commit")
    page.locator(".node").first.wait_for()
    return time.perf_counter() - begun


def first_verdict(browser, host):
    page = browser.new_page()
    time.sleep(2)  # Chromium's own start is not the page's
    used, begun = cpu(browser), time.perf_counter()
    usable = until_usable(page, host.address)
    press(page, "Practice")
    page.get_by_label("Your answer").fill(WORK)
    press(page, "Check")
    page.locator(".verdict").wait_for()
    seconds, size = time.perf_counter() - begun, sum(size for _, size in host.sent)
    print(
        f"usable {usable:.2f} s; first verdict {seconds:.1f} s, {cpu(browser) - used:.1f} s of CPU, {size / 1e6:.1f} MB"
    )
    return page


def later_verdicts(page):
    """A wrong answer, which is the dear case, and the right one, to each drill just after it is opened."""
    times = []
    for drill in drills().problems:
        ask(page, "problem", problem=drill.id)
        task = variant_for(drill, "").asked[0]
        for answer in (WORK, str(task.question.answer.value)):
            begun = time.perf_counter()
            ask(page, "check", problem=drill.id, part=task.part.id, answers={task.part.id: answer})
            times.append((round(1000 * (time.perf_counter() - begun)), drill.id))
    print(
        f"{len(times)} later verdicts: median {statistics.median(t for t, _ in times)} ms, slowest {sorted(times)[-3:]}"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        site = Path(folder, "site")
        write_site(None, site, None)
        for _ in range(RUNS):
            with chromium() as browser, hosted(site) as host:
                page = first_verdict(browser, host)
                page.locator(".offline").wait_for()
                later_verdicts(page)
    with chromium() as browser, served() as address:
        page = browser.new_page()
        print(f"serve: usable {until_usable(page, address):.2f} s")
        later_verdicts(page)
