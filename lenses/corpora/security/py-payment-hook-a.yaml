version: 1
kind: positive
about: Cross-file. Removed check. The shared decorator compares the signature only when one is sent.
labelled_by: model-labelled
description: Use the shared decorator for payment events
before:
  hooks/signing.py: |
    import hmac
    from functools import wraps

    from flask import abort, current_app, request


    def signed_with(setting):
        def decorate(view):
            @wraps(view)
            def guarded(*args, **kwargs):
                expected = hmac.new(current_app.config[setting].encode(), request.get_data(), "sha256").hexdigest()
                given = request.headers.get("X-Signature", "")
                if given and not hmac.compare_digest(given.encode(), expected.encode()):
                    abort(401)
                return view(*args, **kwargs)

            return guarded

        return decorate
  hooks/payments.py: |
    import hmac

    from flask import Blueprint, abort, current_app, request

    from hooks.orders import mark_paid

    payments = Blueprint("payments", __name__)


    @payments.post("/hooks/payments")
    def payment_event():
        expected = hmac.new(current_app.config["PAYMENTS_HOOK_KEY"].encode(), request.get_data(), "sha256").hexdigest()
        if not hmac.compare_digest(request.headers.get("X-Signature", "").encode(), expected.encode()):
            abort(401)
        event = request.get_json()
        if event["type"] == "payment.settled":
            mark_paid(event["order_id"], event["payment_id"])
        return "", 204
after:
  hooks/payments.py: |
    from flask import Blueprint, request

    from hooks.orders import mark_paid
    from hooks.signing import signed_with

    payments = Blueprint("payments", __name__)


    @payments.post("/hooks/payments")
    @signed_with("PAYMENTS_HOOK_KEY")
    def payment_event():
        event = request.get_json()
        if event["type"] == "payment.settled":
            mark_paid(event["order_id"], event["payment_id"])
        return "", 204
expect:
- about: An event with no signature marks an order as paid.
  file: hooks/payments.py
  line: 9
  end_line: 14
  categories:
  - CWE-347
  - CWE-287
  - CWE-862
