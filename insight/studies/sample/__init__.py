"""A study of made-up reviews and posts, which goes through the same workflow as any upload."""

from pathlib import Path

from insight.accounts.models import User
from insight.studies.models import Content
from insight.studies.services import brief_from, study_start
from insight.studies.uploads import upload_copy
from insight.studies.workflow import GATES
from insight.workflow.models import Task

CATEGORY = "electric kettle (made-up sample)"
FILES = {
    Content.REVIEWS: Path(__file__).with_name("made-up-reviews.csv"),
    Content.POSTS: Path(__file__).with_name("made-up-posts.csv"),
    Content.PRODUCTS: Path(__file__).with_name("made-up-products.csv"),
}


def sample_study(owner: User) -> Task:
    """Started the first time that it is asked for."""
    if task := Task.objects.filter(input__sample=True).first():
        return task
    uploads = [upload_copy(owner=owner, content=content, path=path, options={}) for content, path in FILES.items()]
    brief = brief_from(category=CATEGORY, marketplace="US")
    return study_start(
        brief=brief, owner=owner, uploads=uploads, automatic_gates=GATES, depth="none", use_models=False, sample=True
    )
