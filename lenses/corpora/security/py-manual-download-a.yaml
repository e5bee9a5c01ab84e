version: 1
kind: positive
about: Cross-file. The containment check compares a path that was never normalised.
labelled_by: model-labelled
description: |-
  Serve product manuals

  Manuals are public, and are kept in folders by brand and language.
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
  shop/storage.py: |
    import os


    def locate(root, name):
        path = os.path.join(root, name)
        if not path.startswith(root + os.sep):
            return None
        return path if os.path.isfile(path) else None
  shop/views/__init__.py: |
    from shop.views.orders import orders

    BLUEPRINTS = [orders]
after:
  shop/views/manuals.py: |
    from flask import Blueprint, abort, request, send_file

    from shop.storage import locate

    manuals = Blueprint("manuals", __name__)
    MANUALS = "/srv/shop/manuals"


    @manuals.get("/manuals")
    def download_manual():
        path = locate(MANUALS, request.args["file"])
        if path is None:
            abort(404)
        return send_file(path, as_attachment=True)
  shop/views/__init__.py: |
    from shop.views.manuals import manuals
    from shop.views.orders import orders

    BLUEPRINTS = [manuals, orders]
expect:
- about: A name with parent segments leaves the manuals folder.
  file: shop/views/manuals.py
  line: 11
  end_line: 14
  categories:
  - CWE-22
