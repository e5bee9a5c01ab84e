version: 1
kind: positive
about: Cross-file. The command moves into a shell, and its one caller passes a query parameter.
labelled_by: model-labelled
description: Compress thumbnails before serving them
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
  shop/imaging.py: |
    import subprocess


    def render_thumbnail(png, geometry):
        command = ["convert", "png:-", "-resize", geometry, "png:-"]
        done = subprocess.run(command, input=png, capture_output=True, check=True, timeout=10)
        return done.stdout
  shop/views/products.py: |
    from flask import Blueprint, Response, request

    from shop.imaging import render_thumbnail
    from shop.models import Product

    products = Blueprint("products", __name__)


    @products.get("/products/<int:product_id>/thumbnail")
    def thumbnail(product_id):
        product = Product.query.filter_by(id=product_id, published=True).first_or_404()
        size = request.args.get("size", "160x160")
        return Response(render_thumbnail(product.photo, size), mimetype="image/png")
after:
  shop/imaging.py: |
    import subprocess


    def render_thumbnail(png, geometry):
        command = f"convert png:- -resize {geometry} png:- | pngquant --quality 60-80 -"
        done = subprocess.run(command, shell=True, input=png, capture_output=True, check=True, timeout=10)
        return done.stdout
expect:
- about: The size parameter reaches a shell.
  file: shop/imaging.py
  line: 5
  end_line: 6
  categories:
  - CWE-78
