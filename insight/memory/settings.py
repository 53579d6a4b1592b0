CHORES: dict[str, float] = {"insight.memory.working.forget_expired": 600}
