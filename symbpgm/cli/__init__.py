"""The `symbpgm` command: arguments, files and exit statuses only."""

import warnings

import click

from symbpgm.cli import bars, course, datasets, models, page, solving
from symbpgm.support import progress
from symbpgm.support.errors import LimitError, SymbpgmError, printable

_BAD_CALL = 2
_LIMIT_REACHED = 3
_INTERRUPTED = 130


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    click.echo(f"warning: {printable(str(message))}", err=True)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        progress.display.set(bars.bar)
        try:
            with warnings.catch_warnings():
                warnings.showwarning = _show_warning
                return super().invoke(ctx)
        except SymbpgmError as error:
            click.echo(f"error: {error}", err=True)
            ctx.exit(_LIMIT_REACHED if isinstance(error, LimitError) else _BAD_CALL)
        except MemoryError:
            click.echo("error: this ran out of memory. Ask a smaller question, or lower the limits.", err=True)
            ctx.exit(_LIMIT_REACHED)
        except KeyboardInterrupt:
            click.echo("\nInterrupted.", err=True)
            ctx.exit(_INTERRUPTED)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="symbpgm")
def main() -> None:
    """Exact answers, worked derivations and homework checking for probabilistic graphical models.

    \b
    Try:
      symbpgm examples
      symbpgm show burglary
      symbpgm solve burglary "P(B=t | J=t, M=t)"

    \b
    Exit status:
      0  done, or the answer is accepted
      1  the answer is wrong or unreadable
      2  the call, the model or the question is bad
      3  a limit was reached, or the check is undecided
    """


for _module in (solving, models, datasets, course, page):
    for _command in vars(_module).values():
        if isinstance(_command, click.Command):
            main.add_command(_command)
