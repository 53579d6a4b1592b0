"""Which models are used, at what prices and within what limits."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, model_validator

from agents.llm.messages import Size, Usage

ProviderName = Literal["claude", "qwen"]
Price = Annotated[float, Field(ge=0, allow_inf_nan=False)]
CACHE_WRITE = 1.25  # times the price of input


class Model(BaseModel):
    """As a setting: "id,input,output,cached input", in US dollars for a million tokens."""

    id: str = Field(min_length=1)
    input: Price
    output: Price
    cached: Price

    @model_validator(mode="before")
    @classmethod
    def _from_setting(cls, given: Any) -> Any:
        if not isinstance(given, str):
            return given
        if len(parts := [part.strip() for part in given.split(",")]) != len(cls.model_fields):
            raise ValueError("give the id and three prices, as in claude-haiku-5-5,0.10,0.50,0.01")
        return dict(zip(cls.model_fields, parts, strict=True))

    def usd(self, usage: Usage) -> float:
        written = usage.input + usage.cache_write * CACHE_WRITE
        return (written * self.input + usage.cache_read * self.cached + usage.output * self.output) / 1e6


class Config(BaseModel):
    claude_small: Model = Model(id="claude-haiku-5-5", input=0.10, output=0.50, cached=0.01)
    claude_large: Model = Model(id="claude-sonnet-5-6", input=2, output=10, cached=0.20)
    qwen_small: Model = Model(id="qwen3.8-flash", input=0.15, output=0.47, cached=0.15)
    qwen_large: Model = Model(id="qwen4-max", input=1.50, output=4.50, cached=1.50)
    qwen_schemas: bool = False  # whether both models, or a local server, can enforce a schema
    first: ProviderName = "claude"
    budget: Price = 10  # yuan, for one task
    max_input_tokens: int = Field(50_000, ge=1)
    max_output_tokens: int = Field(30_000, ge=1)
    concurrency: int = Field(12, ge=1, le=64)
    patience: float = Field(1, gt=0, le=1000)  # multiplies every time-out

    def model(self, provider: ProviderName, size: Size) -> Model:
        model: Model = getattr(self, f"{provider}_{size}")
        return model

    def timeout(self, size: Size, max_tokens: int) -> float:
        """Generous: a call that is given up is paid for all the same."""
        return self.patience * (30 + max_tokens / (40 if size == "small" else 20))
