"""Runs S5 to S7 on coded evidence, with no database and no queue."""

import datetime
from contextlib import nullcontext

from agents.artifacts import Scope
from agents.brief import Brief
from agents.context import Context, ContextPack
from agents.cross_analysis import CROSS_ANALYSIS, WORKERS
from agents.edits import Edits, Feedback
from agents.runner import run_agent
from agents.study import SharedEvidence
from agents.writer import WRITER
from tools import analysis, facets
from tools.records import Evidence
from tools.tallies import Source

TODAY = datetime.date(2027, 1, 5)


class Workspace:
    def __init__(self, evidence, aspects, products=(), edits=None, gateway=None, **brief):
        self.gateway, self.rejections, self.feedback = gateway, [], Feedback()
        self.records = SharedEvidence(sorted(evidence, key=lambda record: record.id))
        self.brief = Brief(**{"category": "blender", "marketplace": "US", "date": TODAY} | brief)
        self.edits = edits or Edits()
        rows = {kind: sum(record.kind == kind for record in evidence) for kind in ("review", "post")}
        scope = Scope(
            sources=[Source(name=f"{kind}s.csv", kind=kind, rows=count) for kind, count in rows.items() if count],
            removals=[],
            products=list(products),
            aspects=aspects,
            keywords=[self.brief.category],
            posts_wanted=bool(rows["post"]),
            reviews_wanted=bool(rows["review"]),
        )
        self.artifacts = {"Scope": scope}

    @classmethod
    def coding(cls, records, category, products=(), **brief):
        """From plain records, through the real engine."""
        codebook = analysis.fit([record for record in records if record.kind == "review"] or records, category)
        evidence = [
            Evidence(**dict(record), mentions=mentions, facets=facets.find_facets(record))
            for record, mentions in zip(records, analysis.apply(codebook, records), strict=True)
        ]
        return cls(evidence, codebook.aspects, products, category=category, **brief)

    def artifact(self, kind, reference):
        return self.artifacts[reference]

    def evidence(self):
        return self.records

    def span(self, kind, name):
        return nullcontext()

    def progress(self, done, total):
        pass

    def context(self, needs=None, agent="test"):
        names = [kind.__name__ for kind in needs] if needs else self.artifacts
        artifacts = {name: name for name in names}
        pack = ContextPack(
            agent=agent,
            brief=self.brief,
            artifacts=artifacts,
            edits=self.edits,
            rejections=self.rejections,
            feedback=self.feedback,
            output_schema="",
        )
        return Context(pack, self, self.gateway)

    def run(self, *agents, check=lambda context, artifact: []):
        """The last agent's artifact. Each goes through JSON, as a checkpoint does."""
        for agent in agents:
            self.outcome = run_agent(agent, self.context(agent.needs, agent.name), check)
            artifact = agent.output.model_validate_json(self.outcome.artifact.model_dump_json())
            self.artifacts[agent.output.__name__] = artifact
        return artifact

    def analyse(self):
        return self.run(*WORKERS, CROSS_ANALYSIS)

    def write(self):
        return self.run(*WORKERS, CROSS_ANALYSIS, WRITER)
