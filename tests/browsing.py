"""Both hosts of the page and a real Chromium, for the tests and the benchmark."""

import contextlib
import functools
import http.server
import itertools
import shutil
import subprocess
import sys
import threading

from playwright.sync_api import expect, sync_playwright

PATIENCE = 90_000
expect.set_options(timeout=PATIENCE)


@contextlib.contextmanager
def served(*arguments):
    command = [sys.executable, "-m", "symbpgm", "serve", *map(str, arguments), "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield next(word for word in server.stdout.readline().split() if word.startswith("http"))
        finally:
            server.terminate()


class _Files(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def copyfile(self, source, output):
        content = source.read()
        self.server.sent.append((self.path, len(content)))
        output.write(content)


@contextlib.contextmanager
def hosted(folder):
    """A plain static host, with the folder under a sub-path. `sent` has the path and the size of each reply."""
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(_Files, directory=folder.parent))
    server.sent = []
    server.address = f"http://127.0.0.1:{server.server_port}/{folder.name}/"
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        yield server
    finally:
        server.shutdown()
        server.server_close()


@contextlib.contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


def press(where, name):
    where.get_by_role("button", name=name, exact=True).first.click()


def settled(page):
    """Waits until the engine has loaded and no request is open."""
    page.locator(".status[hidden]").wait_for(state="attached")


def ask(page, action, **fields):
    """The engine's reply, through the page's own way to it."""
    script = "async ([action, fields]) => (await import('./engine.js')).ask(action, fields)"
    return page.evaluate(script, [action, fields])


def type_model(page, text):
    press(page, "Text")
    page.get_by_label("The model, as YAML").fill(text)


def solve(page, question):
    page.get_by_role("combobox", name="Question", exact=True).fill(question)
    press(page, "Solve")


def stop_a_long_computation(page):
    """Thirteen pigeons in twelve holes keep a SAT solver busy, in native code, for minutes."""
    pigeons, holes = range(13), range(12)
    somewhere = [" | ".join(f"p{pigeon}_{hole}" for hole in holes) for pigeon in pigeons]
    alone = [f"~p{a}_{hole} | ~p{b}_{hole}" for a, b in itertools.combinations(pigeons, 2) for hole in holes]
    formula = " & ".join(f"({clause})" for clause in somewhere + alone)
    type_model(page, formula)
    expect(page.locator(".node")).to_have_count(0)
    settled(page)
    solve(page, "satisfiable")
    press(page, "Stop")
    expect(page.get_by_role("alert")).to_contain_text("topped")
    expect(page.get_by_label("The model, as YAML")).to_have_value(formula)
    page.get_by_label("Start from").select_option("four-friends")
    solve(page, "Z")
    expect(page.locator(".result")).to_contain_text("7201840")
