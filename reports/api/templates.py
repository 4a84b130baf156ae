"""Templates: requests saved under a name."""

from typing import Literal

from django.http import HttpResponse
from ninja import Field, Query, Router, Status

from reports import models
from reports.api.http import ApiRequest, Paging, listing
from reports.api.schemas import Json
from reports.workflow import access, templates
from reports.workflow.templates import Contents

router = Router(tags=["Templates"])


class Template(Contents):
    id: int | None = Field(description="Null for a shipped one, which cannot be changed.")
    scope: Literal["personal", "site", "shipped"]  # type: ignore[assignment]


@router.get("/templates", response=listing(Template))
def list_templates(request: ApiRequest, query: Query[Paging]) -> HttpResponse:
    """Yours, the site's, then the shipped ones. A request's `template` means the first so named."""
    return query.answer(templates.templates_for(request.auth), lambda p: list(map(_template, p)))


@router.post("/templates", response={201: Template})
def create_template(request: ApiRequest, body: Contents) -> Json:
    """Only an administrator saves one for the `site`."""
    return _template(templates.save(request.auth, body))


@router.put("/templates/{int:template_id}", response=Template)
def replace_template(request: ApiRequest, template_id: int, body: Contents) -> Json:
    old = access.visible_templates(request.auth).get(pk=template_id)
    return _template(templates.save(request.auth, body, old))


@router.delete("/templates/{int:template_id}", response={204: None})
def delete_template(request: ApiRequest, template_id: int) -> Status[None]:
    templates.delete(request.auth, access.visible_templates(request.auth).get(pk=template_id))
    return Status(204, None)


def _template(template: models.Template) -> Json:
    fields = {name: getattr(template, name) for name in Template.model_fields}
    return fields | {"depth": template.depth or None}
