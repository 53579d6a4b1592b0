"""Embedded by default; DATABASE_URL and REDIS_URL choose the deployed stores. Nothing else branches on the mode."""

# ruff: noqa: E402

import warnings
from pathlib import Path
from typing import Any

import environ

from insight.operations.start import settings_check

settings_check()

from insight.environment import environment, llm_config, thresholds
from insight.levers import settings as levers
from insight.memory import settings as memory
from insight.quality import settings as quality
from insight.tracing import settings as tracing

ENVIRONMENT = environment()
THRESHOLDS = thresholds()
LLM = llm_config()
HOME = ENVIRONMENT.folder()
PACKAGE = Path(__file__).parent
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent  # the wheel carries them in the package

INSTALLED_APPS = [
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "anymail",
    "axes",
    "csp",
    "django_celery_results",
    "django_htmx",
    "ninja",
    "insight.accounts",
    "insight.api",
    "insight.desk",
    "insight.labels",
    "insight.levers",
    "insight.memory",
    "insight.operations",
    "insight.quality",
    "insight.reports",
    "insight.security",
    "insight.studies",
    "insight.tracing",
    "insight.workflow",
]
ROOT_URLCONF = "insight.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.i18n",
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("zh-hans", "简体中文")]
LOCALE_PATHS = [PACKAGE / "locale"]
TIME_ZONE = "UTC"

STATIC_URL = "static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True
MEDIA_ROOT = HOME / "files"
DATA_UPLOAD_MAX_NUMBER_FILES = 500
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000  # a row of fields for each product, and one for each column of each file
# WhiteNoise serves small files from a plain iterator, which Django remarks on under ASGI.
warnings.filterwarnings("ignore", "StreamingHttpResponse must consume synchronous iterators")

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATABASES: dict[str, dict[str, Any]]
if ENVIRONMENT.database_url:
    DATABASES = {"default": environ.Env.db_url_config(ENVIRONMENT.database_url)}
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 10)
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": HOME / "insight.sqlite3",
            "OPTIONS": {
                "transaction_mode": "IMMEDIATE",
                "timeout": 30,
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA secure_delete=ON",
            },
            "TEST": {"NAME": HOME / "test.sqlite3"},  # worker threads cannot share a database in memory
        }
    }

CACHES: dict[str, dict[str, Any]]
if ENVIRONMENT.redis_url:
    CACHES = {"default": {"BACKEND": "django.core.cache.backends.redis.RedisCache", "LOCATION": ENVIRONMENT.redis_url}}
else:
    CACHES = {"default": {"BACKEND": "django.core.cache.backends.db.DatabaseCache", "LOCATION": "working_memory"}}
    CACHES["default"]["OPTIONS"] = {"MAX_ENTRIES": 100_000}  # past 300, the default culls a third that has not expired

# What the scheduler calls, and how many seconds apart. Commands have no scheduler, and so never wait for these.
CHORES: dict[str, float] = {
    "insight.reports.delivery.outbox.send_due": 2,
    "insight.reports.index.store.index_requested": 2,
    "insight.security.deleting.services.erase_due": 5,
    "insight.security.deleting.services.apply_retention": 600,
    "insight.desk.remembering.expire_memories": 3600,
    **levers.CHORES,
    **memory.CHORES,
    **quality.CHORES,
    **tracing.CHORES,
}
LOGGING = tracing.logging_in(HOME)
TRACING = tracing.TRACING

from insight.accounts.settings import *  # noqa: F403
from insight.reports.settings import *  # noqa: F403
from insight.security.settings import *  # noqa: F403
from insight.workflow.settings import *  # noqa: F403
