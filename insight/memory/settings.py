CHORES: dict[str, float] = {}
