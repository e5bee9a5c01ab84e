version: 1
kind: positive
about: Cross-file. The helper passes an unknown sort key through, so it reaches ORDER BY.
labelled_by: model-labelled
description: Let customers sort their orders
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
  shop/listing.py: |
    SORT_COLUMNS = {"date": "placed_at", "total": "total_cents", "status": "state"}
    PAGE_SIZE = 50


    def sort_column(key):
        return SORT_COLUMNS.get(key, key or "placed_at")
  shop/views/orders.py: |
    from flask import Blueprint, g
    from sqlalchemy import text

    from shop.auth import login_required
    from shop.models import db

    orders = Blueprint("orders", __name__)


    @orders.get("/orders")
    @login_required
    def list_orders():
        query = "SELECT id, state, total_cents FROM orders WHERE user_id = :user ORDER BY placed_at DESC LIMIT 50"
        rows = db.session.execute(text(query), {"user": g.user.id})
        return [dict(row) for row in rows.mappings()]
after:
  shop/views/orders.py: |
    from flask import Blueprint, g, request
    from sqlalchemy import text

    from shop.auth import login_required
    from shop.listing import sort_column
    from shop.models import db

    orders = Blueprint("orders", __name__)


    @orders.get("/orders")
    @login_required
    def list_orders():
        column = sort_column(request.args.get("sort"))
        direction = "ASC" if request.args.get("dir") == "asc" else "DESC"
        query = f"SELECT id, state, total_cents FROM orders WHERE user_id = :user ORDER BY {column} {direction} LIMIT 50"
        rows = db.session.execute(text(query), {"user": g.user.id})
        return [dict(row) for row in rows.mappings()]
expect:
- about: The sort parameter is written into the query.
  file: shop/views/orders.py
  line: 14
  end_line: 17
  categories:
  - CWE-89
