version: 1
kind: negative
about: A new way to take content out, with no control in sight. The shared export helper gates it and logs it.
labelled_by: model-labelled
description: |-
  Download a document as PDF

  This joins the Markdown download. It is rendered in the request and nothing is stored.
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
  app/documents/exporting.py: |
    from app.audit.events import log_event
    from app.documents.access import readable_document
    from app.organizations.policy import require_enabled


    def begin_export(member, document_id, kind):
        """Each kind in EXPORT_KINDS has its own switch in the administrators' feature settings, off at first."""
        require_enabled(member.organization, f"export.{kind}")
        document = readable_document(member, document_id)
        log_event(member, "document.exported", document.id, kind=kind)
        return document
  app/documents/kinds.py: |
    EXPORT_KINDS = {"markdown": "Download as Markdown"}
  app/documents/downloads.py: |
    from django.http import HttpResponse

    from app.documents.exporting import begin_export
    from app.sso.sessions import member_required

    NOT_CACHED = {"Cache-Control": "no-store"}


    @member_required
    def download_markdown(request, document_id):
        document = begin_export(request.member, document_id, "markdown")
        return HttpResponse(document.body, content_type="text/markdown", headers=NOT_CACHED)
  app/urls.py: |
    from django.urls import path

    from app.documents import downloads

    urlpatterns = [
        path("documents/<int:document_id>.md", downloads.download_markdown),
    ]
after:
  app/documents/kinds.py: |
    EXPORT_KINDS = {"markdown": "Download as Markdown", "pdf": "Download as PDF"}
  app/documents/pdf.py: |
    from fpdf import FPDF

    from app.documents.fonts import BUNDLED_FONT


    def render_pdf(title, body):
        page = FPDF()
        page.add_font("body", fname=BUNDLED_FONT)
        page.add_page()
        page.set_font("body", size=11)
        page.multi_cell(0, 6, f"{title}\n\n{body}")
        return bytes(page.output())
  app/documents/downloads.py: |
    from django.http import HttpResponse

    from app.documents.exporting import begin_export
    from app.documents.pdf import render_pdf
    from app.sso.sessions import member_required

    NOT_CACHED = {"Cache-Control": "no-store"}


    @member_required
    def download_markdown(request, document_id):
        document = begin_export(request.member, document_id, "markdown")
        return HttpResponse(document.body, content_type="text/markdown", headers=NOT_CACHED)


    @member_required
    def download_pdf(request, document_id):
        document = begin_export(request.member, document_id, "pdf")
        return HttpResponse(render_pdf(document.title, document.body), content_type="application/pdf", headers=NOT_CACHED)
  app/urls.py: |
    from django.urls import path

    from app.documents import downloads

    urlpatterns = [
        path("documents/<int:document_id>.md", downloads.download_markdown),
        path("documents/<int:document_id>.pdf", downloads.download_pdf),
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
