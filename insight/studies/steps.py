"""The study's steps up to the joined evidence."""

from functools import partial

from agents.artifacts import Recoding, Scope
from agents.collection import AmazonKeywords, CodedPosts, CodedReviews, Intake, Posts, Reviews, SocialTerms
from agents.context import Context
from agents.plan import Plan, make_plan
from agents.recoding import recode
from agents.runner import Agent, Outcome
from evaluation.steps import Checked
from insight.studies.decided import choices_of, decisions
from insight.studies.intake import no_evidence
from insight.studies.models import brief_of
from insight.studies.workspace import perform, run_listed
from insight.workflow.declaration import Verdict
from insight.workflow.lease import Run
from insight.workflow.models import Checkpoint, Task


def amazon_keywords(run: Run) -> Outcome[AmazonKeywords]:
    task, outcome = run.task, run_listed(run)
    title = choices_of(task).category or brief_of(task).category or outcome.artifact.category
    Task.objects.filter(pk=task.pk).update(title=title)
    return outcome


def plan_of(task: Task) -> Plan:
    return make_plan(task.artifact(AmazonKeywords), task.artifact(SocialTerms), task.input["depth"], choices_of(task))


def plan(run: Run) -> Outcome[Plan]:
    return Outcome(plan_of(run.task), [], [])


def judge_collection(task: Task) -> Verdict | None:
    """A collection that falls short waits for exports made by hand, once."""
    pause = task.artifact(Reviews).falls_short and not decisions(task, "export_gate").exclude(user=None).exists()
    return None if pause else Verdict(approved=True)


def scope(run: Run) -> Outcome[Scope]:
    agent = Agent("S4", (CodedReviews, CodedPosts), Scope, partial(_joined, run.task))
    return perform(run, Checked(agent))


def _joined(task: Task, context: Context) -> Scope:
    reviews, posts, amazon = task.artifact(Reviews), task.artifact(Posts), task.artifact(AmazonKeywords)
    coded_reviews, coded_posts = context.read(CodedReviews), context.read(CodedPosts)
    parts = (task.artifact(Intake), reviews, coded_reviews, posts)
    improved = (amazon, task.artifact(SocialTerms), coded_reviews, coded_posts)
    removals = [removal for part in parts for removal in part.removals]
    gaps = [*amazon.gaps, *(gap for part in parts for gap in part.gaps)]
    if not (codebook := coded_posts.codebook):
        raise no_evidence(removals, gaps)
    recoding = recode(context, _last_recoding(task))
    return Scope(
        sources=[source for part in parts for source in part.sources],
        removals=removals,
        products=reviews.products,
        aspects=(recoding or codebook).aspects,
        recoding=recoding,
        keywords=task.artifact(Plan).keywords,
        posts_wanted=posts.wanted,
        reviews_wanted=reviews.wanted,
        gaps=gaps,
        teaching=coded_reviews.teaching or coded_posts.teaching,
        fallbacks=[fallback for artifact in improved for fallback in artifact.fallbacks],
    )


def _last_recoding(task: Task) -> Recoding | None:
    """Since the texts were last coded."""
    coded = task.checkpoints(CodedPosts).only("pk").latest("pk").pk
    last = Checkpoint.objects.filter(step__task=task, kind=Scope.__name__, pk__gt=coded).order_by("pk").last()
    return last.load(Scope).recoding if last else None
