"""Auditing a document."""

import json
from typing import Any

from ninja import Router
from pydantic import ValidationError

from agents.reading.read import check_size
from agents.text.storable import storable
from agents.validation import explain
from reports.api.http import ApiRequest, StorableParser
from reports.api.schemas import Json, Report, report_json
from reports.configuration.current import current_config
from reports.errors import Invalid
from reports.workflow.audits import AuditOrder, file_audit

router = Router(tags=["Audits"])

LISTS = ("sources", "collections", "gates")
_ORDER = AuditOrder.model_json_schema()
_FILE = {"file": {"type": "string", "format": "binary"}}
_CONTENT = {
    "application/json": {"schema": _ORDER},
    "multipart/form-data": {"schema": _ORDER | {"properties": _FILE | _ORDER["properties"]}},
}


@router.post(
    "/audits",
    response={201: Report},
    openapi_extra={"requestBody": {"required": True, "content": _CONTENT}},
)
def create_audit(request: ApiRequest) -> Json:
    """Queue the audit of a `text`, or of a `file` in a form. The result is a report.

    In a form, a list is a repeated field or JSON, and `reviewers` is JSON.
    """
    uploads = request.FILES.getlist("file")
    if len(uploads) > 1 or request.FILES.keys() - {"file"}:
        raise Invalid(
            "Send one document, in the field `file`. Put sources in a collection.", "file"
        )
    order, content = _order(request), None
    for upload in uploads:
        order.name = order.name or upload.name or ""
        check_size(upload.size or 0, order.name, current_config())
        content = upload.read()
    return report_json(file_audit(request.auth, order, content), request.auth)


def _order(request: ApiRequest) -> AuditOrder:
    try:
        if request.content_type == "multipart/form-data":
            fields = {name: _field(name, values) for name, values in request.POST.lists()}
            return AuditOrder.model_validate(storable(fields))
        return AuditOrder.model_validate(StorableParser().parse_body(request))
    except ValidationError as error:
        first = error.errors()[0]
        field = "".join(map(str, first["loc"][:1]))
        raise Invalid(f"{field or 'The JSON body'}: {explain(first)}", field) from None
    except (ValueError, RecursionError) as error:
        raise Invalid(f"Send valid JSON, or multipart/form-data with a `file`: {error}.") from None


def _field(name: str, values: list[Any]) -> Any:
    if name == "reviewers" or (name in LISTS and values[0].startswith("[")):
        return json.loads(values[0])
    return list(filter(None, values)) if name in LISTS else values[-1]
