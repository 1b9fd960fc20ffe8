"""The `sidelight` command's arguments. Each command loads its work only when run, so that `--help` is quick."""

import io
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from native_host import __version__, logs, startup
from native_host.cli import arguments
from native_host.errors import PageRangeError
from native_host.page_ranges import parse_ranges
from native_host.source import ReadOptions
from ocr.blocks import Engine

app = typer.Typer(no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
config = typer.Typer(no_args_is_help=True, help="Show and change settings.")
models = typer.Typer(help="List, fetch and choose local models.")
cache = typer.Typer(no_args_is_help=True, help="Manage the pages that are kept from PDFs, pictures and the web.")
app.add_typer(cache, name="cache")
app.add_typer(config, name="config")
history = typer.Typer(help="List, search, export and delete conversations and the library.")
app.add_typer(history, name="history")
app.add_typer(models, name="models")

SourceName = Annotated[str, typer.Argument(metavar="SOURCE", help="A file or an http(s) URL.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one line of JSON for each result.")]
PackOnly = Annotated[bool, typer.Option("--pack", help="Print what the model would see, without calling it.")]
Password = Annotated[str | None, typer.Option(help="The password of a locked PDF.")]
NoCache = Annotated[bool, typer.Option("--no-cache", help="Use no cache, and keep nothing on disk.")]
Verbose = Annotated[bool, typer.Option("--verbose", help="Show a search's queries, ranks and fetches.")]
InLibrary = Annotated[bool, typer.Option("--library", help="The library's documents instead, by title and address.")]
ModelName = Annotated[str, typer.Argument(help="A catalogue name, OWNER/REPOSITORY[:QUANTISATION] or FILE.gguf.")]


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"sidelight {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Summaries and cited answers from a model on your own machine."""


@app.command()
def setup(
    model: Annotated[str | None, typer.Option(help="A catalogue name, a hub repository or FILE.gguf.")] = None,
    user_data_dir: Annotated[Path | None, typer.Option(help="Register only with this browser profile folder.")] = None,
    extension_id: Annotated[str | None, typer.Option(help="Also accept the extension from a store, by its id.")] = None,
) -> None:
    """Fetch a model, register the host and prepare the extension."""
    from manifest_installer import checked_id
    from native_host.cli import installing, running

    try:
        store_id = None if extension_id is None else checked_id(extension_id)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--extension-id") from error
    running.run(installing.setup(model, user_data_dir, store_id))


@app.command()
def doctor(as_json: AsJson = False) -> None:
    """Check each link from browser to model, and name the fix."""
    from native_host.cli import installing, running

    running.run(installing.doctor(as_json))


@app.command()
def uninstall() -> None:
    """Remove the host's registration and the extension's folder."""
    from native_host.cli import installing, running

    running.run(installing.uninstall())


@app.command()
def zip_extension(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="Save the zip here.")] = Path(),
) -> None:
    """Zip the extension for the Chrome Web Store."""
    from native_host.cli import installing, running

    running.run(installing.zip_extension(output))


@app.command("ocr", hidden=True)
@app.command()
def read(
    sources: Annotated[list[str], typer.Argument(metavar="SOURCE...", help="Files or http(s) URLs.")],
    as_json: AsJson = False,
    everything: Annotated[bool, typer.Option("--all", help="Add what lies outside the main content.")] = False,
    no_cache: NoCache = False,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="DIR", help="Save .md files here.")] = None,
    engine: Annotated[Engine, typer.Option(help="How to read a PDF or picture.")] = "auto",
    pages: Annotated[str | None, typer.Option(help="Pages of a PDF, such as 1-3,7.")] = None,
    password: Password = None,
) -> None:
    """Convert sources to Markdown."""
    from native_host.cli import reading, running

    try:
        options = ReadOptions(parse_ranges(pages or ""), password, not no_cache, engine)
    except PageRangeError as error:
        raise typer.BadParameter(str(error), param_hint="--pages") from error
    running.run(reading.read(sources, options, everything=everything, as_json=as_json, folder=output))


@app.command()
def summarize(
    source: SourceName,
    as_json: AsJson = False,
    length: Annotated[
        Literal["line", "points", "sections", "everything"] | None,
        typer.Option(help="`everything` is `sections` with the model reading all."),
    ] = None,
    password: Password = None,
    no_cache: NoCache = False,
) -> None:
    """Summarise a source, with citations."""
    from native_host.cli import answering, running

    running.run(answering.summarize(source, ReadOptions((), password, not no_cache), length, as_json=as_json))


@app.command()
def ask(
    source: SourceName,
    question: Annotated[str, typer.Argument(help="The question, or - for one a line from standard input.")],
    as_json: AsJson = False,
    pack: PackOnly = False,
    everything: Annotated[bool, typer.Option("--everything", help="Have the model read the whole source.")] = False,
    anyway: Annotated[bool, typer.Option("--anyway", help="Let the model use its own knowledge.")] = False,
    password: Password = None,
    no_cache: NoCache = False,
) -> None:
    """Answer a question about a source, with citations."""
    from native_host.cli import answering, running
    from native_host.jobs.answering.question import Question

    if not question.strip():
        raise typer.BadParameter("the question is empty")
    if everything and anyway:
        raise typer.BadParameter("choose one of --everything and --anyway")
    texts = running.input_lines() if question == "-" else [question]
    questions = (Question(text, mode="everything" if everything else "anyway" if anyway else "auto") for text in texts)
    running.run(
        answering.ask(source, ReadOptions((), password, not no_cache), questions, as_json=as_json, pack_only=pack)
    )


