import time

from django.db import transaction

from insight.workflow.models import RateLimit

MINUTE = 60


@transaction.atomic
def seconds_to_wait(bucket: str, a_minute: int) -> float:
    """0 if this call is within the rate, and then it counts. A row, so that it holds across threads and servers."""
    limit = RateLimit.objects.select_for_update().get_or_create(bucket=bucket)[0]
    now = time.time()
    if (ahead := max(limit.free_at - now, 0) + MINUTE / a_minute) > MINUTE:
        return ahead - MINUTE
    limit.free_at = now + ahead
    limit.save()
    return 0
