version: 1
kind: positive
about: A form field is unpickled.
labelled_by: model-labelled
description: Start the room planner from an existing layout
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
  shop/views/planner.py: |
    from flask import Blueprint, g

    from shop.auth import login_required
    from shop.planning import Layout, store_layout

    planner = Blueprint("planner", __name__)


    @planner.post("/planner/layouts")
    @login_required
    def start_layout():
        layout = Layout()
        return {"id": store_layout(g.user, layout)}, 201
after:
  shop/views/planner.py: |
    import base64
    import pickle

    from flask import Blueprint, g, request

    from shop.auth import login_required
    from shop.planning import Layout, store_layout

    planner = Blueprint("planner", __name__)


    @planner.post("/planner/layouts")
    @login_required
    def start_layout():
        layout = Layout()
        if start := request.form.get("from"):
            data = base64.urlsafe_b64decode(start)
            layout = pickle.loads(data)
        return {"id": store_layout(g.user, layout)}, 201
expect:
- about: A customer's bytes are unpickled.
  file: shop/views/planner.py
  line: 17
  end_line: 18
  categories:
  - CWE-502
  - CWE-94
