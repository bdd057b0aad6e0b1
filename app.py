"""The entry of a Hugging Face Space: builds the page and launches it."""

from app.server import page, zero_gpu
from core.summarizers.catalogue import DEFAULTS

if __name__ == "__main__":
    zero_gpu.prepare()
    demo = page.build_page()  # a Space's hot reload looks for the page under this name
    page.launch(page=demo, ready=DEFAULTS.values()).block_thread()
