CHORES: dict[str, float] = {"insight.levers.jobs.work": 20, "insight.levers.jobs.run_monthly": 3600}
