CHORES: dict[str, float] = {
    "insight.quality.sorting.sort_cases": 60,
    "insight.quality.daily.classify_daily": 600,
    "insight.quality.digest.send_digest": 600,
}
