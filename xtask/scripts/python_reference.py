"""Prints docs/reference.md from the docstrings of the package."""

import inspect
import re
from collections.abc import Iterator
from typing import Any

import planted

HEAD = """# Python reference

This page is made from the docstrings, by `xtask/scripts/python_reference.py`. [Python](python.md) is the guide."""


def paragraph(text: str) -> str:
    heading, underline, rest = [*text.split("\n", 2), "", ""][:3]
    if re.fullmatch("-+", underline):
        return f"*{heading}*\n\n" + (paragraph(rest) if rest.startswith(">>>") else entries(rest))
    return f"```python\n{text}\n```" if text.startswith(">>>") else text


def entries(text: str) -> str:
    def entry(lines: str) -> str:
        names, _, kind = lines.split("\n")[0].partition(" : ")
        return f"- `{names}`{kind and f' ({kind})'}" + re.sub(r"\n +", " ", "".join(lines.partition("\n")[1:]))

    return "\n".join(map(entry, re.split(r"\n(?=\S)", text)))


def signature(item: Any) -> str:
    parameters = inspect.signature(item).parameters.values()
    return str(inspect.Signature([it.replace(annotation=it.empty) for it in parameters if it.name != "self"]))


def section(name: str, item: Any) -> Iterator[str]:
    yield f"## {name}"
    if inspect.isfunction(item) or hasattr(item, "fit"):
        yield f"```python\nplanted.{name}{signature(item)}\n```"
    yield from map(paragraph, inspect.cleandoc(item.__doc__).split("\n\n"))
    methods = []
    for key, method in inspect.getmembers(item, lambda it: inspect.isfunction(it) or hasattr(it, "__wrapped__")):
        if inspect.isclass(item) and key[0] != "_" and method.__module__.startswith("planted") and method.__doc__:
            methods.append(f"- `{key}{signature(method)}` " + " ".join(method.__doc__.split(">>>")[0].split()))
    yield from ["*Methods*", "\n".join(methods)] if methods else []


def page() -> str:
    items = {name: getattr(planted, name) for name in sorted(planted.__all__, key=str.lower)}
    items |= {
        f"generate.{name}": it
        for name, it in vars(planted.generate).items()
        if name[0] != "_" and inspect.getmodule(it) is planted.generate
    }
    items["cvxpy.PLANTED"] = planted.cvxpy.PLANTED
    own = {name: it for name, it in items.items() if getattr(it, "__module__", "").startswith("planted")}
    return "\n\n".join([HEAD, *(part for name, item in own.items() for part in section(name, item))])


if __name__ == "__main__":
    print(page())
