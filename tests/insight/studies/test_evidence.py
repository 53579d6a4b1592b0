import weakref

from insight.studies import evidence
from insight.studies.evidence import evidence_in, evidence_store
from insight.workflow.models import rested
from tests import coded
from tests.insight.studies.staged import staged


def stored(owner, count):
    task = staged(owner, "scope")
    return task.pk, [evidence_store(task.steps.last(), coded.reviews(count))]


def test_small_studies_never_push_a_large_one_out_but_another_large_one_does(pm, monkeypatch):
    monkeypatch.setattr(evidence, "LARGE_RECORDS", 10)
    large = weakref.ref(evidence_in(*stored(pm, 11)))
    small = [weakref.ref(evidence_in(*stored(pm, 5))) for _ in range(3)]
    assert [held() is not None for held in (large, *small)] == [True, False, True, True]
    evidence_in(*stored(pm, 11))
    assert large() is None


def test_a_resting_study_is_let_go(pm):
    task_id, sets = stored(pm, 5)
    held = weakref.ref(evidence_in(task_id, sets))
    assert evidence_in(task_id, sets) is held()
    rested.send(task_id)
    assert held() is None
