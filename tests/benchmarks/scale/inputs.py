"""Files of reviews of any size, in which no review and few clauses come twice."""

import csv
import datetime
import random
from functools import cache

from tests.benchmarks.analysis import CLOTHING, reworded, write_table
from tools.reading import read_file

CATEGORY = "women's clothing"
FIRST_DAY, DAYS = datetime.date(2023, 1, 1), 1000


@cache
def _real(data):
    return [record for record in read_file(data / CLOTHING).records if record.text]


def write_reviews(path, data, count, seed=0):
    chance = random.Random(seed)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["review_id", "product_id", "rating", "date", "title", "text"])
        for number, real in enumerate(chance.choices(_real(data), k=count)):
            day = FIRST_DAY + datetime.timedelta(days=chance.randrange(DAYS))
            writer.writerow([f"R{number:012}", real.product, real.rating, day, real.title, reworded(real.text, chance)])
    return path


def write_standard(folder, data, reviews):
    """Real earbud reviews and posts, three to one, as the Standard plan collects them."""
    earbuds, chance = data / "corpora" / "earbuds", random.Random(0)
    found = [record for file in sorted(earbuds.glob("reviews_*")) for record in read_file(file).records]
    drawn = chance.sample(list({record.text: record for record in found}.values()), reviews)
    posts = chance.sample(read_file(earbuds / "social_reddit_comments.csv").records, reviews // 3)
    return {
        "reviews": write_table(folder / "reviews.csv", drawn, ["title", "text", "rating", "date"]),
        "posts": write_table(folder / "posts.csv", posts, ["platform", "text", "date", "thread_id", "thread_title"]),
    }
