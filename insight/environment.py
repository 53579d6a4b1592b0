"""The one place that reads the environment. It needs no Django set-up, so light commands can use it too."""

import os
import re
import secrets
import tempfile
from pathlib import Path
from typing import Annotated, Literal, TypeVar
from urllib.parse import urlsplit

from pydantic import BaseModel, Field, SecretStr, ValidationError, field_validator

from agents.brief import Thresholds
from agents.llm.config import Config
from agents.llm.providers import Provider
from tools.errors import InsightError

M = TypeVar("M", bound=BaseModel)
Address = Annotated[str, Field(pattern=r"^(https://\S+|http://(localhost|127\.0\.0\.1)(:\d+)?/\S*)$")]
Delay = Annotated[float, Field(ge=0, le=3600)]
NAMES: set[str] = set()  # of the settings that were read so far


class Environment(BaseModel):
    home: Path = Field(Path("~/.consumer-insight"), alias="INSIGHT_HOME", validate_default=True)
    secret_key: SecretStr | None = Field(None, alias="INSIGHT_SECRET_KEY", min_length=32)
    debug: bool = Field(False, alias="INSIGHT_DEBUG")
    public_url: str | None = Field(None, alias="INSIGHT_PUBLIC_URL", pattern=r"^https?://[^/\s]+/?$")
    database_url: str | None = Field(None, alias="DATABASE_URL", pattern=r"^postgres(ql)?://")
    redis_url: str | None = Field(None, alias="REDIS_URL", pattern=r"^rediss?://")
    canopy_key: SecretStr | None = Field(None, alias="CANOPY_API_KEY")
    apify_token: SecretStr | None = Field(None, alias="APIFY_TOKEN")
    tikhub_key: SecretStr | None = Field(None, alias="TIKHUB_API_KEY")
    canopy_url: str | None = Field(None, alias="CANOPY_BASE_URL", pattern=r"^https?://\S+$")
    apify_url: str | None = Field(None, alias="APIFY_BASE_URL", pattern=r"^https?://\S+$")
    tikhub_url: str | None = Field(None, alias="TIKHUB_BASE_URL", pattern=r"^https?://\S+$")
    claude_key: SecretStr | None = Field(None, alias="ANTHROPIC_API_KEY")
    qwen_key: SecretStr | None = Field(None, alias="DASHSCOPE_API_KEY")
    claude_url: str = Field("https://api.anthropic.com", alias="ANTHROPIC_BASE_URL", pattern=r"^https?://\S+$")
    qwen_url: str = Field(
        "https://dashscope.aliyuncs.com/compatible-mode/v1", alias="DASHSCOPE_BASE_URL", pattern=r"^https?://\S+$"
    )
    yuan_per_usd: float | None = Field(None, alias="INSIGHT_YUAN_PER_USD", gt=0, allow_inf_nan=False)
    budget: float = Field(600, alias="INSIGHT_BUDGET", ge=0)
    quota_studies: int = Field(100, alias="INSIGHT_QUOTA_STUDIES", ge=0)
    quota_yuan: int = Field(3000, alias="INSIGHT_QUOTA_YUAN", ge=0)
    api_rate: int = Field(300, alias="INSIGHT_API_RATE", ge=1)
    retry_seconds: tuple[Delay, ...] = Field((10, 30, 90), alias="INSIGHT_RETRY_SECONDS", min_length=1, max_length=20)
    database_pool: int = Field(20, alias="INSIGHT_DATABASE_POOL", ge=0, le=1000)
    heartbeat_file: Path | None = Field(None, alias="INSIGHT_HEARTBEAT_FILE")
    model_dir: Path | None = Field(None, alias="INSIGHT_MODEL_DIR")  # `tools` reads it for itself

    @field_validator("retry_seconds", mode="before")
    @classmethod
    def _listed(cls, text: str) -> list[str]:
        return text.replace(",", " ").split()

    @field_validator("database_url", "redis_url", "public_url")
    @classmethod
    def _parses(cls, url: str) -> str:
        try:
            _ = urlsplit(url).port
        except ValueError:  # whose message can quote a password
            raise ValueError("its port must be a number, and a password's / ? # and @ percent-encoded") from None
        return url

    @field_validator("heartbeat_file")
    @classmethod
    def _in_a_folder(cls, path: Path) -> Path:
        if path.is_dir() or not os.access(path.parent, os.W_OK):
            raise ValueError("name a file in a folder that can be written to")
        return path

    @field_validator("home")
    @classmethod
    def _absolute(cls, home: Path) -> Path:
        return home.expanduser().resolve()

    @field_validator("claude_key", "qwen_key")
    @classmethod
    def _fits_a_header(cls, key: SecretStr) -> SecretStr:
        """An HTTP library would quote such a key in its error."""
        if not re.fullmatch(r"[!-~]+", trimmed := key.get_secret_value().strip()):
            raise ValueError("a key holds no space and no character outside ASCII")
        return SecretStr(trimmed)

    def providers(self) -> list[Provider]:
        claude = [Provider("claude", self.claude_key, self.claude_url)] if self.claude_key else []
        return claude + ([Provider("qwen", self.qwen_key, self.qwen_url)] if self.qwen_key else [])

    def folder(self) -> Path:
        try:
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise InsightError(f"Cannot create {self.home}: {error.strerror}. Set INSIGHT_HOME to a folder.") from error
        return self.home

    def secret(self) -> str:
        if self.secret_key:
            return self.secret_key.get_secret_value()
        path = self.folder() / "secret"
        if not path.exists():
            _write_once(path, secrets.token_urlsafe(48))
        return path.read_text()


