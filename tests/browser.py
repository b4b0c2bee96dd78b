"""Real JupyterLab in the Chromium on PATH, for tests and benchmarks."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
PLAIN_LAB = [sys.executable, "-m", "jupyterlab"]


@contextmanager
def chromium(height=900):
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    assert program, "These tests need Chromium on PATH."
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET)
        page = browser.new_page(viewport={"width": 1280, "height": height})
        page.set_default_timeout(90_000)
        yield page
        browser.close()


class Lab:
    def __init__(self, page, address):
        self.page, self.address = page, address

    def command(self, name, **arguments):
        self.page.evaluate("([n, a]) => jupyterapp.commands.execute(n, a).then(() => 0)", [name, arguments])

    def open(self, path):
        self.page.goto(f"{self.address}/lab/tree/{path}?reset")
        self.page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
        )

    def run_all(self):
        self.command("notebook:run-all-cells")

    def kernel(self, action):
        """Call "restartKernel" or "shutdown", without the dialog that the menu would open."""
        self.page.evaluate("action => jupyterapp.shell.currentWidget.sessionContext[action]()", action)

    def reopen(self, path):
        """Close the notebook, unsaved, and open one from disk. That is quicker than loading the page."""
        self.page.evaluate("jupyterapp.shell.currentWidget.dispose()")
        self.command("docmanager:open", path=path)


@contextmanager
def jupyterlab(folder, *, command=PLAIN_LAB, dark=False, height=900):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    token = secrets.token_hex(8)
    with tempfile.TemporaryDirectory() as home, open(Path(home, "log"), "w+") as log:
        settings = {
            "apputils-extension/themes": '{"theme": "JupyterLab %s"}' % ("Dark" if dark else "Light"),
            "apputils-extension/notification": '{"fetchNews": "false", "checkForUpdates": false}',
            "notebook-extension/tracker": '{"windowingMode": "none"}',
        }
        for name, text in settings.items():
            file = Path(home, "settings/@jupyterlab", f"{name}.jupyterlab-settings")
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)
        folders = {
            "JUPYTERLAB_SETTINGS_DIR": "settings",
            "JUPYTERLAB_WORKSPACES_DIR": "w",
            "JUPYTER_DATA_DIR": "d",
        }
        server = subprocess.Popen(
            [
                *command,
                *(
                    "--no-browser",
                    "--allow-root",
                    "--ip=127.0.0.1",
                    f"--port={port}",
                    "--expose-app-in-browser",
                ),
                *(f"--IdentityProvider.token={token}", "--LabApp.extension_manager=readonly"),
            ],
            cwd=folder,
            env=os.environ | {name: f"{home}/{sub}" for name, sub in folders.items()},
            stdout=log,
            stderr=log,
        )
        try:
            for _ in range(900):
                assert server.poll() is None, Path(log.name).read_text()
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            with chromium(height) as page:
                page.request.get(f"http://127.0.0.1:{port}/lab?token={token}", timeout=90_000)
                yield Lab(page, f"http://127.0.0.1:{port}")
        finally:
            server.terminate()
            server.wait(60)
