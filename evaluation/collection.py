"""C1 to C4: the keywords, the collection and the coding. Thin data is a shortfall; a broken artifact is a defect."""

from collections.abc import Iterator
from difflib import get_close_matches

from agents.artifacts import Problem, shortfall
from agents.collection import AmazonKeywords, Coded, CodedPosts, CodedReviews, Posts, Reviews, SocialTerms, search_name
from agents.context import Context
from tools.keywords.idioms import PLATFORMS
from tools.keywords.matching import Matcher, is_unspaced, words
from tools.marketplaces import MARKETPLACES
from tools.reading.text import folded
from tools.report.sentences import Sentence, say, series

DAYS_A_MONTH = 365.25 / 12
LEAST_CODED = 0.3  # of the texts, with at least one mention
MOST_ALIKE = 0.98  # of the mentions, with one polarity


def check_amazon_keywords(context: Context, found: AmazonKeywords) -> list[Problem]:
    brief = found.named(context.pack.brief)
    name, marketplace = search_name(brief), MARKETPLACES[brief.marketplace]
    if not Matcher(found.keywords).finds(folded(name)):
        return [Problem(check="C1", code="category-missing", message=f"No keyword covers the category “{name}”.")]
    problems = []
    if marketplace.language in ("ja", "zh") and not any(map(is_unspaced, found.keywords)):
        message = say("No keyword is in the language of the marketplace {code}. Add one.", code=marketplace.code)
        problems.append(shortfall("C1", "keyword-language", message))
    if found.narrower:
        message = say(
            "“{name}” is broad. These would give sharper findings: {narrower}.",
            name=name,
            narrower=series(found.narrower, "comma"),
        )
        problems.append(shortfall("C1", "category-broad", message))
    if likely := _likely_spelling(name, found):
        message = say("“{name}” may be misspelt: the evidence says “{likely}”.", name=name, likely=likely)
        problems.append(shortfall("C1", "keyword-spelling", message))
    return problems


def check_social_terms(context: Context, found: SocialTerms) -> list[Problem]:
    faults = [] if found.keywords else [("no-keywords", "There is no keyword to choose posts by.")]
    for platform in context.pack.brief.platforms or PLATFORMS:
        terms = next((terms for name, terms in found.terms.items() if name == platform), [])
        hashtags = [term for term in terms if term.startswith("#")]
        if not terms:
            faults.append(("platform-uncovered", f"There is no search term for {platform}."))
        elif (platform == "instagram" and not hashtags) or (platform == "reddit" and hashtags):
            faults.append(("platform-idiom", f"The terms for {platform} do not fit it: {', '.join(terms)}."))
    return [Problem(check="C2", code=code, message=message) for code, message in faults]


def check_posts(context: Context, posts: Posts) -> list[Problem]:
    if not posts.wanted:
        return []
    wanted, asked = context.pack.brief.thresholds, context.pack.brief.platforms or PLATFORMS
    transcripts = round(wanted.transcript_rate * posts.transcripts_wanted)
    return [
        *(
            shortfall("C3", "platform-failed", say("{name} failed: {why}", name=name, why=why))
            for name, why in posts.failed_platforms.items()
        ),
        *too_few("C3", say("posts"), sum(posts.by_platform.values()), wanted.posts),
        *too_few("C3", say("platforms"), len(posts.by_platform), min(wanted.platforms, len(asked))),
        *too_few("C3", say("transcripts"), posts.transcripts_obtained, transcripts),
    ]


def check_reviews(context: Context, reviews: Reviews) -> list[Problem]:
    message = say(
        "Amazon gave under half of the wanted reviews for {asins}. Export them by hand.",
        asins=series(reviews.short_asins, "comma"),
    )
    return [shortfall("C4", "reviews-withheld", message)] if reviews.short_asins else []


def check_coded_reviews(context: Context, reviews: CodedReviews) -> list[Problem]:
    least = context.pack.brief.thresholds.reviews if context.read(Reviews).wanted and not reviews.left else 0
    return [*too_few("C4", say("reviews"), reviews.count, least), *_coding_problems(context, reviews, "review")]


def check_coded_posts(context: Context, posts: CodedPosts) -> list[Problem]:
    """Posts stand in for reviews only where there are none."""
    problems = _coding_problems(context, posts, "post")
    return [problem for problem in problems if problem.severity == "defect" or not context.read(CodedReviews).count]


def _coding_problems(context: Context, coded: Coded, kind: str) -> Iterator[Problem]:
    if coded.left or not coded.count or not coded.codebook:
        return
    brief = context.pack.brief
    one, many = (say("review"), say("reviews")) if kind == "review" else (say("post"), say("posts"))
    if unknown := sorted(coded.by_aspect.keys() - {aspect.name for aspect in coded.codebook.aspects}):
        yield Problem(check="C4", code="unknown-aspect", message=f"Not in the codebook: {', '.join(unknown)}.")
    yield from too_few("C4", say("aspects"), len(coded.by_aspect), brief.thresholds.aspects)
    if coded.newest and (brief.date - coded.newest).days > brief.thresholds.recent_months * DAYS_A_MONTH:
        yield shortfall("C4", "old-data", say("The newest {kind} is from {date}.", kind=one, date=str(coded.newest)))
    if coded.with_mentions < LEAST_CODED * coded.count:
        counts = {"some": f"{coded.with_mentions:,}", "all": f"{coded.count:,}"}
        yield shortfall("C4", "few-coded", say("Only {some} of {all} {kind} hold an opinion.", kind=many, **counts))
    for count in coded.by_polarity.values():
        if count >= 100 and count > MOST_ALIKE * sum(coded.by_polarity.values()):
            yield shortfall("C4", "one-sided", say("Nearly every opinion is on one side: the sample may be filtered."))


def _likely_spelling(name: str, found: AmazonKeywords) -> str | None:
    """A word that the titles and the other keywords never use, though they use one that is nearly it."""
    others = [*(k for k in found.keywords if k != name), *(entry.product.title or "" for entry in found.pool)]
    text = folded("\n".join(others))
    for word in words(folded(name)):
        if not Matcher([word]).finds(text) and (near := get_close_matches(word, sorted(set(words(text))), 1, 0.8)):
            return near[0]
    return None


def too_few(check: str, things: Sentence, found: int, wanted: int) -> Iterator[Problem]:
    if found < wanted:
        counts = {"found": f"{found:,}", "wanted": f"{wanted:,}"}
        message = say("Too few {things}: {found}, where a full study has {wanted}.", things=things, **counts)
        yield shortfall(check, f"few-{things.template.split()[0]}", message)
