"""The server's interface, as an OpenAPI document."""

import srl_plugin
from srl_plugin import output_fields
from srl_plugin.annotation.sentence import Argument, Predicate
from srl_plugin.server.limits import HEADER_BYTES, Limits
from srl_plugin.storage.records import Record


def _field(kind: str, description: str) -> Record:
    return {"type": kind, "description": description}


def _list_of(items: Record, description: str = "") -> Record:
    return {**_field("array", description), "items": items}


def _named(schema: str) -> Record:
    return {"$ref": f"#/components/schemas/{schema}"}


def _object(description: str, /, **properties: Record) -> Record:
    return {**_field("object", description), "properties": properties}


def _body(description: str, schema: Record, **more: object) -> Record:
    return {"description": description, "content": {"application/json": {"schema": schema, **more}}}


def _one_or_many(schema: str) -> Record:
    return {"oneOf": [_named(schema), _list_of(_named(schema))]}


_STRING, _INTEGER = {"type": "string"}, {"type": "integer"}
_CHARACTERS = {
    "char_start": _field("integer", "Its first character in the input, counting code points."),
    "char_end": _field("integer", "The character after its last."),
}
_SYNTAX = {
    "lemmas": _list_of(_STRING, "Each word's lemma."),
    "pos": _list_of(_STRING, "Each word's part of speech."),
    "upos": _list_of(_STRING, "Each word's universal part of speech."),
    "heads": _list_of(_INTEGER, "Each word's parent in a dependency tree, or -1."),
    "deps": _list_of(_STRING, "Each word's relation to its parent."),
    "parser": _field("string", "The spaCy pipeline that made the dependency tree."),
    "tree": _field("string", "A bracketed constituency tree."),
}
_SCHEMAS = {
    "Input": _object(
        "Give one of text, sentence and words.",
        id={"description": "Any value. It is copied to the answer."},
        text=_field("string", "Running text, which is split into sentences."),
        sentence=_field("string", "One sentence."),
        targets=_list_of(
            _list_of(_INTEGER),
            "With sentence: each predicate's [start, end]. These count characters, and not words.",
        ),
        words=_list_of(_STRING, "One sentence's words, which come back unchanged."),
        predicates=_list_of({}, "With words: each predicate's index, or its list of indices."),
        **_SYNTAX,
    ),
    "Answer": _object(
        "A labelled sentence or, for text, a list of them.",
        id={"description": "The input's."},
        sentences=_list_of(_named("Answer"), "For text."),
        sentence=_field("string", "As it was typed."),
        words=_list_of(_STRING, "What the indices count."),
        verbs=_list_of(_named("Verb"), "Its predicates, nouns and adjectives among them."),
        complete=_field("boolean", "False if the predicates were given, so there may be others."),
        left_out=_list_of(_INTEGER, "Found predicates that are not reported, such as auxiliaries."),
        **_SYNTAX,
        format_version=_field("integer", "The version of this format."),
        stems=_list_of(_list_of(_INTEGER), "The characters of a long list's repeated stems."),
        warning=_field("string", "A reason to doubt the labels."),
        error=_field("string", "In place of a sentence that could not be labelled."),
        **_CHARACTERS,
    ),
    "Verb": _object(
        "A predicate.",
        verb=_field("string", "Its word."),
        index=_field("integer", "Its place among the words."),
        pieces=_list_of(_list_of(_INTEGER), "For several words: the [start, end] of each piece."),
        **output_fields.schemas(Predicate),
        description=_field("string", "The sentence with the roles in brackets."),
        tags=_list_of(_STRING, "A BIO tag for each word."),
        arguments=_list_of(_named("Argument"), "In sentence order."),
        **_CHARACTERS,
    ),
    "Argument": _object(
        "A span with its role.",
        role=_field("string", "Such as ARG0 or ARGM-TMP."),
        text=_field("string", "As it was typed."),
        start=_field("integer", "Its first word."),
        end=_field("integer", "The word after its last."),
        head=_field("integer", "Its head word."),
        heads=_list_of(_INTEGER, "All its head words, if siblings in a tree share the span."),
        **output_fields.schemas(Argument),
        **_CHARACTERS,
    ),
    "Error": _object("A refusal.", error=_field("string", "The cause, and the way out.")),
}


def document(limits: Limits) -> Record:
    refusals = {
        "400": "The body is not JSON in UTF-8.",
        "403": "The request comes from another site's page, or names another host.",
        "408": f"The request took over {limits.upload_seconds:,} seconds to send.",
        "413": f"The body is over {limits.body_bytes:,} bytes.",
        "422": "The one record could not be labelled.",
        "431": f"The header is over {HEADER_BYTES:,} bytes.",
        "503": f"{limits.waiting_requests:,} requests are waiting, or being sent. Try again.",
    }
    example = {"sentence": "Ana sold her bike."}
    answer = "The answer. In an array, a record that fails has its error in its own place."
    label = {
        "summary": "Find the predicates and roles of a record, or of an array of them.",
        "requestBody": {"required": True, **_body("", _one_or_many("Input"), example=example)},
        "responses": {
            "200": _body(answer, _one_or_many("Answer")),
            **{status: _body(cause, _named("Error")) for status, cause in refusals.items()},
        },
    }
    status = _object("", status=_STRING, version=_STRING)
    health = {
        "summary": "Whether the server is up.",
        "responses": {"200": _body("It is, and its models are loaded.", status)},
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "srl_plugin", "version": srl_plugin.__version__},
        "paths": {"/label": {"post": label}, "/health": {"get": health}},
        "components": {"schemas": _SCHEMAS},
    }
