"""Where the sentence encoder's files come from: one download, tuned and made int8 once, in a shared cache."""

import hashlib
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from tools.errors import InsightError

REPOSITORY = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
PUBLISHED = ("config.json", "tokenizer.json", "model.safetensors")
CONVERTED = ("config.json", "tokenizer.json", "model.bin", "vocabulary.json", "pieces.npy")
WEIGHTS = Path(__file__).parent / "weights"
PIECE_SCALE = 400  # a unit vector's components, as int8


def model_folder() -> Path:
    """The int8 encoder's folder, fetched and converted if this is its first use."""
    if not _holds(folder := _cache_folder(), CONVERTED):
        _convert(published_folder(), folder)
    return folder


def is_prepared() -> bool:
    """Whether loading the encoder needs neither the network nor a conversion."""
    return _holds(_cache_folder(), CONVERTED)


def published_folder() -> Path:
    return _given_folder() or _download()


def check_models() -> str:
    """One line on the encoder's state, without loading it or using the network. A bad folder raises."""
    if folder := _given_folder() or (is_prepared() and _cache_folder()):
        return f"The sentence encoder is in {folder}."
    return "The sentence encoder (480 MB) is not here yet: the first study downloads it."


def _given_folder() -> Path | None:
    if not (name := os.environ.get("INSIGHT_MODEL_DIR")):
        return None
    folder = Path(name).expanduser()
    if not _holds(folder, PUBLISHED):
        raise InsightError(
            f"INSIGHT_MODEL_DIR is {folder}, which holds no sentence encoder. "
            f"Put {', '.join(PUBLISHED)} of {REPOSITORY} there, or unset it to download them."
        )
    return folder


def _cache_folder() -> Path:
    from huggingface_hub import constants

    tuning = hashlib.sha256((WEIGHTS / "adapter.npz").read_bytes()).hexdigest()[:12]
    return Path(constants.HF_ASSETS_CACHE) / "consumer-insight" / f"encoder-{tuning}"


def _holds(folder: Path, names: tuple[str, ...]) -> bool:
    return all((folder / name).is_file() for name in names)


def _download() -> Path:
    from huggingface_hub import constants, hf_hub_download, try_to_load_from_cache

    cached = [try_to_load_from_cache(REPOSITORY, name) for name in PUBLISHED]
    if all(isinstance(path, str) for path in cached):
        return Path(str(cached[0])).parent
    print("Fetching the sentence encoder (480 MB, once)...", file=sys.stderr)
    try:
        paths = [hf_hub_download(REPOSITORY, name) for name in PUBLISHED]
    except Exception as error:  # the hub's failures share no base class
        raise InsightError(
            f"The sentence encoder could not be downloaded from {constants.ENDPOINT} ({type(error).__name__}). "
            "Check the connection and free disk space, set HF_ENDPOINT to a mirror, or set INSIGHT_MODEL_DIR to a "
            f"folder with {', '.join(PUBLISHED)} of {REPOSITORY}."
        ) from error
    return Path(paths[0]).parent


def _convert(source: Path, target: Path) -> None:
    """Built aside and renamed, so that another process never sees half a model."""
    from safetensors import SafetensorError

    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            built = Path(scratch, "model")
            built.mkdir()
            _write_int8(source, built)
            if not _holds(target, CONVERTED):
                shutil.rmtree(target, ignore_errors=True)
                built.rename(target)
    except (OSError, ValueError, SafetensorError) as error:
        if not _holds(target, CONVERTED):
            raise InsightError(
                f"The sentence encoder in {source} could not be prepared ({error}). Check that its files are those "
                f"of {REPOSITORY}, and that {target.parent} is writable; HF_HOME moves that cache."
            ) from error


def _write_int8(source: Path, target: Path) -> None:
    from ctranslate2.specs import TransformerEncoderModelSpec
    from safetensors import safe_open

    config = json.loads((source / "config.json").read_text(encoding="utf-8"))
    weights = safe_open(source / "model.safetensors", "np")
    encoder = _encoder_spec(config, weights.get_tensor)
    np.save(target / "pieces.npy", _piece_vectors(encoder.embeddings[0].weight))
    spec = TransformerEncoderModelSpec(encoder)
    spec.register_vocabulary([str(number) for number in range(config["vocab_size"])])
    spec.config.unk_token, spec.config.layer_norm_epsilon = "3", config["layer_norm_eps"]
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")


def _piece_vectors(table: np.ndarray) -> np.ndarray:
    """Each word piece's vector out of context, centred, of unit length."""
    mean, pieces = table.mean(axis=0), np.empty(table.shape, np.int8)
    for start in range(0, len(table), 10_000):
        rows = table[start : start + 10_000] - mean
        rows *= PIECE_SCALE / np.linalg.norm(rows, axis=1, keepdims=True)
        pieces[start : start + 10_000] = rows.round().clip(-127, 127)
    return pieces


def _encoder_spec(config: dict[str, Any], tensor: Any) -> Any:
    from ctranslate2.specs import Activation, TransformerEncoderSpec

    adapter = {name: array.astype(np.float32) for name, array in np.load(WEIGHTS / "adapter.npz").items()}

    def tuned(name: str) -> Any:
        return tensor(f"{name}.weight") + (
            adapter[f"{name}.up"] @ adapter[f"{name}.down"] if f"{name}.up" in adapter else 0
        )

    def linear(spec: Any, *names: str) -> None:
        spec.weight = np.concatenate([tuned(name) for name in names])
        spec.bias = np.concatenate([tensor(f"{name}.bias") for name in names])

    def norm(spec: Any, name: str) -> None:
        spec.gamma, spec.beta = tensor(f"{name}.LayerNorm.weight"), tensor(f"{name}.LayerNorm.bias")

    layers, heads = config["num_hidden_layers"], config["num_attention_heads"]
    spec = TransformerEncoderSpec(layers, heads, pre_norm=False, activation=Activation.GELU, layernorm_embedding=True)
    spec.scale_embeddings = False
    spec.embeddings[0].weight = tensor("embeddings.word_embeddings.weight")
    one_segment = tensor("embeddings.token_type_embeddings.weight")[0]
    spec.position_encodings.encodings = tensor("embeddings.position_embeddings.weight") + one_segment
    norm(spec.layernorm_embedding, "embeddings")
    for number, layer in enumerate(spec.layer):
        at = f"encoder.layer.{number}"
        linear(layer.self_attention.linear[0], *(f"{at}.attention.self.{x}" for x in ("query", "key", "value")))
        linear(layer.self_attention.linear[1], f"{at}.attention.output.dense")
        norm(layer.self_attention.layer_norm, f"{at}.attention.output")
        linear(layer.ffn.linear_0, f"{at}.intermediate.dense")
        linear(layer.ffn.linear_1, f"{at}.output.dense")
        norm(layer.ffn.layer_norm, f"{at}.output")
    return spec
