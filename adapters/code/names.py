"""Judge from a name alone whether it is worth following."""

import re

# Methods and built-ins of the standard libraries, and names that every project has dozens of.
_COMMON = frozenset(
    """
    abs add all and any append apply args array as_ref as_str assert bind bool boolean box build bytes call catch clear
    clone close collect concat console contains context copy count create data date debug decode default delete dict
    done encode endswith entries enumerate equals err error errorf exception exec execute exists expect extend fetch
    filter find first float flush fmt foreach format from get getattr handle handler has hasattr hash hashmap includes
    index indexof info init insert int integer into into_iter is_empty isempty isinstance issubclass item items iter
    join json key keyerror keys len length list load lock log long lower main make map match max min name new next none
    number object open option override parse pop post print printf println process promise property push put query range
    read reduce remove render replace repr request require resolve response result round run runtimeerror save self send
    set setattr setdefault setup size slice some sort sorted split sprintf start startswith staticmethod classmethod
    status stop str stream string stringify strip sum super test text then this to_owned to_string tostring trim true
    false tuple type typeerror unwrap update upper use value valueerror values vec wait warn warning write zip
    api app base client command common config core lib path server types util utils version
    """.split()  # noqa: SIM905
)
_DECLARING = frozenset(
    {"def", "defp", "fn", "fun", "func", "function", "function*", "sub", "macro_rules!"}
    | {"class", "struct", "enum", "trait", "interface", "@interface", "type", "record", "const", "static", "var", "let"}
)
_TYPE = re.compile(r"[\w>\]*&]$")
_TYPED_DECLARATION = re.compile(r"=|\((?:[^;]*+$|.*\{)")
_ANNOTATION = re.compile(r"@\w++(?:\([^()]*+\))?\s|\bpub\(\w++\)")
_KEYWORD_BEFORE = re.compile(
    rf"(?<!\w)(?:{'|'.join(map(re.escape, sorted(_DECLARING)))}|module|object|union|val|define|namespace)$"
    r"|^(?:class|module) [\w:]++$"
    r"|^(?:def|fun|function) .*[.:]$|^func \([^()]*+\)$|^typedef\b|^\}\s*+\**$|\(\*$|^define\(.$|\benum\b.*[{,]$"
    r"|^(?:\w*attr_\w++|\w++_attribute|alias\w*+|define_method|delegate|scope|has_\w++|belongs_to)\b.*:$"
    r"|\b(?:private|protected|public)\b[\w ?\\|]*+\$$"
)
_NAMES_A_TYPE = re.compile(
    r"(?:struct|enum|union) [\w*&;)].*|typedef [\w*].*|\w*+ \(\*\w++\).*|(?:const|static) [\w*&][^=]*+"
)
_TYPES_BEFORE = re.compile(
    r"(?!(?:return|await|new|if|import|from|throw|raise|else|use|using)\b)"
    r"(?!.*\b(?:class|extends|implements|throws|instanceof)\b)\w[\w\s<>\[\],.?*&:~]*+(?<!<)(?<![^:]:)"
)
# An assignment, a member of an enum, a key, the header of a function, or a field in Go.
_AFTER_FIRST_WORD = re.compile(r"$|[=,;{]|:(?![\w:])|\((?!.*\);$)|func\(|[\w*\[][^;(,]*+(?:$|`)")
_ASSIGNS = re.compile(r"(?::[^=]++|\|\|)?=(?![=>~])")
_GUARD = re.compile(
    r"valid|saniti|escape|quote|clean|check|verif|ensure|require|auth|permi|allow|safe|guard|limit|normali|admin|login",
    re.IGNORECASE,
)


def is_common(name: str) -> bool:
    """Return whether a name is too common to search the repository for. It is followed only through imports."""
    return len(name) < 3 or name.lower() in _COMMON or name.startswith("__")


def may_declare(name: str, line: str) -> bool:
    """Return whether a line may declare the name. This cheap filter avoids parsing files that only call it."""
    word = re.search(rf"\b{name}\b", line)
    if not word:
        return False
    before, after = line[: word.start()].strip()[-80:], line[word.end() :].strip()
    if not before or before.endswith("exports."):
        # In C, a name starts its line when the return type is on the line above.
        header = after.endswith("{") or (line.startswith(name) and not after.endswith(";"))
        return after.startswith((":", "=")) or (after.startswith("(") and header)
    if before in ("def self.", "#define", "module", "object", "}") or (before.startswith("func ") and after[:1] == "("):
        return True
    words = before.split()
    typed = _TYPE.search(before) and words[-1] not in ("return", "await", "new", "if", "not", "in", "and", "or")
    return words[-1] in _DECLARING or bool(typed and _TYPED_DECLARATION.match(after))


def may_define(before: str, after: str) -> bool:
    """Return whether a word with this text on each side may be defined there, as anything from a class to a field.

    It passes more than `may_declare`, since a look-up must not miss a definition.
    """
    before, after = _ANNOTATION.sub("", before).strip(), after.lstrip("?!").strip()
    if _NAMES_A_TYPE.fullmatch(f"{before.rpartition(' ')[2].rpartition('(')[2]} {after}"):
        return False
    if _KEYWORD_BEFORE.search(before) or assigns_member(before, after):
        return True
    if not before:
        return _AFTER_FIRST_WORD.match(after) is not None
    if before.endswith("."):
        return _ASSIGNS.match(after) is not None
    return bool(_TYPES_BEFORE.fullmatch(before)) and (not after or after[0] in "(=;:,{[<")


def assigns_member(before: str, after: str) -> bool:
    return before.endswith(("self.", "this.", "this->", "@")) and _ASSIGNS.match(after.strip()) is not None


def is_guard(name: str) -> bool:
    return _GUARD.search(name) is not None
