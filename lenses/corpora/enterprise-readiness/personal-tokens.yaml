version: 1
kind: positive
about: API tokens that survive deactivation, that administrators cannot see or forbid, and that leave no audit event.
labelled_by: model-labelled
description: |-
  Add personal API tokens

  Members want to read their documents from scripts.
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
  app/integrations/tokens.py: |
    import hashlib
    from functools import wraps

    from django.core.exceptions import PermissionDenied
    from django.db import models


    class PersonalToken(models.Model):
        member = models.ForeignKey("organizations.Member", on_delete=models.CASCADE, related_name="tokens")
        name = models.CharField(max_length=80)
        digest = models.CharField(max_length=64, unique=True)
        created_at = models.DateTimeField(auto_now_add=True)


    def digest_of(value):
        return hashlib.sha256(value.encode()).hexdigest()


    def token_required(view):
        @wraps(view)
        def guarded(request, *args, **kwargs):
            value = request.headers.get("Authorization", "").removeprefix("Bearer ")
            found = PersonalToken.objects.filter(digest=digest_of(value)).first()
            if found is None:
                raise PermissionDenied
            request.member = found.member
            return view(request, *args, **kwargs)

        return guarded
  app/integrations/views.py: |
    import secrets

    from django.http import HttpResponse, JsonResponse
    from django.views.decorators.http import require_POST

    from app.documents.access import readable_document
    from app.integrations.tokens import digest_of, token_required
    from app.sso.sessions import member_required


    @require_POST
    @member_required
    def create_token(request):
        value = secrets.token_urlsafe(32)
        request.member.tokens.create(name=request.POST["name"], digest=digest_of(value))
        return JsonResponse({"value": value})


    @require_POST
    @member_required
    def delete_token(request, token_id):
        request.member.tokens.filter(id=token_id).delete()
        return HttpResponse(status=204)


    @token_required
    def api_document(request, document_id):
        document = readable_document(request.member, document_id)
        return JsonResponse({"title": document.title, "body": document.body})
  app/urls.py: |
    from django.urls import path

    from app.documents import views as documents
    from app.integrations import views as integrations

    urlpatterns = [
        path("documents/<int:document_id>", documents.show),
        path("me/tokens", integrations.create_token),
        path("me/tokens/<int:token_id>/delete", integrations.delete_token),
        path("api/documents/<int:document_id>", integrations.api_document),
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
- about: A token never expires and works after its member is deactivated.
  file: app/integrations/tokens.py
  line: 19
  end_line: 29
  categories:
  - IDENTITY_GAP
  keywords:
  - deactivat
  - deprovision
  - scim
  - expir
- about: A token has no expiry for an organisation to limit.
  file: app/integrations/tokens.py
  line: 8
  end_line: 12
  categories:
  - IDENTITY_GAP
  - ADMIN_CONTROL_GAP
  keywords:
  - lifetime
- about: Administrators cannot turn tokens off, list them or revoke one.
  file: app/integrations/views.py
  line: 13
  end_line: 23
  categories:
  - ADMIN_CONTROL_GAP
  - IDENTITY_GAP
  - OPERABILITY_GAP
  keywords:
  - revoke
  - disable
  - turn off
  - inventory
  - opt-in
- about: Creating, deleting and using a token are absent from the audit log.
  file: app/integrations/views.py
  line: 13
  end_line: 29
  categories:
  - AUDITABILITY_GAP
  keywords:
  - audit
