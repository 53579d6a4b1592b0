"""Each agent with its self-check, under the name of its step. Studies, replays and the eval set all read this."""

from collections.abc import Callable
from typing import Any, NamedTuple

from agents.amazon_keywords import AMAZON_KEYWORDS
from agents.artifacts import Problem
from agents.context import Context
from agents.cross_analysis import CROSS_ANALYSIS, WORKERS
from agents.evaluator import evaluator
from agents.review_collection import REVIEW_COLLECTION
from agents.runner import Agent
from agents.social_collection import SOCIAL_COLLECTION
from agents.social_keywords import SOCIAL_KEYWORDS
from agents.voc import POST_CODING, REVIEW_CODING
from evaluation import collection
from evaluation.audit import audit
from evaluation.forbidden import GUARDED_WRITER
from evaluation.insight import check_cross_analysis, check_manuscript


class Checked(NamedTuple):
    agent: Agent[Any]
    check: Callable[[Context, Any], list[Problem]] = lambda context, artifact: []
    gate: str = ""  # whose rejections the agent answers for


STEPS = {
    "amazon_keywords": Checked(AMAZON_KEYWORDS, collection.check_amazon_keywords, "keyword_gate"),
    "social_keywords": Checked(SOCIAL_KEYWORDS, collection.check_social_terms, "keyword_gate"),
    "review_collection": Checked(REVIEW_COLLECTION, collection.check_reviews),
    "social_collection": Checked(SOCIAL_COLLECTION, collection.check_posts),
    "review_coding": Checked(REVIEW_CODING, collection.check_coded_reviews),
    "post_coding": Checked(POST_CODING, collection.check_coded_posts),
    **{f"workers:{worker.name}": Checked(worker, gate="persona_gate") for worker in WORKERS},
    "cross_analysis": Checked(CROSS_ANALYSIS, check_cross_analysis, "persona_gate"),
    "writing": Checked(GUARDED_WRITER, check_manuscript, "final_gate"),
    "evaluation": Checked(evaluator(audit)),
}
