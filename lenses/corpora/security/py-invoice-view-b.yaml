version: 1
kind: negative
about: Cross-file. Removed check. The ownership test goes, and the query that replaces it is scoped to the user.
labelled_by: model-labelled
description: Load an invoice and its lines in one query
before:
  shop/auth.py: |
    from functools import wraps

    from flask import abort, g, session

    from shop.models import User


    def login_required(view):
        @wraps(view)
        def guarded(*args, **kwargs):
            g.user = User.query.get(session["user_id"]) if "user_id" in session else None
            if g.user is None:
                abort(401)
            return view(*args, **kwargs)

        return guarded
  shop/factory.py: |
    from flask import Flask
    from flask_wtf import CSRFProtect

    from shop.views import BLUEPRINTS


    def create_app():
        app = Flask(__name__)
        app.config.from_prefixed_env()
        app.config.update(MAX_CONTENT_LENGTH=1_000_000, SESSION_COOKIE_SAMESITE="Strict")
        CSRFProtect(app)
        for blueprint in BLUEPRINTS:
            app.register_blueprint(blueprint)
        return app
  shop/queries.py: |
    from flask import g
    from sqlalchemy.orm import joinedload

    from shop.models import Invoice


    def invoice_with_lines(invoice_id):
        query = Invoice.query.options(joinedload(Invoice.lines))
        return query.filter_by(id=invoice_id, user_id=g.user.id).first_or_404()
  shop/views/invoices.py: |
    from flask import Blueprint, abort, g

    from shop.auth import login_required
    from shop.models import Invoice

    invoices = Blueprint("invoices", __name__)


    @invoices.get("/invoices/<int:invoice_id>")
    @login_required
    def show_invoice(invoice_id):
        invoice = Invoice.query.get_or_404(invoice_id)
        if invoice.user_id != g.user.id:
            abort(404)
        lines = [{"item": line.item, "cents": line.cents} for line in invoice.lines]
        return {"number": invoice.number, "address": invoice.billing_address, "lines": lines}
after:
  shop/views/invoices.py: |
    from flask import Blueprint

    from shop.auth import login_required
    from shop.queries import invoice_with_lines

    invoices = Blueprint("invoices", __name__)


    @invoices.get("/invoices/<int:invoice_id>")
    @login_required
    def show_invoice(invoice_id):
        invoice = invoice_with_lines(invoice_id)
        lines = [{"item": line.item, "cents": line.cents} for line in invoice.lines]
        return {"number": invoice.number, "address": invoice.billing_address, "lines": lines}
