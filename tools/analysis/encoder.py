"""Texts to unit vectors, in any of the supported languages."""

import os
import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import islice

import numpy as np

from tools.analysis.models import model_folder

WIDTH = 384
WINDOW = 126  # the model's limit in word pieces; a longer text is the mean of its windows
BATCH_PIECES = 512
REMEMBERED = 20_000  # 15 MB of vectors: what a few studies read
START, END = 0, 2
WORKERS = min(8, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)

_loading = threading.Lock()


class Encoder:
    def __init__(self) -> None:
        import ctranslate2
        from tokenizers import Tokenizer

        folder = model_folder()
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        self.piece_vectors = np.load(folder / "pieces.npy", mmap_mode="r")
        self._model = ctranslate2.Encoder(str(folder), compute_type="int8", inter_threads=WORKERS, intra_threads=1)
        self._known: dict[str, np.ndarray] = {}
        self._remembering = threading.Lock()

    def pieces(self, texts: Sequence[str]) -> list[list[int]]:
        # Lower case, since the model reads SHOUTING badly; the tokenizer refuses lone surrogates.
        plain = [text.lower().encode(errors="ignore").decode() for text in texts]
        encoded = self.tokenizer.encode_batch(plain, add_special_tokens=False, padding=None, truncation=None)
        return [one.ids for one in encoded]

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        with self._remembering:
            vectors = {text: self._known[text] for text in texts if text in self._known}
        new = [text for text in dict.fromkeys(texts) if text not in vectors]
        vectors.update(zip(new, map(np.copy, self._encode(new)), strict=True))
        with self._remembering:
            self._known.update(vectors)
            for oldest in list(islice(self._known, max(0, len(self._known) - REMEMBERED))):
                del self._known[oldest]
        return np.array([vectors[text] for text in texts], np.float32).reshape(-1, WIDTH)

    def _encode(self, texts: list[str]) -> np.ndarray:
        sums = np.zeros((len(texts), WIDTH), np.float32)
        batches = list(_batches(self.pieces(texts)))
        with ThreadPoolExecutor(WORKERS) as pool:
            for (owners, _), pooled in zip(batches, pool.map(self._pool, [rows for _, rows in batches]), strict=True):
                np.add.at(sums, owners, pooled.astype(np.float32))
        return unit(sums).astype(np.float16)

    def _pool(self, rows: list[list[int]]) -> np.ndarray:
        pooled: np.ndarray = np.asarray(self._model.forward_batch(rows).last_hidden_state).sum(axis=1)
        return pooled


def _batches(pieces: list[list[int]]) -> Iterator[tuple[list[int], list[list[int]]]]:
    """Rows of one length only: with no padding, a text's vector cannot depend on its neighbours."""
    by_length = defaultdict(list)
    for owner, ids in enumerate(pieces):
        for start in range(0, max(1, len(ids)), WINDOW):
            row = [START, *ids[start : start + WINDOW], END]
            by_length[len(row)].append((owner, row))
    for length, rows in sorted(by_length.items()):
        size = BATCH_PIECES // length
        for start in range(0, len(rows), size):
            batch = rows[start : start + size]
            yield [owner for owner, _ in batch], [row for _, row in batch]


_load = cache(Encoder)


def encoder() -> Encoder:
    with _loading:
        return _load()


def embed(texts: Sequence[str]) -> np.ndarray:
    """One unit vector a text. Vectors are remembered, so a second call for a text is free."""
    return encoder().embed(texts)


def unit(vectors: np.ndarray) -> np.ndarray:
    scaled: np.ndarray = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled
