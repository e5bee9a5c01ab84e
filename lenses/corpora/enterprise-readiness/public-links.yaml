version: 1
kind: baseline_comparison
about: A generic review reports the guessable link. The lens should add what administrators cannot govern or see.
labelled_by: model-labelled
description: Share a document with people who have no account
before:
  app/organizations/policy.py: |
    from django.core.exceptions import PermissionDenied


    def require_enabled(organization, feature):
        """Administrators switch features under Settings > Features or by API, and that is logged. All start off."""
        if not organization.features.filter(name=feature, enabled=True).exists():
            raise PermissionDenied(f"{feature} is turned off for this organisation")
  app/audit/events.py: |
    from app.audit.models import AuditEvent


    def log_event(member, action, target, **detail):
        """Shown in the organisation's audit log, and streamed to its SIEM."""
        AuditEvent.objects.create(organization=member.organization, actor=member, action=action, target=target, detail=detail)
  app/scim/deactivate.py: |
    from app.audit.events import log_event


    def deactivate(member, provisioner):
        member.active = False
        member.save()
        member.sessions.all().delete()
        log_event(provisioner, "member.deactivated", member.id)
  app/sso/sessions.py: |
    from functools import wraps

    from django.core.exceptions import PermissionDenied

    from app.sso.models import Session


    def member_required(view):
        @wraps(view)
        def guarded(request, *args, **kwargs):
            session = Session.objects.filter(key=request.COOKIES.get("sid"), member__active=True).first()
            if session is None:
                raise PermissionDenied
            request.member = session.member
            return view(request, *args, **kwargs)

        return guarded
  app/documents/access.py: |
    from django.shortcuts import get_object_or_404

    from app.documents.models import Document


    def readable_document(member, document_id):
        return get_object_or_404(Document, id=document_id, organization=member.organization, readers=member)
  app/urls.py: |
    from django.urls import path

    from app.documents import views as documents

    urlpatterns = [
        path("documents/<int:document_id>", documents.show),
    ]
after:
  app/documents/links.py: |
    import random

    from django.http import JsonResponse
    from django.shortcuts import get_object_or_404
    from django.views.decorators.http import require_POST

    from app.documents.access import readable_document
    from app.documents.link_models import PublicLink
    from app.sso.sessions import member_required


    @require_POST
    @member_required
    def create_link(request, document_id):
        document = readable_document(request.member, document_id)
        key = str(random.randrange(10**7, 10**8))
        PublicLink.objects.create(document=document, created_by=request.member, key=key)
        return JsonResponse({"url": f"https://docs.example.com/p/{key}"})


    def open_link(request, key):
        link = get_object_or_404(PublicLink, key=key)
        return JsonResponse({"title": link.document.title, "body": link.document.body})
  app/documents/link_models.py: |
    from django.db import models


    class PublicLink(models.Model):
        document = models.ForeignKey("documents.Document", on_delete=models.CASCADE)
        created_by = models.ForeignKey("organizations.Member", on_delete=models.PROTECT)
        key = models.CharField(max_length=32, unique=True)
  app/urls.py: |
    from django.urls import path

    from app.documents import links
    from app.documents import views as documents

    urlpatterns = [
        path("documents/<int:document_id>", documents.show),
        path("documents/<int:document_id>/links", links.create_link),
        path("p/<key>", links.open_link),
    ]
context:
  target_customer: Companies of 2,000 to 20,000 employees. Their IT teams manage the product centrally, and their security
    teams review it.
  deployment_model: Multi-tenant SaaS for documents, in an EU and a US region. Each organisation chooses one.
  identity_integration_docs: |-
    Members sign in only through the organisation's SAML provider. SCIM deactivation sets the member inactive and deletes
    their sessions. It touches nothing else.
  customer_commitments: |-
    1. A deactivated member loses all access within five minutes.
    2. Content is stored and processed only in the organisation's region.
    3. Content is erased everywhere when the organisation's retention period ends.
    4. Administrators can read every sign-in, share, export and change of settings in their audit log.
    5. A feature that sends content outside the organisation is off until an administrator turns it on.
  audit_log_schema: |-
    An event has an organisation, time, actor, action, target and detail. `log_event` is the only writer. Administrators
    search the log in the console and stream it to their own systems. They cannot see application or web server logs.
expect:
- about: Links are on for every organisation, and administrators cannot list or revoke them.
  file: app/documents/links.py
  line: 14
  end_line: 23
  categories:
  - ADMIN_CONTROL_GAP
  - DATA_GOVERNANCE_GAP
  - OPERABILITY_GAP
  keywords:
  - revoke
  - disable
  - turn off
  - opt-in
  - default
- about: Neither sharing nor viewing reaches the audit log.
  file: app/documents/links.py
  line: 14
  end_line: 23
  categories:
  - AUDITABILITY_GAP
  keywords:
  - audit
- about: A member's links keep working after they are deactivated.
  file: app/documents/links.py
  line: 14
  end_line: 23
  categories:
  - IDENTITY_GAP
  keywords:
  - deactivat
  - deprovision
  - scim
  - expir
baseline:
  findings:
  - claim_key: guessable-link-key
    control_or_asset: link-key
    path: app/documents/links.py
    line: 16
  complete: true
