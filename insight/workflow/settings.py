"""Settings of the engine and of Celery."""

from insight.environment import environment

if _redis := environment().redis_url:
    CELERY_BROKER_URL = CELERY_RESULT_BACKEND = _redis
    CELERY_WORKER_PREFETCH_MULTIPLIER = 1
    CELERY_BROKER_CONNECTION_MAX_RETRIES = None  # by default a worker gives up on Redis, and exits
else:
    CELERY_BROKER_URL = "memory://localhost"
    CELERY_RESULT_BACKEND = "django-db"
    CELERY_BROKER_TRANSPORT_OPTIONS = {"polling_interval": 0.02}
    CELERY_WORKER_PREFETCH_MULTIPLIER = 0  # with a limit, this transport stalls for two seconds whenever it is reached

# Messages are acknowledged early: leases and the sweeper recover lost work, and count how often it was lost.
CELERY_IMPORTS = ["insight.workflow.tasks"]
if _redis:  # before the worker forks, so that a child that replaces a killed one need not import an SDK
    CELERY_IMPORTS += [f"agents.llm.{provider.name}" for provider in environment().providers()]
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
SWEEP_SECONDS = 5
CELERY_BEAT_SCHEDULE = {
    "sweep": {"task": "insight.workflow.tasks.sweep", "schedule": SWEEP_SECONDS, "options": {"expires": 60}}
}

WORKFLOWS = {"study": "insight.studies.workflow.STUDY", "desk": "insight.desk.ledgers.DESK"}
RETRY_SECONDS = environment().retry_seconds
LEASE_SECONDS = 20  # with a sweep, twice over, still under a minute: the message that follows a kill can be lost too
