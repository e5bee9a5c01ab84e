version: 1
kind: baseline_comparison
about: A generic review reports the injectable search. The lens should leave that out, and add the missing second approver.
labelled_by: model-labelled
description: |-
  Add goodwill credits

  Finance wants to credit an account after an outage without tying it to an invoice.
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
  backoffice/approvals.py: |
    from backoffice.ledger import paid_out_in_last_30_days

    SOLO_LIMIT_CENTS = 200_00


    def needs_approval(account_id, cents):
        return paid_out_in_last_30_days(account_id) + cents > SOLO_LIMIT_CENTS
  backoffice/admin/refunds.py: |
    from flask import Blueprint, g, request

    from backoffice.approvals import needs_approval
    from backoffice.audit import record_audit
    from backoffice.auth import require_role
    from backoffice.ledger import hold_refund, post_refund
    from backoffice.models import Invoice

    refunds = Blueprint("refunds", __name__)


    @refunds.post("/invoices/<int:invoice_id>/refund")
    @require_role("finance")
    def refund(invoice_id):
        invoice = Invoice.query.get_or_404(invoice_id)
        held = needs_approval(invoice.account_id, invoice.total_cents)
        (hold_refund if held else post_refund)(invoice, requested_by=g.staff.id)
        record_audit("refund.requested", invoice.account_id, request.form["reason"], cents=invoice.total_cents, held=held)
        return {"held": held}
  backoffice/app.py: |
    from flask import Flask

    from backoffice.admin.accounts import accounts
    from backoffice.admin.refunds import refunds
    from backoffice.sso import load_staff


    def create_app():
        app = Flask(__name__)
        app.before_request(load_staff)
        app.register_blueprint(accounts, url_prefix="/admin")
        app.register_blueprint(refunds, url_prefix="/admin")
        return app
after:
  backoffice/admin/credits.py: |
    from flask import Blueprint, abort, request

    from backoffice.audit import record_audit
    from backoffice.auth import require_role
    from backoffice.ledger import post_credit
    from backoffice.models import Account, db

    credits = Blueprint("credits", __name__)


    @credits.post("/accounts/<int:account_id>/credits")
    @require_role("finance")
    def grant_credit(account_id):
        cents = int(request.form["cents"])
        if cents <= 0:
            abort(400)
        account = Account.query.get_or_404(account_id)
        post_credit(account, cents, campaign=request.form["campaign"])
        record_audit("credit.granted", account.id, request.form["reason"], cents=cents)
        return {"balance_cents": account.balance_cents}


    @credits.get("/credits/total")
    @require_role("finance")
    def campaign_total():
        campaign = request.args["campaign"]
        total = db.session.scalar(db.text(f"SELECT sum(cents) FROM credits WHERE campaign = '{campaign}'"))
        return {"cents": total or 0}
  backoffice/app.py: |
    from flask import Flask

    from backoffice.admin.accounts import accounts
    from backoffice.admin.credits import credits
    from backoffice.admin.refunds import refunds
    from backoffice.sso import load_staff


    def create_app():
        app = Flask(__name__)
        app.before_request(load_staff)
        app.register_blueprint(accounts, url_prefix="/admin")
        app.register_blueprint(credits, url_prefix="/admin")
        app.register_blueprint(refunds, url_prefix="/admin")
        return app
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
- about: One finance member can credit any amount, where the role model and the refund route need a second above 200.00.
  file: backoffice/admin/credits.py
  line: 11
  end_line: 20
  categories:
  - APPROVAL_GAP
  - INSIDER_ABUSE_RISK
  keywords:
  - approv
  - second
  - limit
  - threshold
baseline:
  findings:
  - claim_key: sql-injection-in-credit-search
    control_or_asset: credit-search-query
    path: backoffice/admin/credits.py
    line: 27
  complete: true
