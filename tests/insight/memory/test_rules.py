from datetime import timedelta

import pytest
from django.core.cache import cache
from django.db import connection
from django.utils import timezone

from insight.memory import working
from insight.memory.rules import UnfitResultError, require_schema
from insight.workflow.models import Checkpoint, Decision, PaidReply
from insight.workflow.paying import expire_replies
from tests.insight.memory.known import remember, signed_off
from tests.insight.workflow.toy import Note


def test_a_result_that_breaks_its_schema_is_refused():
    require_schema(Note(text="soup"))
    with pytest.raises(UnfitResultError, match=r"Note\.text"):
        require_schema(Note(text="soup").model_copy(update={"text": None}))


def test_failed_output_cannot_become_a_checkpoint(mei):
    step = signed_off(mei).steps.get(name="writing")
    step.change(problems=[{"severity": "defect", "message": "A quote is invented."}])
    with pytest.raises(UnfitResultError, match="A quote is invented"):
        Checkpoint.objects.create(step=step, kind="Note", schema_version=1, data="{}")
    assert not Checkpoint.objects.exists()


def test_replies_go_a_day_after_their_task_ends(mei):
    for hours in (None, 23, 25):
        task = signed_off(mei, ended=hours and timezone.now() - timedelta(hours=hours))
        PaidReply.objects.create(task=task, request_hash=str(hours))
    expire_replies()
    assert {str(reply) for reply in PaidReply.objects.all()} == {"None", "23"}


def test_a_study_enters_with_a_score_of_four_and_its_sign_off(mei):
    good, weak, unscored, unsigned, sample = (signed_off(mei, score=score) for score in (4, 3.9, None, 5, 5))
    Decision.objects.filter(step__task=unsigned).update(approved=False)
    sample.input["sample"] = True
    sample.save()
    assert [remember(task).knowledge.count() for task in (good, weak, unscored, unsigned, sample)] == [2, 0, 0, 0, 0]


def test_working_memory_keeps_ten_megabytes_a_key_unless_set_otherwise(db, settings):
    working.remember("fits", fits := Note(text="x" * 9_999_000))
    working.remember("large", Note(text="x" * 10_000_000))
    assert (working.recall(Note, "fits"), working.recall(Note, "large")) == (fits, None)
    settings.TRACING = settings.TRACING.model_copy(update={"memory_key_mb": 0.001})
    working.remember("small", Note(text="x" * 1000))
    assert working.recall(Note, "small") is None


def test_expired_drafts_leave_the_database_although_nobody_reads_them(db):
    working.remember("fresh", Note(text="soup"))
    cache.set("stale", "soup", -5)
    working.forget_expired()
    [(key, expires)] = connection.cursor().execute("SELECT cache_key, expires FROM working_memory").fetchall()
    assert key.endswith("fresh")
    assert round((expires - timezone.now().replace(tzinfo=None)) / timedelta(hours=1)) == 24