@app.command()
def search(
    question: Annotated[str, typer.Argument(help="The question. What follows ** goes to the model alone.")],
    as_json: AsJson = False,
    pack: PackOnly = False,
    verbose: Verbose = False,
    library: Annotated[bool, typer.Option("--library", help="Search what you have asked about, not the web.")] = False,
) -> None:
    """Answer a question from the web or your library, with citations."""
    from native_host.cli import running

    if not question.strip():
        raise typer.BadParameter("the question is empty")
    if library:
        from native_host.cli.history import search_library

        running.run(search_library(question, as_json=as_json, pack_only=pack))
        return
    from native_host.cli import searching

    running.run(searching.search(question, as_json=as_json, pack_only=pack, verbose=verbose))


@app.command()
def chat(
    sources: Annotated[list[str] | None, typer.Argument(metavar="[SOURCE]...", help="Files or http(s) URLs.")] = None,
    password: Password = None,
    no_cache: NoCache = False,
    verbose: Verbose = False,
) -> None:
    """Hold a conversation: about sources, with web searches, or with the model alone."""
    from native_host.cli import chatting

    chatting.chat(sources or [], ReadOptions((), password, not no_cache), verbose=verbose)


@app.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="The loopback port; 0 for any free one.")] = 7431,
    token: Annotated[bool, typer.Option("--token", help="Print the token that clients need, and exit.")] = False,
) -> None:
    """Offer reading, answers and search to other programs, over HTTP."""
    from native_host.cli import running
    from native_host.service import server

    running.run(server.serve(port, token_only=token))


@config.command("get")
def config_get(key: Annotated[str | None, typer.Argument(help="Leave out to list every setting.")] = None) -> None:
    """Print a setting."""
    from native_host.cli import configuring

    configuring.show(key)


@config.command("set", context_settings={"ignore_unknown_options": True})
def config_set(
    key: str, value: Annotated[str | None, typer.Argument(help="Leave out for the default; - to be asked.")] = None
) -> None:
    """Change a setting."""
    from native_host.cli import configuring

    configuring.change(key, value)


@cache.command("clear")
def cache_clear() -> None:
    """Delete them all."""
    from native_host.cli import reading, running

    running.run(reading.clear_cache())


@history.callback(invoke_without_command=True)
def _history(context: typer.Context, as_json: AsJson = False, library: InLibrary = False) -> None:
    if not context.invoked_subcommand:
        history_list(as_json, library)
    elif as_json or library:
        raise typer.BadParameter(f"put the options after `{context.invoked_subcommand}`")


@history.command("list")
def history_list(as_json: AsJson = False, library: InLibrary = False) -> None:
    """List conversations, newest first."""
    history_search([], as_json, library)


@history.command("search")
def history_search(words: list[str], as_json: AsJson = False, library: InLibrary = False) -> None:
    """List the conversations that hold all of the words."""
    from native_host.cli import history, running

    running.run(history.show_list(" ".join(words), library=library, as_json=as_json))


@history.command("export")
@history.command("show")
def history_show(
    name: Annotated[str, typer.Argument(metavar="ID|SOURCE", help="A conversation, or a source for its latest.")],
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="DIR", help="Save a .md file here.")] = None,
    as_json: AsJson = False,
) -> None:
    """Print a conversation as Markdown, with its sources."""
    from native_host.cli import history, running

    running.run(history.show(name, output, as_json=as_json))


@history.command("delete")
def history_delete(
    name: Annotated[str | None, typer.Argument(metavar="[ID|SOURCE]", help="A conversation, or a source.")] = None,
    site: Annotated[str | None, typer.Option(help="Everything from this site and its subdomains.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="All conversations, the library and the caches.")] = False,
    keep_library: Annotated[bool, typer.Option("--keep-library", help="Delete only conversations.")] = False,
    as_json: AsJson = False,
) -> None:
    """Delete conversations and library documents, leaving no trace of their text."""
    from native_host.cli import history, running

    if [bool(name), bool(site), everything].count(True) != 1:
        raise typer.BadParameter("give one of a conversation's id, a source, --site and --all")
    if site and keep_library:
        raise typer.BadParameter("--keep-library goes with a conversation's id, or with --all")
    running.run(history.delete(name or None, site or None, keep_library=keep_library, as_json=as_json))


@models.callback(invoke_without_command=True)
def _models(context: typer.Context) -> None:
    if not context.invoked_subcommand:
        models_list()


@models.command("list")
def models_list() -> None:
    """List the catalogue and the models on this machine."""
    from native_host.cli import choosing_models, running

    running.run(choosing_models.show())


@models.command("get")
def models_get(name: ModelName) -> None:
    """Download a model without switching to it."""
    from native_host.cli import choosing_models, running

    running.run(choosing_models.get(name))


@models.command("use")
def models_use(name: ModelName) -> None:
    """Download a model if need be, try it, and switch to it."""
    from native_host.cli import choosing_models, running

    running.run(choosing_models.use(name))


@models.command("upgrade")
def models_upgrade() -> None:
    """Switch to the best catalogue model for this machine."""
    from native_host.cli import choosing_models, running

    running.run(choosing_models.upgrade())


@models.command("remove")
def models_remove(name: ModelName) -> None:
    """Delete a downloaded model."""
    from native_host.cli import choosing_models, running

    running.run(choosing_models.remove(name))


def main() -> None:
    # Windows would use a legacy code page for pipes and files.
    for stream, encoding in ((sys.stdin, "utf-8-sig"), (sys.stdout, "utf-8"), (sys.stderr, "utf-8")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="replace")
    logs.start()
    startup.begin()
    typer.main.get_command(app)(arguments.expanded(sys.argv[1:]), "sidelight")  # `app()` would replace the log's hook
