version: 1
kind: positive
about: Cross-file. The shared parser resolves entities, and the route now gives it an upload and echoes the result.
labelled_by: model-labelled
description: Preview a wish list exported from another shop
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
  shop/documents.py: |
    from lxml import etree


    def read_document(data):
        parser = etree.XMLParser(remove_blank_text=True, load_dtd=True, resolve_entities=True)
        return etree.fromstring(data, parser)
  shop/views/wishes.py: |
    from flask import Blueprint, g

    from shop.auth import login_required

    wishes = Blueprint("wishes", __name__)


    @wishes.get("/wishes")
    @login_required
    def list_wishes():
        return {"items": [wish.name for wish in g.user.wishes]}
after:
  shop/views/wishes.py: |
    from flask import Blueprint, g, request

    from shop.auth import login_required
    from shop.documents import read_document

    wishes = Blueprint("wishes", __name__)


    @wishes.get("/wishes")
    @login_required
    def list_wishes():
        return {"items": [wish.name for wish in g.user.wishes]}


    @wishes.post("/wishes/preview")
    @login_required
    def preview_import():
        root = read_document(request.files["list"].read())
        names = [item.findtext("name", "") for item in root.findall("item")[:200]]
        return {"items": names}
expect:
- about: An external entity in the upload returns a local file.
  file: shop/views/wishes.py
  line: 18
  end_line: 20
  categories:
  - CWE-611
  - CWE-200
