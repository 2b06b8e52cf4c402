"""What a reader does to a report."""

import csv
import io


def map_spot(page, x, y):
    """The screen position at shares (x, y) of the map's width and height."""
    page.locator(".map-frame").evaluate("frame => frame.scrollIntoView({block: 'center'})")
    box = page.locator(".map-frame").bounding_box()
    return box["x"] + x * box["width"], box["y"] + y * box["height"]


def drag(page, *shares):
    first, *rest = (map_spot(page, *share) for share in shares)
    page.mouse.move(*first)
    page.mouse.down()
    for spot in rest:
        page.mouse.move(*spot, steps=3)
    page.mouse.up()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def downloaded(page, button, within=None):
    with page.expect_download() as download:
        press(within or page, button)
    return download.value.path().read_bytes()


def downloaded_rows(page, button, within=None):
    return list(csv.DictReader(io.StringIO(downloaded(page, button, within).decode("utf-8-sig"))))


def centre_of(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
