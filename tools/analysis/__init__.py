"""Aspect sentiment without labels: `fit` learns a category's codebook, and `apply` codes texts with it.

A model improves a codebook with `revised` and `learn`, and `guided` brings in what people said in earlier studies.
"""

from tools.analysis.codebook import Codebook, Correction, Lesson, Opinion, Progress, Revision
from tools.analysis.coding import apply
from tools.analysis.encoder import embed
from tools.analysis.fitting import fit
from tools.analysis.glance import glance
from tools.analysis.guidance import Guidance, guided
from tools.analysis.models import check_models
from tools.analysis.questions import Questions, agreement, clauses_to_teach
from tools.analysis.revising import revised
from tools.analysis.teaching import learn

__all__ = [
    "Codebook",
    "Correction",
    "Guidance",
    "Lesson",
    "Opinion",
    "Progress",
    "Questions",
    "Revision",
    "agreement",
    "apply",
    "check_models",
    "clauses_to_teach",
    "embed",
    "fit",
    "glance",
    "guided",
    "learn",
    "revised",
]
