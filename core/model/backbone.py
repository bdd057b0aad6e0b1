"""The frozen backbone: a text of any length in, one vector a word out."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from core.device import keep_freed_memory, uses_int8
from core.editing.draft import TAIL
from core.hub import locate
from core.model.int8 import quantize
from core.model.pretrained import read_other, read_pinned
from core.model.t5 import PROMPT, T5Encoder
from core.text.words import fold, is_mark

MAX_PIECES = 12  # of one word; the rest of a long address or code adds nothing
PIECES_AT_ONCE = 1536
# What int8 is scaled to. The large inputs are the same in any language.
SAMPLE = (
    "Maria Keller , 54 , was n't at the Oslo hearing on Friday . \" We lost $ 3.2 million , and"
    ' nobody told us why , " her lawyer said after it ended .'
)
# The special pieces that a model may have, each with its role.
_ROLES = {"[CLS]": "cls", "[SEP]": "sep", "[UNK]": "unk", "[MASK]": "mask"}
_ROLES |= {"<s>": "cls", "</s>": "sep", "<unk>": "unk", "<mask>": "mask"}


class Backbone:
    """The first `depth` layers of a frozen BERT-family model or T5 encoder.

    A `masked_lm` is a DistilBERT that keeps its head, which predicts the word behind a mask.
    """

    def __init__(self, name: str, depth: int, masked_lm: bool = False) -> None:
        keep_freed_memory()
        pinned = (folder := locate(name)) != name
        found = read_pinned(Path(folder), depth) if pinned else read_other(name, depth, masked_lm)
        self.model, self.tokenizer = found
        self.name, self.embeddings, self.layers = name, self.model.embeddings, self.model.layers
        self.lower_case = getattr(self.tokenizer.normalizer, "lowercase", False)
        added = self.tokenizer.get_added_tokens_decoder().items()
        self.special = {_ROLES[piece.content]: i for i, piece in added if piece.content in _ROLES}
        self.tokenizer.no_padding()
        self._pieces_of = lru_cache(maxsize=50_000)(self._split)
        prompted = isinstance(self.model, T5Encoder)
        self.opening = self._split(PROMPT) if prompted else [self.special["cls"]]
        self.width: int = self.table.shape[1]
        self.int8 = pinned and uses_int8()  # Only for these is its cost known.
        if self.int8:
            quantize(self.model, lambda: self.encode([SAMPLE.split()], [len(self.layers)], 256))

    @property
    def table(self) -> Tensor:
        """The pieces' embeddings, (pieces, width)."""
        return self.embeddings.word_embeddings.weight

    @property
    def device(self) -> torch.device:
        return self.table.device

    @property
    def special_ids(self) -> list[int]:
        """[CLS], [SEP] and [MASK]: a draft's begin, its end and a placeholder."""
        return [self.special[role] for role in ("cls", "sep", "mask")]

    def pieces(self, words: Sequence[str]) -> list[list[int]]:
        """Each word's subword ids; never none."""
        return [self._pieces_of(word) for word in words]

    def _split(self, word: str) -> list[int]:
        t5_mark = isinstance(self.model, T5Encoder) and is_mark(word)
        spelled = fold(word) if self.lower_case or t5_mark else word
        if word.startswith(TAIL):  # After a letter, WordPiece reads it as the rest of a word.
            return self._split(word.replace(TAIL, "a"))[1:] or [self.special["unk"]]
        ids = self.tokenizer.encode(spelled, add_special_tokens=False).ids
        if t5_mark:  # It would take a piece for the space before the mark, which prose lacks.
            ids = ids[-1:]
        return ids[:MAX_PIECES] or [self.special["unk"]]

    def knows(self, word: str) -> bool:
        """Whether the vocabulary has the word whole."""
        return len(self.pieces([word])[0]) == 1

    @torch.no_grad()
    def embed(self, words: Sequence[str]) -> Tensor:
        """Context-free vectors, (words, width): the mean of each word's piece embeddings."""
        if not words:
            return self.table.new_zeros(0, self.width)
        flat, offsets = self.bags(self.pieces(words))
        return F.embedding_bag(flat, self.table, offsets)

    def logits(self, predicted: Tensor, words: Sequence[Sequence[int]]) -> Tensor:
        """A masked LM's, (masks, words), from `model.predict`: the mean of each word's pieces'."""
        flat, offsets = self.bags(words)
        biases = F.embedding_bag(flat, self.model.biases[:, None], offsets).T
        return (predicted @ F.embedding_bag(flat, self.table, offsets).T).float() + biases

    def add_positions(self, tokens: Tensor) -> Tensor:
        """Token embeddings, (batch, tokens, width), as the first layer takes them."""
        positions = self.embeddings.position_embeddings.weight
        order = torch.arange(tokens.shape[1], device=tokens.device) % len(positions)
        return self.embeddings.LayerNorm(tokens + positions[order])

    def encode(
        self,
        texts: Sequence[Sequence[str]],
        layers: Sequence[int],
        window: int,
        adapters: Sequence[nn.Module] = (),
    ) -> list[Tensor]:
        """For each list of words, the states of `layers` side by side: (words, layers × width).

        A text longer than `window` pieces is read in overlapping windows, and each piece
        takes its state from the window in which it stands farthest from an edge.
        `adapters` follow the top layers, one each.
        """
        bags = [self.bags(self.pieces(words)) for words in texts]
        plans = [plan_windows(len(flat), window - len(self.opening) - 1) for flat, _ in bags]
        windows = [
            flat[start : start + size]
            for (flat, _), (size, starts) in zip(bags, plans, strict=True)
            for start in starts
        ]
        states, encoded = iter(self._read(windows, layers, adapters)), []
        for (flat, offsets), (size, starts) in zip(bags, plans, strict=True):
            seams = [(a + size + b) // 2 for a, b in pairwise(starts)]
            owned = zip(starts, [0, *seams], [*seams, len(flat)], strict=True)
            joined = torch.cat([next(states)[lo - at : hi - at] for at, lo, hi in owned])
            every = torch.arange(len(flat), device=self.device)
            encoded.append(F.embedding_bag(every, joined.float(), offsets))
        return encoded

    def _read(
        self, windows: Sequence[Tensor], layers: Sequence[int], adapters: Sequence[nn.Module]
    ) -> list[Tensor]:
        """Each window's states, computed in batches of about one length."""
        first = torch.tensor(self.opening, device=self.device)
        last = torch.tensor([self.special["sep"]], device=self.device)
        waiting = sorted(range(len(windows)), key=lambda i: -len(windows[i]))
        states: dict[int, Tensor] = {}
        while waiting:
            count = max(1, PIECES_AT_ONCE // len(windows[waiting[0]]))
            batch, waiting = waiting[:count], waiting[count:]
            rows = [torch.cat([first, windows[i], last]) for i in batch]
            ids = nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=-1)
            mask = (ids >= 0)[:, None, None] if len(rows[-1]) < len(rows[0]) else None
            kept = self._run(ids.clamp_min(0), mask, layers, adapters)
            states |= dict(zip(batch, torch.cat(kept, -1)[:, len(first) :], strict=True))
        return [states[i] for i in range(len(windows))]

    def _run(
        self, ids: Tensor, mask: Tensor | None, layers: Sequence[int], adapters: Sequence[nn.Module]
    ) -> list[Tensor]:
        if isinstance(self.model, T5Encoder):
            return self.model(ids, mask, layers)
        hidden, kept = self.embeddings(input_ids=ids), []
        for depth, layer in enumerate(self.layers[: max(layers)]):
            hidden, from_top = layer(hidden, mask), depth - max(layers)
            hidden = adapters[from_top](hidden) if -from_top <= len(adapters) else hidden
            if depth + 1 in layers:
                kept.append(hidden)
        return kept

    def bags(self, pieces: Sequence[Sequence[int]]) -> tuple[Tensor, Tensor]:
        """All the ids in a row, and where each word's begin: the input of `embedding_bag`."""
        flat = torch.tensor([piece for word in pieces for piece in word], device=self.device)
        sizes = torch.tensor([len(word) for word in pieces], device=self.device)
        return flat, sizes.cumsum(0) - sizes


def plan_windows(length: int, limit: int) -> tuple[int, list[int]]:
    """The fewest equal windows of at most `limit` that overlap by an eighth of it."""
    overlap = limit // 8
    count = max(1, math.ceil((length - overlap) / (limit - overlap)))
    size = math.ceil((length + (count - 1) * overlap) / count)
    return size, [i * (length - size) // max(1, count - 1) for i in range(count)]


load_backbone = cache(Backbone)  # Checkpoints that name the same backbone share it.
