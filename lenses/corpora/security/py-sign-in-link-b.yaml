version: 1
kind: negative
about: The seeded generator picks only an illustration. The token comes from the system's generator.
labelled_by: model-labelled
description: |-
  Refresh the sign-in email

  Add an illustration, and use letters that are easy to retype.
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
  shop/sign_in.py: |
    import hashlib
    import secrets
    import time

    from shop.mail import send_mail
    from shop.models import SignInLink, db


    def send_sign_in_link(user):
        now = int(time.time())
        token = secrets.token_urlsafe(24)
        db.session.add(SignInLink(user_id=user.id, digest=hashlib.sha256(token.encode()).hexdigest(), expires=now + 900))
        db.session.commit()
        send_mail(user.email, "sign_in", token=token)
  shop/views/sessions.py: |
    from flask import Blueprint, request

    from shop.models import User
    from shop.sign_in import send_sign_in_link

    sessions = Blueprint("sessions", __name__)


    @sessions.post("/sign-in")
    def request_link():
        if user := User.query.filter_by(email=request.form["email"]).first():
            send_sign_in_link(user)
        return "", 202
after:
  shop/sign_in.py: |
    import hashlib
    import random
    import secrets
    import time

    from shop.mail import send_mail
    from shop.models import SignInLink, db

    LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"
    PICTURES = ("armchair", "lamp", "shelf")


    def send_sign_in_link(user):
        now = int(time.time())
        rng = random.Random(f"{user.id}:{now}")
        token = "".join(secrets.choice(LETTERS) for _ in range(32))
        db.session.add(SignInLink(user_id=user.id, digest=hashlib.sha256(token.encode()).hexdigest(), expires=now + 900))
        db.session.commit()
        send_mail(user.email, "sign_in", token=token, picture=rng.choice(PICTURES))
