"""The node types of each tree-sitter grammar. To add a language, add an entry."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from lensgate.domain.binary import extension

LAST_CHILD = "*"


@dataclass(frozen=True, eq=False)
class Grammar:
    loader: str
    """`module:function`, imported when the first such file is parsed."""
    functions: frozenset[str]
    types: frozenset[str]
    values: frozenset[str]
    """These count outside functions, or anywhere if they hold a function."""
    lambdas: frozenset[str]
    wrappers: Mapping[str, str | None] = field(default_factory=dict)
    """Nodes that belong to the definition inside them, with the field that holds it (None: the first child)."""
    prefixes: frozenset[str] = frozenset()
    """Nodes that belong to the definition that follows them."""
    name_fields: tuple[str, ...] = ("name",)
    """Followed from a definition, for as long as one applies, to reach its name."""
    name_holders: frozenset[str] = frozenset()
    """Nodes that lead to a name through a child that has no field."""
    names: frozenset[str] = frozenset()
    """Nodes that are names, besides identifiers."""
    opening: str = ""
    """A file without this text holds nothing that the grammar reads as code."""


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_PYTHON = Grammar(
    "tree_sitter_python:language",
    functions=_set("function_definition"),
    types=_set("class_definition"),
    values=_set("assignment"),
    lambdas=_set("lambda"),
    wrappers={"decorated_definition": "definition", "expression_statement": None},
    name_fields=("name", "left"),
)
_JAVASCRIPT = Grammar(
    "tree_sitter_javascript:language",
    functions=_set("function_declaration generator_function_declaration method_definition"),
    types=_set("class_declaration abstract_class_declaration interface_declaration enum_declaration"),
    values=_set(
        "variable_declarator assignment_expression field_definition public_field_definition pair type_alias_declaration"
    ),
    lambdas=_set("arrow_function function_expression generator_function"),
    wrappers={
        "export_statement": "declaration",
        "lexical_declaration": None,
        "variable_declaration": None,
        "expression_statement": None,
    },
    prefixes=_set("decorator"),
    name_fields=("name", "left", "property", "key"),
)
_GO = Grammar(
    "tree_sitter_go:language",
    functions=_set("function_declaration method_declaration"),
    types=_set("type_spec type_alias"),
    values=_set("const_spec var_spec"),
    lambdas=_set("func_literal"),
    wrappers={"type_declaration": None, "const_declaration": None, "var_declaration": None},
)
_JAVA = Grammar(
    "tree_sitter_java:language",
    functions=_set("method_declaration constructor_declaration compact_constructor_declaration"),
    types=_set(
        "class_declaration interface_declaration enum_declaration record_declaration annotation_type_declaration"
    ),
    values=_set("field_declaration constant_declaration"),
    lambdas=_set("lambda_expression"),
    name_fields=("name", "declarator"),
)
_RUST = Grammar(
    "tree_sitter_rust:language",
    functions=_set("function_item macro_definition"),
    types=_set("struct_item enum_item union_item trait_item impl_item"),
    values=_set("const_item static_item type_item"),
    lambdas=_set("closure_expression"),
    prefixes=_set("attribute_item"),
    name_fields=("name", "type"),
)
_TYPESCRIPT = replace(_JAVASCRIPT, loader="tree_sitter_typescript:language_typescript")
_TSX = replace(_JAVASCRIPT, loader="tree_sitter_typescript:language_tsx")
_C = Grammar(
    "tree_sitter_c:language",
    functions=_set("function_definition"),
    types=_set("struct_specifier union_specifier enum_specifier class_specifier type_definition"),
    values=_set("declaration preproc_def preproc_function_def alias_declaration"),
    lambdas=_set("lambda_expression"),
    wrappers={"template_declaration": LAST_CHILD},
    name_fields=("name", "declarator"),
    name_holders=_set("parenthesized_declarator reference_declarator destructor_name"),
    names=_set("operator_name preproc_arg"),
)
_CPP = replace(_C, loader="tree_sitter_cpp:language")
_C_SHARP = Grammar(
    "tree_sitter_c_sharp:language",
    functions=_set("method_declaration constructor_declaration destructor_declaration local_function_statement"),
    types=_set(
        "class_declaration struct_declaration interface_declaration enum_declaration record_declaration"
        " delegate_declaration"
    ),
    values=_set("field_declaration event_field_declaration property_declaration"),
    lambdas=_set("lambda_expression anonymous_method_expression"),
    name_holders=_set("field_declaration event_field_declaration variable_declaration"),
)
_KOTLIN = Grammar(
    "tree_sitter_kotlin:language",
    functions=_set("function_declaration"),
    types=_set("class_declaration object_declaration"),
    values=_set("property_declaration type_alias"),
    lambdas=_set("lambda_literal anonymous_function anonymous_initializer secondary_constructor"),
    name_holders=_set("property_declaration variable_declaration type_alias"),
)
_PHP = Grammar(
    "tree_sitter_php:language_php",
    functions=_set("function_definition method_declaration"),
    types=_set("class_declaration interface_declaration trait_declaration enum_declaration"),
    values=_set("const_declaration property_declaration enum_case"),
    lambdas=_set("anonymous_function arrow_function"),
    name_holders=_set("const_declaration const_element property_declaration property_element variable_name"),
    names=_set("name"),
    opening="<?",
)
_RUBY = Grammar(
    "tree_sitter_ruby:language",
    functions=_set("method singleton_method"),
    types=_set("class module"),
    values=_set("assignment"),
    lambdas=_set("lambda block do_block"),
    name_fields=("name", "left"),
    names=_set("constant simple_symbol operator"),
)

BINDING_GRAMMARS: Mapping[str, Grammar] = {
    **dict.fromkeys(("py", "pyi"), _PYTHON),
    **dict.fromkeys(("js", "jsx", "mjs", "cjs"), _JAVASCRIPT),
    **dict.fromkeys(("ts", "mts", "cts"), _TYPESCRIPT),
    "tsx": _TSX,
    "go": _GO,
    "java": _JAVA,
    "rs": _RUST,
}
"""Stored decisions hash the code that these outline. Never add one: its language's decisions would lapse."""

_CPP_ENDINGS = ("h", "cc", "cpp", "cxx", "hh", "hpp", "hxx")
GRAMMARS: Mapping[str, Grammar] = {
    **BINDING_GRAMMARS,
    "c": _C,
    **dict.fromkeys(_CPP_ENDINGS, _CPP),
    "cs": _C_SHARP,
    **dict.fromkeys(("kt", "kts"), _KOTLIN),
    "php": _PHP,
    **dict.fromkeys(("rb", "rake"), _RUBY),
}

_FAMILIES = {
    "pyi": "py",
    **dict.fromkeys(("jsx", "mjs", "cjs", "ts", "mts", "cts", "tsx", "vue", "svelte"), "js"),
    **dict.fromkeys(("kt", "kts", "scala", "groovy"), "java"),
    **dict.fromkeys(_CPP_ENDINGS, "c"),
    **dict.fromkeys(("rake", "erb", "haml", "jbuilder"), "rb"),
    **dict.fromkeys(("md", "rst", "txt", "json", "yaml", "yml", "toml", "lock", "csv", "svg", "xml", "ini"), "data"),
}


def family(path: str) -> str:
    """Return the file's language family. Names are followed only within a family, and never in `data`."""
    ending = extension(path)
    return _FAMILIES.get(ending, ending)
