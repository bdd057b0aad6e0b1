"""The page: its tabs, its API routes and its server."""

import os
from collections.abc import Iterable
from urllib.request import getproxies

import gradio as gr
import htpy as h
from gradio.components.plot import PlotData

from app.assets import stylesheets
from app.player.web import PLAYER_STYLES
from app.server import models, queues, routes, scripts
from app.server.sessions import KEEP_SECONDS, forget_regularly
from app.server.sharing import add_sharing
from app.tabs.compare import calls as compare
from app.tabs.inspect import calls as inspect
from app.tabs.learn.tab import learn_tab
from app.tabs.results import calls as results
from app.tabs.summarize import calls as summarize
from app.tabs.summarize.examples import EXAMPLES
from app.tabs.widgets import Call, scripted
from core.errors import InputError
from core.io.files import MAX_FILE_BYTES
from core.paths import ASSETS

MASTHEAD = h.header[
    h.h1["EditKSum"], h.p["Watch an article’s keywords being edited into its summary."]
]
TAB_STYLES = stylesheets(
    *PLAYER_STYLES,
    *(f"{name}/{name}.css" for name in ("summarize", "learn", "compare", "inspect", "results")),
)
# The system's fonts, and the page's colour while it loads. page.css sets Gradio's other colours.
THEME = gr.themes.Base(primary_hue="slate", font=["system-ui"], font_mono=["monospace"]).set(
    body_background_fill="#f3f4f7", body_background_fill_dark="#0c0f16"
)
FIRST_PAGE_SECONDS = 3  # left to the first visit, which importing torch would slow
MAX_SESSIONS = 1000  # past this, the one that has been idle longest is dropped
MAX_REQUEST_BYTES = 2 * MAX_FILE_BYTES  # a tab sends a file in base64


def build_page() -> gr.Blocks:
    """Loads no model: the page opens on recorded traces."""
    with gr.Blocks(
        title="EditKSum",
        analytics_enabled=False,
        fill_width=True,
        delete_cache=(KEEP_SECONDS, KEEP_SECONDS),  # how often to look, and how old to delete
    ) as page:
        gr.HTML(str(MASTHEAD), elem_id="masthead", js_on_load=None, head=str(TAB_STYLES))
        with gr.Tabs() as tabs:
            with gr.Tab("Summarize", id="summarize"):
                scripted("summarize", "summarize/workbench.js", summarize.CALLS, summarize.about())
            with gr.Tab("Learn", id="learn"):
                learn_tab()
            _charted_tab("compare", "workbench.js", compare.CALLS)
            _charted_tab("inspect", "inspector.js", inspect.CALLS)
            _charted_tab("results", "results.js", [results.opening])
        add_sharing(page, tabs)
        routes.add_routes()
        # Told which Space it is in, Gradio's page adds a header with fonts from other hosts.
        page.space_id = None
    _set_queue(page)
    return page


def _charted_tab(name: str, module: str, calls: list[Call]) -> None:
    """A tab with an unseen plot. Gradio loads plotly.js for that, and the script draws with it."""
    with gr.Tab(name.title(), id=name):
        scripted(name, f"{name}/{module}", calls)
        gr.Plot(PlotData(type="plotly", plot='{"data": [], "layout": {}}'), elem_classes="unseen")


def _set_queue(page: gr.Blocks) -> None:
    # Gradio logs its events in memory, and after each one spends milliseconds on their statistics.
    os.environ.setdefault("GRADIO_ANALYTICS_MAX_EVENTS", "1")
    os.environ.setdefault("GRADIO_ANALYTICS_CACHE_FREQUENCY", str(10**9))
    # Left to itself, it lets one request wait on ZeroGPU, and any number elsewhere.
    page.queue(max_size=queues.THREADS, api_open=False)
    # Its polls, a thousand a second, would take a tenth of a core. The page has no `gr.Progress`.
    page._queue.sleep_when_free = 0.01
    page._queue.progress_update_sleep_when_free = 1


def _reach_directly(host: str) -> None:
    """Gradio calls its own server as it starts, which must not go through HTTP_PROXY."""
    if (proxies := getproxies()).keys() & {"http", "all"}:
        direct = [proxies.get("no"), "localhost", host.strip("[]")]
        os.environ["no_proxy"] = ",".join(filter(None, direct))  # noqa: SIM112 (this case wins)


def launch(
    host: str | None = None,
    port: int | None = None,
    page: gr.Blocks | None = None,
    ready: Iterable[str] = (EXAMPLES[0].model,),
) -> gr.Blocks:
    """Start serving, and return at once. The models to have `ready` load meanwhile.

    Without a host or port, Gradio takes GRADIO_SERVER_NAME and GRADIO_SERVER_PORT, which a
    Space sets, or else localhost and the first free port from 7860.
    """
    page = page or build_page()
    _reach_directly(host or os.environ.get("GRADIO_SERVER_NAME", "127.0.0.1"))
    try:
        page.launch(
            server_name=host,
            server_port=port,
            theme=THEME,
            css_paths=ASSETS / "shared" / "page.css",
            favicon_path=ASSETS / "shared" / "favicon.svg",
            footer_links=["api"],
            max_file_size=MAX_FILE_BYTES,
            # An older FastAPI ignores the limit.
            app_kwargs={"max_body_size": MAX_REQUEST_BYTES, "routes": [scripts.ROUTE]},
            max_threads=queues.THREADS,
            state_session_capacity=MAX_SESSIONS,
            share=False,  # in Colab, Gradio would open a public tunnel
            run_history=False,
            enable_monitoring=False,
            ssr_mode=False,
            prevent_thread_lock=True,
        )
    except OSError as error:
        address = f"{host or 'this host'}, port {port or 'default'}"
        raise InputError(f"Can't listen on {address}: try another host or port.") from error
    forget_regularly(page)
    models.load_in_background(*ready, after=FIRST_PAGE_SECONDS)
    return page
