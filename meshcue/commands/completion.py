"""Print a shell's completion script, for example: eval "$(meshcue completion bash)"."""

from argparse import Namespace
from importlib import import_module

from meshcue.client import subcommands
from meshcue.client.flags import Parser
from meshcue.client.printing import Printer
from meshcue.commands import COMMANDS
from meshcue.contract import catalogue

_BASH = """\
_meshcue() {{
  local words=""
  if [ "$COMP_CWORD" -eq 1 ]; then
    words="{commands}"
  elif [[ ${{COMP_WORDS[COMP_CWORD]}} == -* ]]; then
    case ${{COMP_WORDS[1]}} in
{flags}
    esac
  else
    case "${{COMP_WORDS[1]}} ${{COMP_WORDS[COMP_CWORD-1]}}" in
{choices}
    esac
  fi
  COMPREPLY=($(compgen -W "$words" -- "${{COMP_WORDS[COMP_CWORD]}}"))
}}
complete -o default -F _meshcue meshcue"""
_ZSH_PREAMBLE = "autoload -Uz compinit bashcompinit\n(( $+functions[compdef] )) || compinit\nbashcompinit\n"


def parser() -> Parser:
    made = Parser("completion", __doc__)
    made.add_argument("shell", choices=("bash", "zsh", "fish"))
    return made


def run(options: Namespace, printer: Printer) -> None:
    shell = options.shell
    parsers = {name: import_module(f"meshcue.commands.{name}").parser() for name in COMMANDS}
    parsers |= {name: subcommands.parser_of(name) for name in catalogue.NAMES}
    offered = {name: made.options() for name, made in parsers.items()}
    print(_fish(offered) if shell == "fish" else _ZSH_PREAMBLE * (shell == "zsh") + _bash(offered))


def _bash(options: dict[str, dict[str, list[str]]]) -> str:
    flags = [f'      {name}) words="{" ".join(filter(None, own))}" ;;' for name, own in options.items()]
    choices = [
        f'      "{name} {flag or name}") words="{" ".join(values)}" ;;'
        for name, own in options.items()
        for flag, values in own.items()
        if values
    ]
    return _BASH.format(commands=" ".join(options), flags="\n".join(flags), choices="\n".join(choices))


def _fish(options: dict[str, dict[str, list[str]]]) -> str:
    lines = [f"complete -c meshcue -f -n __fish_use_subcommand -a '{' '.join(options)}'"]
    for name, own in options.items():
        for flag, values in own.items():
            parts = [f"-l {flag[2:]}" if flag else "", f"-x -a '{' '.join(values)}'" if values else ""]
            if any(parts):
                lines.append(
                    " ".join([f"complete -c meshcue -n '__fish_seen_subcommand_from {name}'", *filter(None, parts)])
                )
    return "\n".join(lines)
