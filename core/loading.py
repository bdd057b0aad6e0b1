"""The one lock under which transformers is first imported and any model is loaded.

Neither is thread-safe: the package swaps its own module while it is imported, and
`from_pretrained` patches torch for as long as it runs.
"""

import threading
from collections.abc import Callable
from functools import cache
from typing import TypeVar

LOADING = threading.RLock()

Model = TypeVar("Model")


def load_once(
    load: Callable[..., Model], fetch: Callable[..., object] = lambda *key: None
) -> Callable[..., Model]:
    """Call `load` once for each key, under a lock. A model that is loaded needs no lock.

    `fetch` downloads what it needs first, outside the lock, so that a slow one holds nobody up.
    """
    once = cache(load)  # for the threads that were already waiting

    @cache
    def get(*key: object) -> Model:
        fetch(*key)
        with LOADING:
            return once(*key)

    return get


def hide_loading_bars() -> None:
    """Hides transformers' progress bars. Its own switch would also hide those of downloads."""
    from transformers.utils import logging

    logging.set_tqdm_hook(lambda bar, args, options: bar(*args, **options | {"disable": True}))
