CHORES: dict[str, float] = {
    "insight.memory.working.forget_expired": 600,
    "insight.security.deleting.services.erase_due": 5,
    "insight.security.deleting.services.apply_retention": 600,
}
