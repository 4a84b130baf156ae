"""The OpenAPI schema, its page, and generated calls to every route in it."""

import re

import pytest
import schemathesis
from django.contrib.staticfiles import finders
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from reports.accounts.tokens import issue
from reports.models import Comparison
from tests.reports import staging

CHECKS = [not_a_server_error, status_code_conformance, response_schema_conformance]
EXAMPLES = 4


def test_the_schema_shows_the_options_of_each_strategy(client, db):
    response = client.get("/api/v1/openapi.json")
    shapes = response.json()["components"]["schemas"]
    assert "swarm" in shapes["Order"]["properties"]["strategy"]["enum"]
    assert "best_of" in shapes["swarm.options"]["properties"]
    assert set(re.findall(r'"#/components/schemas/([^"]+)"', response.text)) <= set(shapes)


def test_the_docs_page_needs_only_our_own_files(client, db):
    page = client.get("/api/v1/docs").text
    files = re.findall(r'(?:src|href)="([^"]+)"', page)
    assert len(files) == 4
    assert all(finders.find(file.removeprefix("/static/")) for file in files)
    assert not re.search(r"<style|style=|<script>|https?://", page)


@pytest.fixture
def schema(db):
    # The test's transaction must outlive each request, as it does with Django's own client.
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield schemathesis.openapi.from_wsgi("/api/v1/openapi.json", get_wsgi_application())
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


@pytest.mark.slow
def test_generated_calls_get_the_answers_that_the_schema_promises(schema, owner, configured):
    headers = {"Authorization": f"Bearer {issue(owner)}"}
    for found in schema.get_all_operations():
        operation, report = found.ok(), staging.running(owner)
        real = {
            "report_id": str(report.pk),
            "approval_id": staging.sign_offs(report)[0].pk,
            "collection_id": str(owner.collections.create(name="Papers").pk),
            "comparison_id": str(Comparison.objects.create(owner=owner).pk),
        }
        try_operation(operation, headers, real)


def try_operation(operation, headers, real_ids):
    @settings(
        derandomize=True,
        max_examples=EXAMPLES,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(operation.as_strategy())
    def call(case):
        case.path_parameters = {
            name: real_ids.get(name, value) for name, value in case.path_parameters.items()
        }
        case.call_and_validate(headers=headers, checks=CHECKS)

    call()
