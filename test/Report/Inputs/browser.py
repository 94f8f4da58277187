"""usage: browser.py PAGE < STEPS

Opens the file PAGE in headless Chromium, and takes one step for each line:

    click SELECTOR      type TEXT      press KEY      go FRAGMENT
    open ADDRESS        loads a page anew; the address is relative to PAGE
    show SELECTOR       prints the text of each match, once there is one
    style SELECTOR      prints the colour behind the first match
    size WIDTH HEIGHT   resizes the window
    save FILE           writes a screenshot, as PNG

An exception in the page's scripts is a failure.
"""

import base64
import fcntl
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-sync
--disable-background-networking --disable-component-update
--remote-debugging-pipe --window-size=1400,900""".split()
RESIZE = "Emulation.setDeviceMetricsOverride"

# Resolves to the matches of a selector, when the page has drawn some.
FIND = """new Promise((resolve, reject) => {
  setTimeout(() => reject(new Error('nothing matches')), 60000);
  (function look() {
    const found = [...document.querySelectorAll(%s)];
    requestAnimationFrame(() => requestAnimationFrame(
      found.length ? () => resolve(found) : look));
  })();
})"""
QUERIES = {
    "click": "found[0].focus(), found[0].click()",
    "show": r"found.map((e) => e.innerText.replace(/\s+/g, ' ').trim())",
    "style": "[getComputedStyle(found[0]).backgroundColor]",
}


class Browser:
    """Speaks the DevTools protocol, on Chromium's descriptors 3 and 4."""

    def __init__(self, profile: str, page: Path):
        self.url = page.resolve().as_uri()
        (its_input, output), (answers, its_output) = os.pipe(), os.pipe()

        def connect() -> None:
            spare = fcntl.fcntl(its_output, fcntl.F_DUPFD, 5)
            os.dup2(fcntl.fcntl(its_input, fcntl.F_DUPFD, 5), 3)
            os.dup2(spare, 4)

        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        self.process = subprocess.Popen(
            ["chromium", *FLAGS, *as_root, f"--user-data-dir={profile}"],
            preexec_fn=connect,
            close_fds=False,
            stdout=subprocess.DEVNULL,
        )
        os.close(its_input)
        os.close(its_output)
        self.output, self.answers = output, os.fdopen(answers, "rb")
        self.session: dict[str, str] = {}
        target = self.call("Target.createTarget", url="about:blank")
        target["flatten"] = True
        self.session = self.call("Target.attachToTarget", **target)
        self.call("Runtime.enable")
        self.call("Page.enable")

    def receive(self) -> Any:
        text = b""
        while (byte := self.answers.read(1)) != b"\0":
            if not byte:
                sys.exit("error: Chromium has ended")
            text += byte
        if b'"exceptionDetails"' in text or text.startswith(b'{"id":1,"error"'):
            sys.exit(f"error: {text.decode()}")
        return json.loads(text)

    def call(self, method: str, until: str = "", **params: Any) -> Any:
        """Returns the answer, or waits for the event `until`."""
        request = {"id": 1, "method": method, "params": params, **self.session}
        os.write(self.output, json.dumps(request).encode() + b"\0")
        while True:
            message = self.receive()
            if message.get("method", "") == until:
                return message.get("result")

    def evaluate(self, script: str) -> Any:
        return self.call(
            "Runtime.evaluate",
            expression=script,
            awaitPromise=True,
            returnByValue=True,
        )["result"].get("value")

    def step(self, verb: str, argument: str) -> None:
        quoted = json.dumps(argument)
        if verb == "type":
            self.call("Input.insertText", text=argument)
        elif verb == "press":
            text = "\r" if argument == "Enter" else ""
            event = {"type": "keyDown", "key": argument, "text": text}
            self.call("Input.dispatchKeyEvent", **event)
        elif verb == "go":
            self.evaluate(f"location.hash = {quoted}")
        elif verb == "open":
            url = urljoin(self.url, argument)
            self.call("Page.navigate", "Page.loadEventFired", url=url)
        elif verb == "size":
            width, height = map(int, argument.split())
            screen = {"width": width, "height": height, "deviceScaleFactor": 1}
            self.call(RESIZE, "", mobile=False, **screen)
        elif verb == "save":
            image = self.call("Page.captureScreenshot")["data"]
            Path(argument).write_bytes(base64.b64decode(image))
        else:
            script = f"{FIND % quoted}.then((found) => ({QUERIES[verb]}))"
            for line in self.evaluate(script) or []:
                print(line)


def main() -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        browser = Browser(profile, Path(sys.argv[1]))
        try:
            browser.step("open", "")
            for line in filter(str.strip, sys.stdin):
                verb, argument = line.strip().split(maxsplit=1)
                print(">", verb, argument)
                browser.step(verb, argument)
        finally:
            os.close(browser.output)
            browser.process.wait()


main()
