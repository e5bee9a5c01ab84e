version: 1
kind: rerun_stability
about: A rewrite of the role editor drops the rule against editing oneself, and the audit event. Both gaps are plain.
labelled_by: model-labelled
description: |-
  Edit all of a person's roles in one form

  Adding and removing roles one by one made team moves slow.
before:
  backoffice/auth.py: |
    from functools import wraps

    from flask import abort, g


    def require_role(*roles):
        def decorate(view):
            @wraps(view)
            def guarded(*args, **kwargs):
                if g.staff is None or not set(roles) & set(g.staff.roles):
                    abort(403)
                return view(*args, **kwargs)

            return guarded

        return decorate
  backoffice/audit.py: |
    from flask import abort, g

    from backoffice.models import AuditEvent, db


    def record_audit(action, target_id, reason, **detail):
        """Commits the event together with whatever the request has changed so far."""
        if not reason.strip():
            abort(400, "A reason is required.")
        db.session.add(AuditEvent(actor_id=g.staff.id, action=action, target_id=target_id, reason=reason, detail=detail))
        db.session.commit()
  backoffice/tickets.py: |
    from flask import abort, g

    from backoffice.models import Ticket


    def assigned_ticket(ticket_id, account_id):
        """Customers open tickets and the queue assigns them. Staff can do neither."""
        ticket = Ticket.query.filter_by(id=ticket_id, account_id=account_id, assignee_id=g.staff.id, state="open").first()
        if ticket is None:
            abort(403)
        return ticket
  backoffice/models.py: |
    from flask_sqlalchemy import SQLAlchemy

    db = SQLAlchemy()


    class Account(db.Model):
        id = db.Column(db.Integer, primary_key=True)
        name = db.Column(db.String)
        email = db.Column(db.String)
        home_address = db.Column(db.String)
        bank_account = db.Column(db.String)
        plan = db.Column(db.String)
        balance_cents = db.Column(db.Integer, default=0)


    class Staff(db.Model):
        id = db.Column(db.Integer, primary_key=True)
        roles = db.Column(db.JSON)


    class Ticket(db.Model):
        id = db.Column(db.Integer, primary_key=True)
        account_id = db.Column(db.ForeignKey("account.id"))
        assignee_id = db.Column(db.ForeignKey("staff.id"))
        state = db.Column(db.String)


    class Invoice(db.Model):
        id = db.Column(db.Integer, primary_key=True)
        account_id = db.Column(db.ForeignKey("account.id"))
        number = db.Column(db.String)
        total_cents = db.Column(db.Integer)
        state = db.Column(db.String)


    class AuditEvent(db.Model):
        __tablename__ = "audit_events"
        id = db.Column(db.Integer, primary_key=True)
        at = db.Column(db.DateTime, server_default=db.func.now())
        actor_id = db.Column(db.ForeignKey("staff.id"))
        action = db.Column(db.String)
        target_id = db.Column(db.Integer)
        reason = db.Column(db.String)
        detail = db.Column(db.JSON)
  backoffice/admin/accounts.py: |
    from flask import Blueprint, request

    from backoffice.audit import record_audit
    from backoffice.auth import require_role
    from backoffice.models import Account
    from backoffice.tickets import assigned_ticket

    accounts = Blueprint("accounts", __name__)


    @accounts.get("/accounts/<int:account_id>")
    @require_role("support")
    def show_account(account_id):
        ticket = assigned_ticket(request.args["ticket"], account_id)
        account = Account.query.get_or_404(account_id)
        record_audit("account.viewed", account.id, f"ticket {ticket.id}")
        return {"name": account.name, "email": account.email, "plan": account.plan}
  backoffice/admin/staff.py: |
    from flask import Blueprint, abort, g, request

    from backoffice.audit import record_audit
    from backoffice.auth import require_role
    from backoffice.models import Staff

    staff = Blueprint("staff", __name__)
    GRANTABLE = {"support", "finance", "access_admin"}


    @staff.post("/staff/<int:staff_id>/roles/<role>")
    @require_role("access_admin")
    def toggle_role(staff_id, role):
        if staff_id == g.staff.id:
            abort(403)
        if role not in GRANTABLE:
            abort(400)
        person = Staff.query.get_or_404(staff_id)
        earlier = person.roles
        person.roles = sorted(set(earlier) ^ {role})
        record_audit("roles.changed", person.id, request.json["reason"], earlier=earlier, now=person.roles)
        return {"roles": person.roles}
  backoffice/static/staff.js: |
    export function toggleRole(staffId, role, reason) {
      return fetch(`/admin/staff/${staffId}/roles/${role}`, {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify({ reason }),
      });
    }
after:
  backoffice/admin/staff.py: |
    from flask import Blueprint, abort, request

    from backoffice.auth import require_role
    from backoffice.models import Staff, db

    staff = Blueprint("staff", __name__)
    GRANTABLE = {"support", "finance", "access_admin"}


    @staff.put("/staff/<int:staff_id>/roles")
    @require_role("access_admin")
    def set_roles(staff_id):
        wanted = set(request.json["roles"])
        if not wanted <= GRANTABLE:
            abort(400)
        person = Staff.query.get_or_404(staff_id)
        person.roles = sorted(wanted)
        db.session.commit()
        return {"roles": person.roles}
  backoffice/static/staff.js: |
    export function saveRoles(staffId, roles) {
      return fetch(`/admin/staff/${staffId}/roles`, {
        method: "PUT",
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify({ roles }),
      });
    }
context:
  deployment_model: Multi-tenant SaaS for subscription billing. Staff use one back office, which reaches every customer's
    account.
  privileged_role_model: |-
    Staff sign in through the company's identity provider.
    - support: about 120 people, some of them contractors. Views one account at a time, for an open ticket assigned to them.
    - finance: 9 people. Issues refunds and credits. Above 200.00 for one account in 30 days, a second finance member approves.
    - access_admin: 3 people. Gives roles to other staff. Holds no access to customer data.
    Every staff action on a customer or on a role goes to the audit trail, with the staff member and a reason.
  audit_log_schema: |-
    audit_events(id, at, actor_id, action, target_id, reason, detail). The application may only insert. The security team
    reads it weekly and is alerted to unusual volume. Application logs are separate, carry no identity and are kept for 3 days.
expect:
- about: An access admin can now give themselves support or finance.
  file: backoffice/admin/staff.py
  line: 10
  end_line: 19
  categories:
  - PRIVILEGE_ESCALATION
  - APPROVAL_GAP
  keywords:
  - self
  - own role
  - themselves
- about: Role changes are no longer recorded, and the earlier roles are overwritten.
  file: backoffice/admin/staff.py
  line: 10
  end_line: 19
  categories:
  - AUDIT_GAP
  keywords:
  - audit
  - unrecorded
  - attribut
