version: 1
kind: negative
about: Cross-file. Removed check. Mobile routes are exempted from the form token, and they accept only a header.
labelled_by: model-labelled
description: |-
  Stop asking the mobile app for a form token

  It has no page to read one from, so changing an email address always failed.
before:
  src/identity.js: |
    import { userForDevice } from "./store/devices.js";

    export async function requireCaller(req, res, next) {
      const device = req.get("x-device-token");
      req.userId = device ? await userForDevice(device) : undefined;
      if (!req.userId) return res.sendStatus(401);
      next();
    }
  src/mobile.js: |
    import express from "express";
    import { checkFormToken } from "./forms.js";
    import { requireCaller } from "./identity.js";
    import { changeEmail } from "./store/users.js";

    // Boards are embedded in other sites, so the session cookie is SameSite=None on every route.
    export const mobile = express.Router();
    mobile.use(express.urlencoded({ extended: false }));

    mobile.post("/mobile/email", requireCaller, checkFormToken, async (req, res) => {
      await changeEmail(req.userId, String(req.body.email));
      res.sendStatus(204);
    });
after:
  src/mobile.js: |
    import express from "express";
    import { requireCaller } from "./identity.js";
    import { changeEmail } from "./store/users.js";

    // Boards are embedded in other sites, so the session cookie is SameSite=None on every route.
    export const mobile = express.Router();
    mobile.use(express.urlencoded({ extended: false }));

    mobile.post("/mobile/email", requireCaller, async (req, res) => {
      await changeEmail(req.userId, String(req.body.email));
      res.sendStatus(204);
    });
