"""The category study, as the engine sees it."""

from django.utils.translation import gettext_lazy as _

from insight.studies import chunks, reporting, rewrites, steps
from insight.studies.archiving import archive
from insight.studies.intake import intake
from insight.studies.size import is_large
from insight.studies.workspace import run_listed
from insight.workflow.declaration import Gate, Stage, Work, Workflow

GATES = ["keyword_gate", "export_gate", "persona_gate", "final_gate"]

STUDY = Workflow(
    states={
        "queued": _("Queued"),
        "keywords": _("Finding keywords"),
        "keyword_review": _("Keyword review"),
        "collecting": _("Collecting"),
        "cross_analysis": _("Cross-analysing"),
        "persona_review": _("Persona review"),
        "writing": _("Writing"),
        "rendering": _("Rendering"),
        "evaluating": _("Evaluating"),
        "final_review": _("Final review"),
        "delivered": _("Delivered"),
        "escalated": _("Needs attention"),
        "cancelled": _("Cancelled"),
    },
    stages=[
        Stage("keywords", [Work("intake", _("Read the files"), intake, heavy=True)]),
        Stage("keywords", [Work("amazon_keywords", _("Find keywords and products"), steps.amazon_keywords)]),
        Stage("keywords", [Work("social_keywords", _("Write search terms"), run_listed)]),
        Gate("keyword_review", "keyword_gate", _("Confirm the scope"), back_to="amazon_keywords"),
        Stage("collecting", [Work("plan", _("Plan the collection"), steps.plan)]),
        Stage("collecting", [Work("review_collection", _("Collect reviews"), run_listed)]),
        Gate(
            "collecting",
            "export_gate",
            _("Add missing reviews"),
            back_to="intake",
            reviews="review_collection",
            judge=steps.judge_collection,
        ),
        Stage(
            "collecting",
            [
                Work("social_collection", _("Collect posts"), run_listed),
                Work("review_coding", _("Analyse reviews"), run_listed, heavy=True),
            ],
        ),
        Stage("collecting", [Work("post_coding", _("Analyse posts"), run_listed, heavy=True)]),
        Stage(
            "collecting",
            [Work("chunks", _("Analyse the other texts"), chunks.chunk, chunks.chunk_names, True, if_needed=True)],
        ),
        Stage("collecting", [Work("totals", _("Add up"), chunks.totals, chunks.chunked_kinds, if_needed=True)]),
        Stage("collecting", [Work("scope", _("Join the evidence"), steps.scope)]),
        Stage("cross_analysis", [Work("workers", _("Compare sources"), run_listed, reporting.worker_names)]),
        Stage("cross_analysis", [Work("cross_analysis", _("Draft personas"), run_listed, heavy=True)]),
        Gate("persona_review", "persona_gate", _("Confirm the personas"), back_to="workers", reviews="cross_analysis"),
        Stage("writing", [Work("writing", _("Write the report"), reporting.writing, heavy=True)]),
        Stage("writing", [Work("editing", _("Add people's wording"), reporting.editing)]),
        Stage("rendering", [Work("rendering", _("Draw the page"), reporting.rendering)]),
        Stage("evaluating", [Work("evaluation", _("Audit the report"), reporting.evaluation, heavy=True)]),
        Gate("evaluating", "rewrite", _("Decide on a rewrite"), back_to="writing", judge=rewrites.judge),
        Gate("final_review", "final_gate", _("Sign off"), back_to="writing"),
        Stage("final_review", [Work("archive", _("Archive"), archive)]),
    ],
    is_large=is_large,
    page="task",
    language=lambda task: task.input.get("brief", {}).get("language", "en"),
)
