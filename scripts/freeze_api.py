"""Writes crates/released: a client that names every documented item of the library crates.

Run it on the commit of a release, and `cargo fmt` afterwards. From then on, the client stops
compiling when a change would break the code of that release's users.
"""

import json
import os
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = Any
ROOT = Path(__file__).resolve().parent.parent
CRATES = ["agent", "analysis", "codeobj", "decode", "export", "output", "tracefile", "tracer"]
CRATES = sorted([f"wavelens_{name}" for name in CRATES] + ["wavelens"])
# Other auto traits and the compiler's markers are nothing that a client relies on.
UNPROMISED = {"Freeze", "Unpin", "UnsafeUnpin", "UnwindSafe", "RefUnwindSafe", "Drop"}
UNPROMISED |= {"StructuralPartialEq"}
PRELUDE = {"Option", "Vec", "String", "Box", "Clone", "Copy", "Send", "Sync", "Default", "Sized"}
PRELUDE |= {"Eq", "PartialEq", "Ord", "PartialOrd", "From", "Into", "AsRef", "Fn", "FnMut"}
PRELUDE |= {"FnOnce", "Iterator", "IntoIterator", "ExactSizeIterator", "TryFrom"}


def tagged(value: Json) -> tuple[str, Json]:
    return (value, None) if isinstance(value, str) else next(iter(value.items()))


def angled(parts: list[str]) -> str:
    return f"<{', '.join(parts)}>" if parts else ""


