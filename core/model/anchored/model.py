"""The anchored extractor and editor as one model, on the frozen encoder's own states."""

import numpy as np

from core.editing.draft import Draft
from core.model.anchored.completion import complete
from core.model.anchored.headline import HeadlineEditor
from core.model.anchored.heads import AnchoredEditor
from core.model.anchored.policy import AnchoredPolicy
from core.model.base import Edited, Source, Task
from core.model.config import AnchoredConfig
from core.model.extracting import ExtractingModel
from core.model.selection.chains import Chain
from core.model.selection.keywords import ContentWords
from core.model.selection.sentences import SentencePlan

SELECTORS = {"plans": SentencePlan, "words": ContentWords, "chains": Chain, "headline": Chain}


class AnchoredModel(ExtractingModel):
    config: AnchoredConfig

    def __init__(self, config: AnchoredConfig) -> None:
        super().__init__(config, SELECTORS[config.selection](config))
        editor = HeadlineEditor if config.selection == "headline" else AnchoredEditor
        self.editor = editor(config, self.backbone)

    def edit(self, source: Source, probabilities: np.ndarray, draft: Draft, task: Task) -> Edited:
        edited = super().edit(source, probabilities, draft, task)
        if task.check and self.selector.uses_sentences and edited.run.stop_reason != "max_rounds":
            return edited._replace(run=complete(source.article, edited.run))
        return edited

    def policy(self, source: Source, probabilities: np.ndarray, words: int) -> AnchoredPolicy:
        memory = self.editor.memory([source], [probabilities])
        return AnchoredPolicy(self.editor, self.config, source.article, memory, words)