class Oidc(BaseModel):
    """Company sign-in. The addresses are in the provider's /.well-known/openid-configuration."""

    client_id: str
    client_secret: SecretStr
    issuer: str
    authorization_url: Address
    token_url: Address
    userinfo_url: Address
    jwks_url: Address
    algorithm: Literal["RS256", "ES256"] = "RS256"
    domains: str = Field("", pattern=r"^[\w.,\- ]*$")  # whose people get an account at their first sign-in
    role: Literal["business_owner", "pm"] = "business_owner"
    trust_email: bool = False  # for a provider that sends no `email_verified`

    def welcomes(self, email: str) -> bool:
        return email.rpartition("@")[2].lower() in self.domains.lower().replace(",", " ").split()


def _write_once(path: Path, text: str) -> None:
    """The file is private, appears whole, and the first of several processes wins."""
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
        draft.write(text)
        draft.flush()
        try:
            path.hardlink_to(draft.name)
        except FileExistsError:
            return


def _declared(kind: type[BaseModel], prefix: str) -> dict[str, str]:
    names = {field.alias or name: field.alias or prefix + name.upper() for name, field in kind.model_fields.items()}
    NAMES.update(names.values())
    return names


def settings_read(kind: type[M], prefix: str = "") -> M:
    names = _declared(kind, prefix)
    try:
        return kind.model_validate({key: os.environ[name] for key, name in names.items() if os.environ.get(name)})
    except ValidationError as error:
        first = error.errors()[0]
        name = names[str(first["loc"][0])]
        if first["type"] == "missing":
            raise InsightError(f"The setting {name} is missing. Set it, or unset every {prefix} setting.") from None
        cause = first["msg"].removeprefix("Value error, ")
        raise InsightError(f"The setting {name} is wrong: {cause}. Correct it, or unset it.") from None


def environment() -> Environment:
    return settings_read(Environment)


def llm_config() -> Config:
    return settings_read(Config, "INSIGHT_LLM_")


def oidc() -> Oidc | None:
    wanted = any(map(os.environ.get, _declared(Oidc, "INSIGHT_OIDC_").values()))
    return settings_read(Oidc, "INSIGHT_OIDC_") if wanted else None


def thresholds() -> Thresholds:
    return settings_read(Thresholds, "INSIGHT_THRESHOLD_")
