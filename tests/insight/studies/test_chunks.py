import pytest

from agents import voc
from agents.collection import CodedPosts, CodedReviews
from agents.cross_analysis import CrossAnalysis
from insight.studies import size
from insight.studies.evidence import study_evidence
from insight.studies.outline import outline
from insight.studies.services import brief_from, study_start
from insight.studies.uploads import upload_copy
from insight.workflow.progress import errors, lines, shortfalls
from insight.workflow.services import task_roll_back
from tests.insight.program import POSTS, REVIEWS, first_rows
from tests.insight.waiting import at_rest
from tools.analysis import fitting


@pytest.fixture
def study(worker, pm, tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "SAMPLE_CHARACTERS", 5000)
    files = {"review": first_rows(REVIEWS, tmp_path / "r.csv", 70), "post": first_rows(POSTS, tmp_path / "p.csv", 50)}
    uploads = [upload_copy(owner=pm, content=kind, path=path, options={}) for kind, path in files.items()]
    brief = brief_from(category="electric kettle", marketplace="US")
    gates = ["keyword_gate"]
    return at_rest(study_start(brief=brief, owner=pm, uploads=uploads, depth="none", automatic_gates=gates))


def result(task):
    assert at_rest(task).state == "persona_review", errors(task)
    totals = [task.artifact(kind).model_dump(exclude={"records"}) for kind in (CodedReviews, CodedPosts)]
    return totals, study_evidence(task), task.artifact(CrossAnalysis), shortfalls(task)


def test_a_study_in_chunks_gives_what_it_gives_in_one_piece(study, monkeypatch):
    whole = result(study)
    assert not size.is_large(study)
    assert not {"chunks", "totals"} & {line.name for line in lines(study)}

    monkeypatch.setattr(voc, "LARGE_RECORDS", 15)
    monkeypatch.setattr(voc, "CHUNK_RECORDS", 13)
    task_roll_back(study.pk, step="review_coding")
    assert result(study) == whole
    assert size.is_large(study)
    [chunks] = (line for line in outline(study)[5].lines if line.name == "chunks")
    assert {row.part.split()[0] for row in chunks.rows} == {"review", "post"}
    assert chunks.done == chunks.total == len(chunks.rows) > 3
