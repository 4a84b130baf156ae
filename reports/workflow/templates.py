"""Saving a request's outline, instructions and choices under a name, and asking with them."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Annotated, Any, Literal
from uuid import UUID

from django.db import IntegrityError, transaction
from django.utils.text import slugify
from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from agents.asking.depth import Depth
from agents.asking.request import Request
from agents.asking.wishes import read_wishes
from agents.kit.contracts import Source
from agents.kit.registry import Registry
from agents.text.storable import storable
from reports.configuration.mcp_servers import registry_for
from reports.errors import Invalid, NotAllowed
from reports.models import Template, User
from reports.workflow import access
from reports.workflow.orders import Order, checked_words, plugin_for
from reports.workflow.people import People

LONGEST_NAME, LONGEST_DESCRIPTION, LONGEST_INSTRUCTIONS = 80, 200, 4_000
MOST_HEADINGS, MOST_TEMPLATES = 30, 200
NOT_YOURS = "Only an administrator can change the site's templates. Save one of your own."

Heading = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=120)]
RoleName = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=50)]


class Contents(BaseModel):
    """What a template holds. Whatever it leaves out stays the request's to choose."""

    model_config = ConfigDict(extra="forbid")

    name: str = Field(max_length=LONGEST_NAME)
    scope: Literal["personal", "site"] = "personal"
    description: str = Field(default="", max_length=LONGEST_DESCRIPTION)
    headings: list[Heading] = Field(default=[], max_length=MOST_HEADINGS)
    instructions: str = Field(default="", max_length=LONGEST_INSTRUCTIONS)
    depth: Depth | None = None
    words: int | None = None
    sources: list[str] = Field(default=[], max_length=50)
    collections: list[UUID] = Field(default=[], max_length=50)
    reviewers: dict[RoleName, list[str]] = Field(default={}, max_length=20)


def key_of(name: str) -> str:
    return slugify(name.replace("+", " plus ").replace("#", " sharp "), allow_unicode=True)[:200]


def templates_for(user: User | None) -> list[Template]:
    """One's own, then the site's, then the shipped ones. A name means the first that has it."""
    stored = access.visible_templates(user)
    return [*sorted(stored, key=lambda template: template.owner_id is None), *_shipped()]


def usable_templates(user: User | None) -> dict[str, Template]:
    found: dict[str, Template] = {}
    for template in templates_for(user):
        found.setdefault(template.key, template)
    return found


def named(user: User | None, name: str) -> Template:
    usable = usable_templates(user)
    if template := usable.get(key_of(name)):
        return template
    known = ", ".join(template.name for template in usable.values())
    raise Invalid(f"There is no template {name[:LONGEST_NAME]!r}. Yours are: {known}.", "template")


def filled(order: Order, template: Template) -> Order:
    """The order's own fields win, and so does a length that its question asks for."""
    given = {name for name in order.model_fields_set if getattr(order, name) is not None}
    # Files alone mean no web source, so an order that names either takes neither.
    if given & {"sources", "collections"}:
        given |= {"sources", "collections"}
    wishes = read_wishes(order.question)
    if wishes.words or wishes.short:
        given.add("words")
    saved = {
        n: getattr(template, n) for n in ("depth", "words", "sources", "collections", "reviewers")
    }
    taken = {name: value for name, value in saved.items() if value and name not in given}
    return Order.model_validate(order.model_dump() | taken)


def shape(request: Request, template: Template) -> None:
    """Give the request the template's instructions, and its outline unless it has a form."""
    request.template, request.instructions = template.name, template.instructions
    if request.headings or request.is_short:
        return
    if template.scope == "shipped" and request.language != "en":
        outline = "; ".join(template.headings)
        request.instructions += f"\nUse these sections, in {request.language_name}: {outline}."
    else:
        request.headings = list(template.headings)


def save(user: User, contents: Contents, old: Template | None = None) -> Template:
    """Store a new template, or put these contents in the place of an `old` one's."""
    values: dict[str, Any] = storable(contents.model_dump(mode="json"))
    owner = user if values.pop("scope") == "personal" else None
    if old:
        _require_right(user, old)
    if not (owner or user.is_superuser):
        raise NotAllowed(NOT_YOURS)
    values |= {"name": " ".join(values["name"].split()), "depth": values["depth"] or ""}
    values["headings"] = list(dict.fromkeys(" ".join(h.split()) for h in values["headings"]))
    if not (key := key_of(values["name"])):
        raise Invalid("Give the template a name with a letter or a digit in it.", "name")
    _check_choices(user, contents, registry_for(user))
    if not old and Template.objects.filter(owner=owner).count() >= MOST_TEMPLATES:
        raise Invalid(f"There are {MOST_TEMPLATES} templates already. Delete one first.")
    template = Template(pk=old.pk if old else None, owner=owner, key=key, **values)
    try:
        with transaction.atomic():
            template.save()
    except IntegrityError:
        whose = "You have" if owner else "The site has"
        raise Invalid(f"{whose} a template of that name. Choose another.", "name") from None
    return template


def delete(user: User, template: Template) -> None:
    """Reports keep what they took from it."""
    _require_right(user, template)
    template.delete()


def _require_right(user: User, template: Template) -> None:
    if not access.may_change_template(user, template):
        raise NotAllowed(NOT_YOURS)


def _check_choices(user: User, contents: Contents, registry: Registry) -> None:
    if contents.words is not None:
        checked_words(contents.words, registry.config)
    for name in contents.sources:
        plugin_for(registry, Source, name, "sources")
    usable = access.usable_collections(user).filter(pk__in=contents.collections)
    if missing := set(contents.collections) - set(usable.values_list("pk", flat=True)):
        raise Invalid(f"You have no collection {missing.pop()}.", "collections")
    for role, names in contents.reviewers.items():
        if not People.named(storable(names), "reviewers").names:
            raise Invalid(f"Name who signs for {role}, or leave that role out.", "reviewers")


@cache
def _shipped() -> list[Template]:
    text = files("reports.workflow").joinpath("templates.toml").read_text(encoding="utf-8")
    return [Template(key=key_of(one["name"]), **one) for one in tomllib.loads(text)["templates"]]
