"""Settings of the archive and of delivery."""

from typing import Any

import environ

from insight.reports.environment import delivery, revealed

DELIVERY = delivery()
SEND_RETRY_SECONDS = (10, 30, 90, 600, 3600)

FOLDER_BACKEND = "insight.reports.delivery.folder.FolderBackend"
EMAIL_BACKEND = f"anymail.backends.{DELIVERY.mail_provider}.EmailBackend" if DELIVERY.mail_provider else FOLDER_BACKEND
if DELIVERY.smtp_url:
    globals().update(environ.Env.email_url_config(revealed(DELIVERY.smtp_url)))
EMAIL_TIMEOUT = 30
DEFAULT_FROM_EMAIL = DELIVERY.mail_from or "Consumer Insight <insight@localhost>"
ANYMAIL = DELIVERY.mail_options | {"WEBHOOK_SECRET": revealed(DELIVERY.mail_webhook_secret)}

ARCHIVE_STORAGE: dict[str, Any] = {
    "BACKEND": "django.core.files.storage.FileSystemStorage",
    "OPTIONS": {"allow_overwrite": True},
}
if DELIVERY.s3_bucket:
    ARCHIVE_STORAGE = {
        "BACKEND": "storages.backends.s3.S3Storage",
        "OPTIONS": {
            "bucket_name": DELIVERY.s3_bucket,
            "endpoint_url": DELIVERY.s3_endpoint,
            "region_name": DELIVERY.s3_region,
            "access_key": revealed(DELIVERY.s3_access_key),
            "secret_key": revealed(DELIVERY.s3_secret_key),
        },
    }
