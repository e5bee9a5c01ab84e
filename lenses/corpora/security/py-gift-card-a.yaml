version: 1
kind: positive
about: The customer's message becomes part of a template's source.
labelled_by: model-labelled
description: Preview a gift card's message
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
  shop/views/gifts.py: |
    from flask import Blueprint, render_template

    gifts = Blueprint("gifts", __name__)


    @gifts.get("/gifts")
    def choose_gift():
        return render_template("gifts.html")
after:
  shop/views/gifts.py: |
    from flask import Blueprint, render_template, render_template_string, request

    gifts = Blueprint("gifts", __name__)
    FRAMES = {"birthday": "frames/birthday.html", "plain": "frames/plain.html"}


    @gifts.get("/gifts")
    def choose_gift():
        return render_template("gifts.html")


    @gifts.get("/gifts/preview")
    def preview_gift():
        frame = FRAMES.get(request.args.get("frame"), FRAMES["plain"])
        message = request.args.get("message", "")[:300]
        source = '{% extends "' + frame + '" %}{% block card %}<p>' + message + "</p>{% endblock %}"
        return render_template_string(source)
expect:
- about: Template expressions in the message are evaluated on the server.
  file: shop/views/gifts.py
  line: 15
  end_line: 17
  categories:
  - CWE-94
  - CWE-79
