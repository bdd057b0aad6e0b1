"""The check's teacher: a small left-to-right model that scores finished drafts in one pass."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from torch import Tensor

from core.device import uses_int8
from core.errors import ModelUnavailable
from core.hub import locate
from core.model.backbone import SAMPLE
from core.model.int8 import quantize
from core.model.tensors import pad

PROMPT = "summarize: "
_STOP = re.compile(r" ?\.$")  # In the summaries that T5 learnt from, a space stands before it.


class Judge:
    def __init__(self, name: str) -> None:
        from transformers import AutoModelForSeq2SeqLM, AutoTokenizer  # slow, and only for this
        from transformers.utils import logging

        logging.disable_progress_bar()
        found = locate(name)
        try:
            self.tokenizer: Any = AutoTokenizer.from_pretrained(found)
            self.model: Any = AutoModelForSeq2SeqLM.from_pretrained(found, use_safetensors=True)
        except OSError as error:
            raise ModelUnavailable(
                f"The check's model {name} could not be loaded. Its first use needs a connection"
                " to huggingface.co."
            ) from error
        self.model.eval().requires_grad_(False)
        if found != name and uses_int8():
            quantize(self.model, lambda: self.scores([SAMPLE], [SAMPLE]))

    def scores(self, sources: Sequence[str], drafts: Sequence[str]) -> list[float]:
        """For each draft, the log-probability of its least likely piece, given its source.

        A broken sentence nearly always has one very unlikely piece, which a mean would hide.
        """
        read = self._encode([PROMPT + source for source in sources])
        ids = self._encode([_STOP.sub(" .", draft) for draft in drafts])
        before = self.model.prepare_decoder_input_ids_from_labels(ids)
        mask = read != self.tokenizer.pad_token_id
        logits = self.model(read, mask, decoder_input_ids=before, use_cache=False).logits
        chosen = logits.gather(2, ids[..., None])[..., 0]
        # T5 opens a sentence in lower case, so the first piece counts in its likelier case.
        lower = self._encode([draft[:1].lower() + draft[1:] for draft in drafts])[:, :1]
        chosen[:, :1] = chosen[:, :1].maximum(logits[:, 0].gather(1, lower))
        logs = chosen - logits.logsumexp(-1)
        # It would rather go on to another sentence than stop, so the end of the text isn't scored.
        special = ids.new_tensor(self.tokenizer.all_special_ids)
        return logs.masked_fill((ids[..., None] == special).any(-1), 0).amin(1).tolist()

    def _encode(self, texts: list[str]) -> Tensor:
        rows = self.tokenizer.backend_tokenizer.encode_batch_fast(texts)
        return pad([np.array(r.ids) for r in rows], self.model.device, self.tokenizer.pad_token_id)


@cache
def load_judge(name: str) -> Judge:
    return Judge(name)
