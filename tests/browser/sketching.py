"""A visitor who draws on the pad with a mouse or with fingers."""

import json
from contextlib import contextmanager

PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}
PHONE |= {"device_scale_factor": 2}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
# Browsers trust loopback. A classroom's plain HTTP address has neither of these.
PLAIN_HTTP = "delete Crypto.prototype.randomUUID; delete Navigator.prototype.serviceWorker"


class Visitor:
    def __init__(self, page, has_touch):
        self.page, self.has_touch = page, has_touch
        self.devtools = page.context.new_cdp_session(page)
        self.canvas = page.locator(".pad canvas")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, name):
        (self.button(name).tap if self.has_touch else self.button(name).click)()

    def start(self, name):
        self.page.get_by_label("Your name").fill(name)
        self.press("Start")

    def on_screen(self, points):
        box = self.canvas.bounding_box()
        return [
            {"x": box["x"] + x * box["width"] / 400, "y": box["y"] + y * box["height"] / 400}
            for x, y in points
        ]

    def touch(self, kind, fingers=None):
        """`fingers` maps each finger's number to its place on the pad."""
        fingers = fingers or {}
        points = [at | {"id": n} for n, at in zip(fingers, self.on_screen(fingers.values()), strict=True)]
        self.devtools.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})

    def draw(self, stroke, lift=True):
        if self.has_touch:
            for place, point in enumerate(stroke):
                self.touch("Move" if place else "Start", {0: point})
            if lift:
                self.touch("End")
        else:
            first, *others = self.on_screen(stroke)
            self.page.mouse.move(**first)
            self.page.mouse.down()
            for point in others:
                self.page.mouse.move(**point)
            if lift:
                self.page.mouse.up()
        self.page.evaluate("new Promise(requestAnimationFrame)")

    def has_ink(self, x, y):
        return self.canvas.evaluate(
            """(canvas, point) => canvas.getContext("2d")
                .getImageData(...point.map((value) => (value * canvas.width) / 400), 1, 1).data[0] < 128""",
            [x, y],
        )

    def download(self):
        with self.page.expect_download() as event:
            self.press("Save as a file")
        return event.value.suggested_filename, json.loads(event.value.path().read_text("utf-8"))


@contextmanager
def visit(browser, link, device):
    """The test fails on any script error."""
    errors = []
    with browser.new_context(**device) as context:
        context.add_init_script(PLAIN_HTTP)
        context.on("weberror", lambda event: errors.append(event.error.stack))
        page = context.new_page()
        page.goto(link)
        yield Visitor(page, device.get("has_touch", False))
    assert errors == []
