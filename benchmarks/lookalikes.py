"""Different pictures that look alike: pages, screenshots and the like, each kind on one template.

`draw(kind, seed)` gives one. With `altered`, one character or one bar of it is changed.
"""

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

WORDS = (  # noqa: SIM905
    "the of and to in is that for it as with was on be by at this have from or one had not but what all were "
    "when we there can an your which their said if do will each about how up out them then she many some so "
    "these would other into has more her two like him see time could no make than first been its who now "
    "people my made over did down only way find use may water long little very after words called just where"
).split()


class Sheet:
    def __init__(self, size, colour, seed, altered):
        self.image = Image.new("RGB", size, colour)
        self.pen, self.rng, self.altered = ImageDraw.Draw(self.image), np.random.default_rng(seed), altered

    def text(self, place, words, size, colour="black"):
        self.pen.text(place, words, colour, ImageFont.load_default(size))

    def words(self, least, most=None):
        return " ".join(self.rng.choice(WORDS, self.rng.integers(least, (most or least) + 1)))

    def figure(self):
        """The first on a sheet is the one that an alteration changes."""
        value, step = self.rng.integers(1000, 9990), self.rng.integers(1, 10)
        value, self.altered = value - value % 10 + (value + step * self.altered) % 10, False
        return str(value)


def page(seed, altered):
    sheet = Sheet((827, 1169), "white", seed, altered)
    sheet.text((80, 50), "Quarterly report of the committee", 22)
    for line in range(46):
        figure = f" {sheet.figure()} " if line == seed % 46 else " "
        sheet.text((80, 110 + 21 * line), sheet.words(9) + figure + sheet.words(9, 11), 14)
    return sheet


def chat(seed, altered):
    sheet = Sheet((540, 1170), "#ece5dd", seed, altered)
    sheet.pen.rectangle((0, 0, 540, 120), "#075e54")
    sheet.text((20, 8), "9:41                                                         LTE 87%", 20, "white")
    sheet.text((90, 62), "Family group", 28, "white")
    sheet.pen.ellipse((20, 50, 76, 106), "#cccccc")
    for top in range(140, 1020, 88):
        left = int(sheet.rng.choice([16, 130]))
        sheet.pen.rounded_rectangle(
            (left, top, left + 390, top + 74), 12, "white" if left < 99 else "#dcf8c6"
        )
        sheet.text((left + 12, top + 8), f"{sheet.words(4, 6)}\n{sheet.figure()} {sheet.words(1, 4)}", 21)
    sheet.pen.rounded_rectangle((16, 1090, 520, 1150), 30, "white")
    sheet.text((50, 1106), "Type a message", 22, "grey")
    return sheet


def mail(seed, altered):
    sheet = Sheet((1440, 900), "#1e1f24", seed, altered)
    sheet.pen.rectangle((0, 0, 240, 900), "#2b2d35")
    sheet.text((260, 12), "File    Edit    View    Go    Message    Tools    Window    Help", 15, "white")
    for row, name in enumerate(np.random.default_rng(0).choice(WORDS, (24, 2))):
        sheet.text((30, 60 + 33 * row), " ".join(name).title(), 15, "#c8c8d0")
    for top in range(70, 70 + 40 * sheet.rng.integers(6, 20), 40):
        sheet.pen.line((250, top - 10, 1430, top - 10), "#44464f")
        for left, words in ((270, sheet.words(2)), (480, sheet.words(5, 14)), (1350, sheet.figure())):
            sheet.text((left, top), words, 13, "#e0e0e0")
    return sheet


def form(seed, altered):
    sheet = Sheet((827, 1169), "white", seed, altered)
    sheet.text((60, 50), "Application for a permit", 34)
    for row, label in enumerate(np.random.default_rng(1).choice(WORDS, (16, 4))):
        top = 140 + 60 * row
        sheet.text((60, top + 8), " ".join(label).capitalize(), 16)
        sheet.pen.rectangle((320, top, 770, top + 38), outline="black")
        sheet.text((330, top + 8), f"{sheet.words(1, 4)} {sheet.figure()}", 17, "navy")
    return sheet


def slide(seed, altered):
    sheet = Sheet((1280, 720), "#f4f6fb", seed, altered)
    sheet.pen.rectangle((0, 0, 1280, 120), "#17375e")
    sheet.pen.regular_polygon((1190, 650, 44), 6, fill="orange")
    sheet.text((60, 680), "Annual meeting  |  Confidential  |  All rights reserved", 18, "grey")
    sheet.text((60, 30), sheet.words(3, 5).title(), 50, "white")
    for top in range(180, 180 + 80 * sheet.rng.integers(2, 6), 80):
        sheet.pen.ellipse((80, top + 14, 94, top + 28), "#17375e")
        sheet.text((120, top), f"{sheet.words(4, 9)} {sheet.figure()}", 34)
    return sheet


def chart(seed, altered):
    sheet = Sheet((800, 600), "white", seed, altered)
    sheet.text((270, 16), "Sales by month and region", 22)
    for step in range(9):
        sheet.pen.line((80, 540 - 60 * step, 770, 540 - 60 * step), "#cccccc" if step else "black")
        sheet.text((36, 532 - 60 * step), str(100 * step), 14)
    for month, height in enumerate(sheet.rng.integers(60, 460, 12)):
        top = 540 - height - 6 * (altered and month == seed % 12)
        sheet.pen.rectangle((92 + 56 * month, top, 132 + 56 * month, 540), "#1f77b4")
        sheet.text((94 + 56 * month, 550), f"M {month + 1}", 14)
    return sheet


def table(seed, altered):
    sheet = Sheet((1200, 700), "white", seed, altered)
    for top in range(0, 700, 25):
        sheet.pen.line((0, top, 1200, top), "#d0d0d0")
        for left in range(0, 1200, 100):
            sheet.pen.line((left, top, left, top + 25), "#d0d0d0")
            sheet.text((left + 50, top + 5), sheet.figure() if top and left else str(top + left), 13)
    return sheet


KINDS = {each.__name__: each for each in (page, chat, mail, form, slide, chart, table)}


def draw(kind, seed, altered=False):
    return KINDS[kind](seed, altered).image


def scanned(image, seed):
    """A little askew, soft, unevenly lit and grainy."""
    rng = np.random.default_rng(seed)
    turned = image.convert("L").rotate(rng.uniform(-2, 2), Image.Resampling.BICUBIC, fillcolor=255)
    soft = np.asarray(turned.filter(ImageFilter.GaussianBlur(rng.uniform(0.5, 1.2))))
    light = np.linspace(*rng.uniform(0.65, 0.95, 2), image.width)
    return Image.fromarray((soft * light + rng.normal(12, 5, soft.shape)).clip(0, 255).astype(np.uint8))
