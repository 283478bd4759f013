"""How well photos are read, and what PDFs and pictures cost as they grow, at their limits and when damaged.

python -m tests.benchmarks.scans [accuracy] [growth] [limits] [damage]

It exits with 1 if ten times the size takes over fifteen times the time or memory. It needs Linux and the DejaVu fonts.
"""

import collections
import random
import re
import sys
import tempfile
import textwrap
import time
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from tests import document_files as files
from tests.benchmarks.readers import MOST_GROWTH, cost, damaged, outcome

FONTS = ("DejaVuSans.ttf", "DejaVuSerif.ttf", "DejaVuSansMono.ttf", "DejaVuSansCondensed.ttf")
GOODS = ("Coffee", "Pears", "Wood screws", "Bin bags", "Flour", "Candles", "Sea salt", "Yoghurt", "Matches", "Jam")
PROSE = (
    "The ferry company will change its timetable on the first of April, when the early boat is to leave from the pier."
)


def photo(chance, path, *, ruled):
    """A receipt or a table, tilted, blurred and in uneven light. Returns the cells of each row."""
    size, pitch = chance.randint(20, 36), chance.uniform(1.5, 2)
    font = ImageFont.truetype(chance.choice(FONTS), size)
    rows = [[item, str(chance.randint(1, 12)), f"{chance.uniform(0.5, 99):.2f}"] for item in chance.sample(GOODS, 8)]
    page = Image.new("L", (28 * size, 24 * size), 240)
    pen = ImageDraw.Draw(page)
    for at, row in enumerate([["Item", "Count", "Price"], *rows]):
        top = size * (2 + at * pitch)
        for cell, left, right in zip(row, (2, 13, 19), (13, 19, 26), strict=True):
            pen.text(((left + 0.5) * size, top + size / 4), cell, font=font, fill=40)
            if ruled:
                pen.rectangle((left * size, top, right * size, top + pitch * size), outline=40, width=2)
    page = page.rotate(chance.uniform(-8, 8), Image.Resampling.BICUBIC, expand=True, fillcolor=chance.choice([60, 240]))
    lit = np.asarray(page.filter(ImageFilter.GaussianBlur(0.8))) * np.linspace(chance.uniform(0.4, 1), 1, page.width)
    grainy = lit + np.random.default_rng(chance.getrandbits(32)).normal(0, 4, lit.shape)
    Image.fromarray(grainy.clip(0, 255).astype(np.uint8)).save(path, quality=75)
    return rows


def accuracy(folder):
    chance, counts = random.Random(100), collections.Counter()
    for number in range(20):
        rows = photo(chance, path := folder / "a.jpg", ruled=number % 2)
        found = files.lines(path)
        for item, count, price in rows:
            counts["rows"] += 1
            counts["right, with their column names"] += f"Item: {item}; Count: {count}; Price: {price}" in found
            counts["right"] += any(re.search(rf"{item}\D+{count}\D+{re.escape(price)}$", line) for line in found)
    print(dict(counts))
    return True


def letter(count):
    page = Image.new("L", (1700, 100 + 45 * count), 255)
    text = "\n".join(textwrap.wrap(f"{PROSE} " * count, 90)[:count])
    ImageDraw.Draw(page).text((60, 50), text, font=ImageFont.truetype(FONTS[0], 30), spacing=15)
    return page


def growth(folder):
    def typed(name, count):
        return files.write_pdf(folder / f"{name}.pdf", [f"{PROSE} " * 30] * 20 * count)

    def scanned(name, count):
        letter(5).save(path := folder / f"{name}.pdf", save_all=True, append_images=[letter(5)] * (count - 1))
        return path

    def picture(name, count):
        letter(5 * count).save(path := folder / f"{name}.png")
        return path

    worst = 0
    for write in (typed, scanned, picture):
        small, large = write("small", 1), write("large", 10)
        (seconds, memory), (more_seconds, more_memory) = cost(small, small), cost(large, small)
        ratios = more_seconds / seconds, more_memory / max(memory, 1)
        worst = max(worst, *ratios)
        print(f"{write.__name__:8} {more_seconds:5.1f} s ×{ratios[0]:4.1f}  {more_memory:4.0f} MB ×{ratios[1]:4.1f}")
    return worst <= MOST_GROWTH


def limits(folder):
    def saved(image, name):
        image.save(folder / name)
        return folder / name

    def pdf(*pages):
        return files.write_pdf(folder / "a.pdf", pages)

    grain = np.random.default_rng(1).integers(0, 256, (600, 800), np.uint8)
    cases = {
        "A photo of 200 million pixels": lambda: saved(
            letter(3).crop((0, 0, 1700, 1275)).resize((16320, 12240), 0), "a.jpg"
        ),
        "A photo of gravel": lambda: saved(Image.fromarray(grain).resize((4000, 3000), 2), "a.jpg"),
        "A PDF of 5,001 pages": lambda: pdf(*[b""] * 5001),
        "A PDF of 501 scanned pages": lambda: pdf(*[files.SCAN] * 501),
        "A page of 300,000 letters": lambda: pdf(files.printed("word " * 60_000)),
        "A page of 200,000 lines": lambda: pdf(files.printed("A map.") + b"9 9 m 90 90 l S\n" * 200_000),
    }
    for case, write in cases.items():
        path, start = write(), time.perf_counter()
        print(f"{case} {outcome(path.read_bytes(), path.suffix)} ({time.perf_counter() - start:.1f} s)")
    return True


def damage(folder):
    chance, paths = random.Random(1), [folder / name for name in ("a.jpg", "a.png", "a.tif", "a.pdf")]
    for path in paths:
        letter(1).crop((40, 30, 340, 110)).save(path)
    chosen = chance.choices(paths, k=100)
    outcomes = collections.Counter(outcome(damaged(path.read_bytes(), chance), path.suffix) for path in chosen)
    for ended, times in outcomes.most_common():
        print(f"{times:>7,}  {ended}")
    return not any("crashed" in ended for ended in outcomes)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (accuracy, growth, limits, damage)}
    with tempfile.TemporaryDirectory() as scratch:
        passed = [parts[name](Path(scratch)) for name in sys.argv[1:] or parts]
    sys.exit(not all(passed))