class Crate:
    """The documentation of one crate, and its items written back as Rust."""

    def __init__(self, name: str, public: dict[tuple[str, ...], str]) -> None:
        self.data = json.loads((ROOT / "target/doc" / f"{name}.json").read_text())
        self.public = public
        self.own_type = "Self"
        self.items = list(self.exports(self.item(self.data["root"]), name))
        for path, item in self.items:
            public.setdefault(self.origin(item["id"]), path)

    def item(self, number: int) -> Json:
        return self.data["index"].get(str(number))

    def origin(self, number: int) -> tuple[str, ...]:
        return tuple(self.data["paths"][str(number)]["path"])

    def exports(self, module: Json, prefix: str) -> Iterator[tuple[str, Json]]:
        for item in map(self.item, module["inner"]["module"]["items"]):
            kind, inner = tagged(item["inner"])
            path = f"{prefix}::{inner['name'] if kind == 'use' else item['name']}"
            target = self.item(inner["id"]) if kind == "use" else item
            if target is None:
                yield path, {"id": inner["id"], "inner": {"elsewhere": None}}
            elif "module" in target["inner"]:
                yield from self.exports(target, path)
            else:
                yield path, target

    def path(self, path: Json) -> str:
        origin = self.origin(path["id"])
        if origin in self.public:
            name = self.public[origin]
        elif origin[0].startswith("serde"):
            name = f"serde::{origin[-1]}"
        elif origin[-1] in PRELUDE:
            name = origin[-1]
        else:
            # The standard library defines most items in private modules below the public one.
            module = "sync::atomic" if "atomic" in origin else origin[1]
            name = f"std::{module}::{origin[-1]}"
        return name + self.arguments(path["args"])

    def arguments(self, arguments: Json) -> str:
        if arguments is None:
            return ""
        kind, inner = tagged(arguments)
        if kind == "parenthesized":
            output = f" -> {self.type(inner['output'])}" if inner["output"] else ""
            return f"({', '.join(map(self.type, inner['inputs']))}){output}"
        given = [each.get("lifetime") or self.type(each["type"]) for each in inner["args"]]
        for each in inner["constraints"]:
            if "equality" in each["binding"]:
                given.append(f"{each['name']} = {self.type(each['binding']['equality']['type'])}")
        return angled(given)

    def bounds(self, bounds: Json) -> str:
        def one(bound: Json) -> str:
            kind, inner = tagged(bound)
            if kind == "use":
                return f"use<{', '.join(tagged(each)[1] for each in inner)}>"
            if kind == "outlives":
                return str(inner)
            return ("?" if inner["modifier"] == "maybe" else "") + self.path(inner["trait"])

        return " + ".join(map(one, bounds))

    def type(self, type_: Json) -> str:
        kind, inner = tagged(type_)
        match kind:
            case "resolved_path":
                return self.path(inner)
            case "generic" | "primitive":
                return self.own_type if inner == "Self" else str(inner)
            case "tuple":
                return f"({', '.join(map(self.type, inner))})"
            case "slice":
                return f"[{self.type(inner)}]"
            case "array":
                return f"[{self.type(inner['type'])}; {inner['len']}]"
            case "borrowed_ref":
                marks = f"{inner['lifetime'] or ''} {'mut ' if inner['is_mutable'] else ''}"
                target = self.type(inner["type"])
                return f"&{marks}({target})" if " + " in target else f"&{marks}{target}"
            case "impl_trait":
                return f"impl {self.bounds(inner)}"
            case "dyn_trait":
                return "dyn " + " + ".join(self.path(each["trait"]) for each in inner["traits"])
        raise ValueError(f"a type of the kind {kind} cannot be written yet")

    def parameters(self, generics: Json) -> list[str]:
        def one(parameter: Json) -> str | None:
            kind, inner = tagged(parameter["kind"])
            if kind == "type" and inner["is_synthetic"]:
                return None
            bounds = self.bounds(inner.get("bounds", []))
            return str(parameter["name"]) + (f": {bounds}" if bounds else "")

        return [each for each in map(one, generics["params"]) if each]

    def signature(self, name: str, function: Json, outer: list[str], is_method: bool) -> str:
        """A method's receiver stays `self`; otherwise it becomes the first argument."""
        inputs = [(name, self.type(type_)) for name, type_ in function["sig"]["inputs"]]
        output = f" -> {self.type(function['sig']['output'])}" if function["sig"]["output"] else ""
        parameters = outer + self.parameters(function["generics"])
        if inputs and inputs[0][0] == "self" and not is_method and inputs[0][1].startswith("& "):
            # What the result borrows without saying so, it borrows from the receiver.
            named = re.sub(r"&(?= )", "&'s", output).replace("'_", "'s")
            if named != output or ("impl" in output and "use<" not in output):
                inputs[0], output = ("self", "&'s" + inputs[0][1][1:]), named
                parameters = ["'s", *parameters]
        parameters.sort(key=lambda parameter: not parameter.startswith("'"))
        listed = (
            f"{'self' if is_method and name == 'self' else f'a{at}'}: {type_}"
            for at, (name, type_) in enumerate(inputs)
        )
        const = "const " if function["header"]["is_const"] else ""
        return f"{const}fn {name}{angled(parameters)}({', '.join(listed)}){output}"

    def call(self, path: str, item: Json, outer: list[str]) -> str:
        function = item["inner"]["function"]
        arguments = ", ".join(f"a{at}" for at in range(len(function["sig"]["inputs"])))
        head = self.signature(f"call_{item['name']}", function, outer, is_method=False)
        return f"{head} {{ {path}({arguments}) }}"

    def pattern(self, path: str, item: Json) -> tuple[str, list[str]]:
        """A pattern for a struct or a variant, and what holds its fields to their types."""
        kind, inner = tagged(tagged(item["inner"])[1]["kind"])
        is_open = "non_exhaustive" in item["attrs"]
        if kind == "tuple":
            numbers, is_open = (
                [each for each in inner if each is not None],
                is_open or None in inner,
            )
        else:
            numbers = inner["fields"] if inner else []
            is_open = is_open or bool(inner and inner["has_stripped_fields"])
        fields = [(each["name"], each["inner"]["struct_field"]) for each in map(self.item, numbers)]
        bound = [f"{name}: f{name}" if name.isdigit() else name for name, _ in fields]
        typed = [
            f"let _: &{self.type(type_)} = {binding.split()[-1]};"
            for binding, (_, type_) in zip(bound, fields, strict=True)
        ]
        return f"{path} {{ {', '.join(bound + ['..'] * is_open)} }}", typed

    def data_type(self, path: str, item: Json) -> Iterator[str]:
        kind, inner = tagged(item["inner"])
        outer = self.parameters(inner["generics"])
        self.own_type = path + angled([each["name"] for each in inner["generics"]["params"]])
        if kind == "struct":
            pattern, typed = self.pattern(path, item)
            body = f"let {pattern} = it; {' '.join(typed)}"
        else:
            variants = map(self.item, inner["variants"])
            patterns = (self.pattern(f"{path}::{each['name']}", each) for each in variants)
            arms = [f"{pattern} => {{ {' '.join(typed)} }}" for pattern, typed in patterns]
            is_open = "non_exhaustive" in item["attrs"] or inner["has_stripped_variants"]
            body = f"match it {{ {' '.join(arms + ['_ => {}'] * is_open)} }}"
        yield f"fn shape{angled(outer)}(it: &{self.own_type}) {{ {body} }}"
        traits = []
        for block in (self.item(each)["inner"]["impl"] for each in inner["impls"]):
            if block["trait"] is None:
                yield from self.members(path, block)
            elif not (block["blanket_impl"] or block["is_negative"]):
                self.own_type = self.type(block["for"])
                name = self.origin(block["trait"]["id"])[-1]
                if name not in UNPROMISED and all(each[0] == "'" for each in outer):
                    traits.append((self.own_type, self.path(block["trait"])))
        by_type: dict[str, list[str]] = {}
        for type_, trait in traits:
            type_, trait = (re.sub(r"'\w+", "'static", each) for each in (type_, trait))
            by_type.setdefault(type_.replace("& ", "&'static "), []).append(trait)
        if by_type:
            bounds = ", ".join(f"{type_}: {' + '.join(all)}" for type_, all in by_type.items())
            yield f"fn traits() where {bounds} {{}}"

    def members(self, path: str, block: Json) -> Iterator[str]:
        self.own_type = self.type(block["for"])
        outer = self.parameters(block["generics"])
        if "'_" in self.own_type:
            self.own_type, outer = self.own_type.replace("'_", "'o"), ["'o", *outer]
        for member in map(self.item, block["items"]):
            yield from self.client(f"{path}::{member['name']}", member, outer)

    def implementation(self, trait: str, methods: list[Json]) -> str:
        heads = (self.signature(it["name"], it["inner"]["function"], [], True) for it in methods)
        bodies = " ".join(f"{head} {{ unimplemented!() }}" for head in heads)
        return f"const _: () = {{ struct Own; impl {trait} for Own {{ {bodies} }} }};"

    def client(self, path: str, item: Json, outer: list[str]) -> Iterator[str]:
        kind, inner = tagged(item["inner"])
        match kind:
            case "struct" | "enum":
                yield f"const _: () = {{ {' '.join(self.data_type(path, item))} }};"
            case "function" if self.own_type == "Self":
                yield f"const _: () = {{ {self.call(path, item, outer)} }};"
            case "function":
                yield self.call(path, item, outer)
            case "constant" | "assoc_const":
                yield f"const _: {self.type(inner['type'])} = {path};"
            case "trait":
                methods = list(map(self.item, inner["items"]))
                required = [each for each in methods if not each["inner"]["function"]["has_body"]]
                yield from (self.implementation(path, some) for some in (methods, required))
            case _:
                yield f"use {path} as _;"

    def write(self, file: Path) -> None:
        lines: list[str] = []
        for path, item in self.items:
            self.own_type = "Self"
            lines += self.client(path, item, [])
        file.write_text("\n".join(lines) + "\n")


def main() -> None:
    flags = {"RUSTC_BOOTSTRAP": "1", "RUSTDOCFLAGS": "-Z unstable-options --output-format json"}
    command = [
        "cargo",
        "doc",
        "--workspace",
        "--exclude",
        "wavelens-released",
        "--no-deps",
        "--lib",
    ]
    subprocess.run(command, cwd=ROOT, env=os.environ | flags, check=True)
    public: dict[tuple[str, ...], str] = {}
    crates = {name: Crate(name, public) for name in CRATES}
    for name, crate in crates.items():
        crate.write(ROOT / "crates/released/src" / f"{name.removeprefix('wavelens_')}.rs")


if __name__ == "__main__":
    main()
